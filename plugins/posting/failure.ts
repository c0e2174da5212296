import type { CommandError } from "../tabwire";

export function failure(code: string, message: string, hint: string): CommandError {
  return Object.assign(new Error(message), { code, hint });
}

/** For what is found wrong before the browser is touched. */
export function badInput(message: string, hint: string): CommandError {
  return failure("bad_request", message, hint);
}
