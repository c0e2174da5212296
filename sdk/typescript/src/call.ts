import type { Commands } from "./commands.gen.js";

export interface CallOptions {
  /** Rejects the call with the signal's reason. An action may have happened by then. */
  signal?: AbortSignal | undefined;
  /** The command runs once for this key, even if the call is aborted, and a repeat gets the first reply. */
  idempotencyKey?: string | undefined;
  /** Gets this call's warnings, in place of the client's `onWarning`. */
  onWarning?: ((warning: string) => void) | undefined;
}

type NoParams = Record<string, never>;

// An empty interface would accept any object.
type ArgumentsFor<Params> = [keyof Params] extends [never]
  ? [params?: NoParams, options?: CallOptions]
  : Partial<Params> extends Params
    ? [params?: Params, options?: CallOptions]
    : [params: Params, options?: CallOptions];

// Not an overload, or a known command with wrong parameters would pass for a plugin's.
export type Arguments<Name extends string> = Name extends keyof Commands
  ? ArgumentsFor<Commands[Name]["params"]>
  : [params?: object, options?: CallOptions];

export type Result<Name extends string> = Name extends keyof Commands ? Commands[Name]["result"] : unknown;

export type Method<Name extends keyof Commands> = (...rest: Arguments<Name>) => Promise<Result<Name>>;
