import { refusal } from "../base/failure";
import type { FileData, SaveParams, UploadParams } from "../base/wire.gen";
import { FILE_EVENTS, listenForFiles } from "../platform/files";
import { need } from "../policy/permissions";
import type { Action } from "./action";
import { type Located, locate } from "./locate";
import { click, LEFT_CLICK } from "./pointer";

const CHOOSER_WAIT_MS = 2500;
const REACTION_CHECKS = 15;
const HINT = "Name the file input itself, hidden or not, with the selector input[type=file].";

/** Files are sent as bytes, so this needs no access to file URLs and works from another machine. */
export async function upload(action: Action, { target, files }: UploadParams): Promise<void> {
  const { op } = action;
  const { tab } = op;
  const found = await locate(op, target, "exist");
  op.trusted = false;
  tab.keep();
  const { frame, ref } = found;
  const listen = (): Promise<unknown> =>
    op.deadline.race(() =>
      chrome.scripting.executeScript({
        target: { tabId: tab.id, frameIds: [frame.id] },
        world: "MAIN",
        func: listenForFiles,
        args: [FILE_EVENTS, 2 * CHOOSER_WAIT_MS],
      }),
    );
  if (await op.ask(frame, "hasFileInput", ref)) {
    if (files.some(({ name }) => name.includes("/"))) await listen();
    return action.giveInPage(frame, () => op.ask(frame, "setFiles", ref, files));
  }
  const isButton = found.role === "button" || found.role === "link";
  if (!isButton && (await drop(action, found, files))) return;
  // The page gets the files only once the click may be made.
  let misfit: string | undefined;
  await click(action, { target, ...LEFT_CLICK }, async () => {
    await listen();
    const taken = (why: string): void => {
      misfit = why;
      tab.signal.notify();
    };
    frame.ask("offerFiles", files, CHOOSER_WAIT_MS).then(taken, () => undefined);
    await op.ask(frame, "mutationCount");
  });
  // Another frame, such as an advertisement's, must not get the files.
  const isOwn = (): boolean =>
    Boolean(tab.effects.chooser) && (tab.effects.chooser?.frameId ?? found.frame.id) === found.frame.id;
  await op.until(() => isOwn() || misfit !== undefined, CHOOSER_WAIT_MS);
  const chooser = isOwn() ? tab.effects.chooser : undefined;
  tab.effects.chooser = undefined;
  if (chooser && files.length > 1 && !chooser.multiple && !files[0]?.name.includes("/")) misfit = "takes one file only";
  if (misfit) throw refusal("bad_request", `${found.mention} ${misfit}.`);
  if (chooser) return op.deadline.race(() => chooser.choose(files));
  if (misfit === undefined && !(isButton && (await drop(action, found, files))))
    throw refusal("not_actionable", `${found.mention} was clicked, but opened no file chooser.`, HINT);
}

/** Pages also accept drops only to keep the browser from opening the file, so a drop must have an effect. */
async function drop(action: Action, { frame, ref, mention }: Located, files: FileData[]): Promise<boolean> {
  const { op } = action;
  const activity = async (): Promise<string> =>
    `${await op.tryAsk(CHOOSER_WAIT_MS, frame, "mutationCount")} ${op.tab.requests.lastId}`;
  const before = await activity();
  await action.begin(frame);
  if (!(await op.ask(frame, "dropFiles", ref, files))) {
    action.retract();
    return false;
  }
  for (let checks = 0; checks < REACTION_CHECKS; checks++) {
    if ((await activity()) !== before) return true;
    await op.tryAsk(CHOOSER_WAIT_MS, frame, "nextMutation", 100);
  }
  throw refusal("not_actionable", `The files were dropped on ${mention}, and the page did nothing with them.`, HINT);
}

/** Gives the address of a link or an image, or downloads one that only its page can fetch. */
export async function save(action: Action, { target, filename = "" }: SaveParams): Promise<void> {
  const { op } = action;
  const { frame, ref, mention } = await locate(op, target, "exist");
  const address = await op.ask(frame, "addressOf", ref);
  if (address.startsWith("http")) {
    action.report.value = address;
    return;
  }
  await need("downloads");
  await op.consenting(() => action.consent.need(frame.site, { kind: "download", action: `Download ${mention}.` }));
  await action.giveInPage(frame, () => op.ask(frame, "save", address, filename));
  op.tab.expects("download", address);
}
