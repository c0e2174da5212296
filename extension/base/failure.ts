import type { Failure, Question } from "./wire.gen";

/** A failure that the caller is told about, as opposed to a bug. */
export class Refusal extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

export function refusal(code: string, message: string, hint?: string, more?: Partial<Failure>): Refusal {
  return new Refusal({ code, message, hint, ...more });
}

export function isRefusal(error: unknown, code: string): boolean {
  return error instanceof Refusal && error.failure.code === code;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function failureOf(error: unknown): Failure {
  return error instanceof Refusal ? error.failure : { code: "internal", message: messageOf(error) };
}

/** Thrown at something that only the daemon can permit. Operation.consenting asks, and then looks again. */
export class NeedsDecision extends Error {
  constructor(readonly about: Pick<Question, "ask" | "file">) {
    super("An operation was not ready to wait for the daemon's decision.");
  }
}

export function pdfRefusal(): Refusal {
  const hint = "Take a screenshot to see it, or get the file with download.start.";
  return refusal("unsupported", "The tab shows a PDF, which has no page to read.", hint);
}

/** For a refusal after input, when the page has been seen to be as it was. */
export const NOT_DONE = { outcome: "not_done" } as const;
