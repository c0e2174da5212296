// Scripts in the page's own world.

import { messageOf, refusal } from "../../base/failure";
import { clip } from "../../base/text";
import { asExpression, serialize } from "../serialize";
import type { Connection, Context, Evaluated } from "./cdp";

const GROUP = "tabwire";

export class Scripts {
  topFrameId: string | undefined;
  private readonly contexts = new Map<string | undefined, Context>();
  private onContext: (() => void) | undefined;

  constructor(private readonly cdp: Connection) {
    cdp.on("Runtime.executionContextCreated", ({ context }, session) => {
      if (session || !context.auxData?.isDefault) return;
      if (!this.topFrameId || context.auxData.frameId === this.topFrameId)
        this.contexts.set(context.auxData.frameId, context);
      this.onContext?.();
    });
    cdp.on("Runtime.executionContextsCleared", (_, session) => session ?? this.contexts.clear());
  }

  async findTopFrame(): Promise<void> {
    const tree = await this.cdp
      .send<{ frameTree: { frame: { id: string } } }>("Page.getFrameTree")
      .catch(() => undefined);
    this.topFrameId = tree?.frameTree.frame.id;
  }

  async evaluate(source: string, check: (origin: string) => Promise<void>, timeout: number): Promise<unknown> {
    const stopsAt = performance.now() + timeout;
    const context = await this.topContext();
    await check(context.origin);
    // The context's id ties the script to the document that was checked, should the tab move on.
    const options = { uniqueContextId: context.uniqueId, replMode: true, awaitPromise: true, objectGroup: GROUP };
    const run = (expression: string): Promise<Evaluated> =>
      this.cdp.send("Runtime.evaluate", { expression, timeout, ...options });
    try {
      let outcome = await run(asExpression(source));
      // The parser refuses this before anything runs, so nothing runs twice.
      if (/^SyntaxError: Illegal return/.test(outcome.exceptionDetails?.exception?.description ?? "")) {
        outcome = await run(`(async () => {${source}\n})()`);
      }
      const { objectId } = outcome.result;
      if (objectId && !outcome.exceptionDetails) {
        const functionDeclaration = `async function () { return (${serialize})(await this) }`;
        outcome = await this.cdp.send("Runtime.callFunctionOn", {
          objectId,
          functionDeclaration,
          awaitPromise: true,
          returnByValue: true,
        });
      }
      if (objectId) void this.cdp.tell("Runtime.releaseObjectGroup", { objectGroup: GROUP });
      return resultOf(outcome);
    } catch (error) {
      if (/was terminated|Internal error/.test(messageOf(error)) && performance.now() >= stopsAt)
        throw refusal("timeout", "The script ran past its time, and was stopped.", "Raise timeout if it needs longer.");
      if (!/context|navigated or closed|collected/i.test(messageOf(error))) throw error;
      throw refusal("script_error", "The page navigated before the script gave its value.");
    }
  }

  private async topContext(): Promise<Context> {
    for (;;) {
      const context = this.contexts.get(this.topFrameId);
      if (context) return context;
      await new Promise<void>((resolve) => {
        this.onContext = resolve;
      });
    }
  }
}

function resultOf({ result, exceptionDetails }: Evaluated): unknown {
  if (!exceptionDetails) return result.value ?? result.unserializableValue ?? null;
  const thrown =
    exceptionDetails.exception?.description ?? String(exceptionDetails.exception?.value ?? exceptionDetails.text);
  throw refusal("script_error", clip(thrown, 1000));
}
