// Calls to the daemon, as the person.

import type { CallOutcome, PersonCall } from "../messages";

export type Undo = () => Promise<unknown>;

/** The call found no link, or lost it. */
export class Unlinked extends Error {}

/** The daemon words a pause for agents. */
export function toPerson(message: string): string {
  return message.replace(/The person has paused all agents\.( Stop, and ask.*)?/, "You have paused all agents.");
}

async function send(command: string, params: object): Promise<{ result: unknown; callId?: string }> {
  const outcome = await chrome.runtime
    .sendMessage<PersonCall, CallOutcome>({ type: "call", command, params })
    .catch(() => ({ error: "The extension is starting anew. Try again.", isUnlinked: true }));
  if ("error" in outcome) throw new (outcome.isUnlinked ? Unlinked : Error)(toPerson(outcome.error));
  return outcome;
}

export async function call<R>(command: string, params: object = {}): Promise<R> {
  return (await send(command, params)).result as R;
}

/** For a command that takes something away. */
export async function undoable(command: string, params: object): Promise<Undo> {
  const { callId } = await send(command, params);
  return () => call("undo", { callId });
}
