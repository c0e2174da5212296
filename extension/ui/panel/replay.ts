// One routine's steps and inputs, and its run.

import type { Replayed, RoutineInput, RoutineSummary, Secret, SecretListResult } from "../../base/wire.gen";
import { call, toPerson } from "../shared/daemon";
import { arm, element, make, onPress, onSubmit, setText, showTab } from "../shared/dom";

let shown: RoutineSummary | undefined;
let last: Replayed | undefined;

function fieldsFor({ name, example = "", password }: RoutineInput, at: number, secrets: Secret[]): HTMLElement[] {
  const label = name.replaceAll("_", " ");
  const field = example.includes("\n")
    ? make("textarea", { id: `input ${at}`, value: example })
    : make("input", { id: `input ${at}`, value: example, type: password ? "password" : "text", autocomplete: "off" });
  const fields = [make("label", {}, `${label} `, field)];
  if (!password || secrets.length === 0) return fields;
  const options = secrets.map((secret) => make("option", {}, secret.name));
  const choice = make("select", { id: `secret ${at}` }, make("option", { value: "" }, "None"), ...options);
  choice.onchange = () => {
    field.disabled = choice.value !== "";
  };
  return [...fields, make("label", {}, `Or, for ${label}, a stored secret `, choice)];
}

export async function offerRun(routine: RoutineSummary): Promise<void> {
  const { secrets } = await call<SecretListResult>("secret.list");
  shown = routine;
  setText("routine-title", routine.name);
  element("routine-inputs").replaceChildren(
    ...(routine.inputs ?? []).flatMap((input, at) => fieldsFor(input, at, secrets)),
  );
  showOutcome(undefined, false);
}

function showOutcome(outcome: Replayed | undefined, isRunning: boolean): void {
  last = outcome;
  const { problem, stoppedAt = 0, read = "", tabId } = outcome ?? {};
  const markOf = (number: number): string =>
    !outcome || (problem && number > stoppedAt) ? "" : number === stoppedAt ? "✕ " : "✓ ";
  const worded = (step: string): string =>
    step.replace(/\{\{([^{}]+)\}\}/g, (_, name: string) => `[${name.replaceAll("_", " ")}]`);
  element("routine-steps").replaceChildren(
    ...(shown?.steps ?? []).map((step, at) => make("li", {}, markOf(at + 1) + worded(step))),
  );
  setText("routine-state", isRunning ? "Running…" : outcome ? toPerson(problem || "Done.") : "");
  element("routine-state").className = problem ? "failed" : isRunning ? "working" : "";
  setText("routine-read", read);
  element("routine-read").hidden = element("routine-copy").hidden = read === "";
  element("routine-tab").hidden = !tabId;
  element("routine-again").hidden = !stoppedAt;
  element("routine-skip").hidden = !stoppedAt || stoppedAt === shown?.steps.length;
  setText("routine-again", `Go on with step ${stoppedAt}`);
  setText("routine-skip", `Go on with step ${stoppedAt + 1}`);
  element("routine-run").hidden = element("routine-back").hidden = isRunning;
  if (isRunning) arm(element<HTMLButtonElement>("routine-stop"), true);
  element("routine-stop").hidden = !isRunning;
}

async function run(from?: number): Promise<void> {
  const inputs = (shown?.inputs ?? []).map(({ name }, at) => {
    const secret = (document.getElementById(`secret ${at}`) as HTMLSelectElement | null)?.value;
    return secret ? { name, secret } : { name, value: element(`input ${at}`).value };
  });
  const before = last;
  showOutcome(undefined, true);
  try {
    showOutcome(await call<Replayed>("replay", { name: shown?.name, inputs, from }), false);
  } catch (error) {
    showOutcome(before, false);
    throw error;
  } finally {
    arm(element<HTMLButtonElement>("routine-run"), true);
  }
}

export function serveRuns(leave: () => void): void {
  onSubmit("routine-running", () => run());
  onPress(element("routine-again"), () => run(last?.stoppedAt));
  onPress(element("routine-skip"), () => run((last?.stoppedAt ?? 0) + 1));
  onPress(element("routine-stop"), () => call("stopReplay"));
  onPress(element("routine-tab"), () => showTab(last?.tabId ?? 0));
  onPress(element("routine-copy"), () => navigator.clipboard.writeText(last?.read ?? ""));
  onPress(element("routine-back"), () => {
    // A password does not stay in the form.
    element("routine-inputs").replaceChildren();
    leave();
  });
}
