// One request of the daemon's, from its arrival to its reply.

import { NeedsDecision, refusal } from "../base/failure";
import type { Decision, Found, Question, Request, Target, Traits } from "../base/wire.gen";
import { Rights } from "../policy/rights";
import { Deadline } from "./deadline";

export type Verdict = Decision["verdict"];

/** Sends the operation's question to the daemon. */
export type Asker = (op: Operation, question: Omit<Question, "op">) => Promise<Omit<Decision, "op">>;

/** A page can change what it would send each time that it is looked at. */
const MAX_QUESTIONS = 10;

export class Operation {
  readonly rights: Rights;
  /** Where its tab was when it began. */
  url: string | undefined;
  /** Those texts of its own parameters that are for secret fields. */
  readonly secrets: string[] = [];
  /** What its targets have led to. */
  readonly found = new Map<Target, Found>();
  /** Its keys are given by the page runtime, so that no other frame can take them by taking the focus. */
  keepsKeysInFrame = false;
  hasGivenInput = false;

  constructor(
    readonly request: Request,
    readonly traits: Traits,
    readonly asker: Asker,
    readonly deadline = new Deadline(request.timeout ?? 0),
  ) {
    this.rights = new Rights(request);
  }

  /** Runs look, which gives no input. If that needs a decision, waits for it and looks again: the page may have changed. */
  async consenting<T>(look: () => Promise<T>): Promise<T> {
    for (let asked = 0; asked < MAX_QUESTIONS; ) {
      try {
        return await look();
      } catch (error) {
        if (!(error instanceof NeedsDecision)) throw error;
        const verdict = await this.suspend(error.about);
        if (verdict === "deny") throw refusal("denied", "That was not allowed.");
        if (verdict === "recheck") continue;
        this.rights.allow(error.about);
        asked++;
      }
    }
    const hint = "Ask the person to do it, with user.handoff (ask_user).";
    throw refusal("denied", "What this would do keeps changing, so it cannot be approved.", hint);
  }

  /** The daemon gives a stored secret only for a frame of its own site. */
  async secretFor(name: string, origin: string): Promise<string> {
    const { deadline } = this;
    deadline.stop();
    const { value } = await deadline.race(() =>
      this.asker(this, { secret: { name, origin }, afterInput: this.hasGivenInput }),
    );
    deadline.extend(deadline.timeout);
    if (!value) throw refusal("denied", "That was not allowed.");
    return value;
  }

  protected async suspend(about: NeedsDecision["about"]): Promise<Verdict> {
    const { deadline } = this;
    deadline.stop();
    const { verdict } = await deadline.race(() => this.asker(this, { ...about, afterInput: this.hasGivenInput }));
    deadline.extend(deadline.timeout);
    return verdict;
  }
}
