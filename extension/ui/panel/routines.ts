// The routines: their list, and the making of one from a task or from what the person does by hand.

import type { Routine, RoutineListResult, RoutineSummary } from "../../base/wire.gen";
import { call, undoable } from "../shared/daemon";
import { button, element, make, onPress, onSubmit, setText } from "../shared/dom";
import { List } from "../shared/list";
import { Recorder } from "./recorder";
import { offerRun, serveRuns } from "./replay";
import { tabInSight } from "./tabs";

const PARTS = ["routine-home", "routine-recording", "routine-saving", "routine-running"] as const;

let recorder: Recorder | undefined;
/** The session whose actions are about to be saved. */
let source = "";

async function fetchRoutines(): Promise<RoutineSummary[]> {
  return (await call<RoutineListResult>("routine.list")).routines;
}

export const routines: List<RoutineSummary> = new List("routine-list", {
  empty: "There is none yet. Record one, or save a task when it has ended.",
  keyOf: ({ name }) => name,
  fetch: fetchRoutines,
  row(routine) {
    const { name, description, steps } = routine;
    const about = [`${steps.length} ${steps.length === 1 ? "step" : "steps"}`, description].filter(Boolean).join(" · ");
    const open = button("", () => openRun(routine), { id: `open routine ${name}`, className: "opens" });
    open.append(make("span", {}, name), make("small", {}, about));
    const remove = { verb: "Delete", done: "Deleted", what: name, remove: () => undoable("routine.remove", { name }) };
    return make("li", {}, open, routines.remover(routine, remove));
  },
});

function show(wanted: (typeof PARTS)[number]): void {
  for (const part of PARTS) element(part).hidden = part !== wanted;
  element(wanted).querySelector<HTMLElement>("input,button")?.focus();
}

async function openRun(routine: RoutineSummary): Promise<void> {
  await offerRun(routine);
  show("routine-running");
}

export function offerToSave(session: string): void {
  if (recorder) throw new Error("A recording is under way. Finish it first, under Routines.");
  source = session;
  element<HTMLFormElement>("routine-saving").reset();
  show("routine-saving");
}

function showCount(): void {
  const count = (recorder?.steps.length ?? 1) - 1;
  setText(
    "recorded",
    recorder?.isFull
      ? "That is more than the 200 steps of a routine."
      : `${count} ${count === 1 ? "step" : "steps"} so far.`,
  );
}

/** The person must see a recording from every view. */
function setRecorder(next: Recorder | undefined): void {
  recorder = next;
  setText("show-routines", next ? "● Recording" : "Routines");
  showCount();
}

async function startRecording(): Promise<void> {
  const tab = await tabInSight();
  if (!tab?.id || !tab.url) throw new Error("Go to the web page on which the job begins, and then record.");
  const next = new Recorder(showCount);
  await next.start(tab.id, tab.url);
  setRecorder(next);
  show("routine-recording");
}

async function finishRecording(): Promise<void> {
  await recorder?.stop();
  const session = `by hand ${crypto.randomUUID()}`;
  // If this fails, the steps are still here for another try.
  await call("record", { session, steps: recorder?.steps });
  setRecorder(undefined);
  offerToSave(session);
}

async function save(): Promise<void> {
  const name = element("routine-name").value.trim().replace(/\s+/g, " ").toLowerCase();
  if ((await fetchRoutines()).some((other) => other.name === name))
    throw new Error(`There is a routine named “${name}”. Choose another name, or delete that one first.`);
  const saved = await call<Routine>("routine.save", {
    name,
    ofSession: source,
    typedAsInputs: element("routine-asks").checked,
  });
  const all = await fetchRoutines();
  routines.show(all);
  const routine = all.find((one) => one.name === saved.name);
  if (routine) await openRun(routine);
}

export function serveRoutines(): void {
  const home = (): void => show("routine-home");
  onPress(element("record"), startRecording);
  onPress(element("record-finish"), finishRecording);
  onPress(element("record-discard"), async () => {
    await recorder?.stop();
    setRecorder(undefined);
    home();
  });
  onSubmit("routine-saving", save);
  onPress(element("routine-cancel"), home);
  serveRuns(home);
}
