import type * as api from "./commands.gen.js";

/** A call that the daemon refused or failed, or that got no answer from one. */
export class TabwireError extends Error {
  override readonly name = "TabwireError";
  /** One of the daemon's codes, such as `stale_ref`, or the client's own: `unreachable` and `not_tabwire`. */
  readonly code: string;
  /** What to do next. */
  readonly hint: string | undefined;
  /** Whether a failed action was `not_done`, or may have happened: `unconfirmed`. */
  readonly outcome: api.Error["outcome"];
  /** Seconds until a `rate_limited` call may be sent again. */
  readonly retryAfter: number | undefined;
  /** The request that a `confirmation_pending` call waits for. */
  readonly approval: api.Approval | undefined;
  /** What was done before the failure, such as the first steps of a batch. */
  readonly result: api.Partial | undefined;

  constructor(failure: api.Error, options?: { cause?: unknown }) {
    super(failure.message, options);
    this.code = failure.code;
    this.hint = failure.hint;
    this.outcome = failure.outcome;
    this.retryAfter = failure.retryAfter;
    this.approval = failure.approval;
    this.result = failure.result;
  }
}
