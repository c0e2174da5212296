// Words for the browser's own prompts that an action has opened.

import { PROMPT_EVENTS } from "../../platform/prompts";

const ASK = "Only the person can answer it: ask them with user.handoff (ask_user).";
const waitsFor = (what: string): string => `The page waits on the browser's own prompt for ${what}. ${ASK}`;

const NOTES: Record<string, string> = {
  location: waitsFor("permission to know the location"),
  notifications: waitsFor("permission to show notifications"),
  media: waitsFor("permission to use the camera, the microphone or the screen"),
  clipboard: waitsFor("permission to read the clipboard"),
  passkey: waitsFor("a passkey or a saved login"),
  device: waitsFor("a device"),
  share: waitsFor("sharing"),
  payment: waitsFor("a payment"),
  save: `The page wants the system's dialog for saving a file. ${ASK}`,
  print:
    "The page asked to print. The dialog would block the tab, so it was not opened. page.pdf gives the page as it prints.",
};
/** Where one of these has been decided, the page waits for no person. */
const PERMISSIONS: Record<string, PermissionName> = { location: "geolocation", notifications: "notifications" };

const open = new Set<string>();

export function hearPrompts(): void {
  addEventListener(PROMPT_EVENTS.prompt, (event) => {
    const detail = String((event as CustomEvent<unknown>).detail);
    if (detail.startsWith("+") && Object.hasOwn(NOTES, detail.slice(1))) open.add(detail.slice(1));
    else open.delete(detail.slice(1));
  });
}

export async function takePrompts(): Promise<string[]> {
  const notes: string[] = [];
  for (const kind of [...open]) {
    const name = PERMISSIONS[kind];
    if (!name || (await navigator.permissions.query({ name })).state === "prompt") notes.push(NOTES[kind] ?? "");
  }
  open.clear();
  return notes;
}
