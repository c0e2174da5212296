// WebDriver BiDi, which the daemon relays for a Firefox that it started. The person's own has none.

import { refusal } from "../../base/failure";
import { DriverLost } from "../platform";

interface Incoming {
  id?: number;
  type: "success" | "error" | "event";
  result?: unknown;
  error?: string;
  message?: string;
  method?: string;
  params?: PromptEvent & BlockedRequest;
}

export interface BlockedRequest {
  context: string;
  navigation?: string | null;
  intercepts?: string[];
  request: { request: string; method: string; url: string; headers: { name: string; value: { value: string } }[] };
}

interface PromptEvent {
  context: string;
  type: "alert" | "confirm" | "prompt" | "beforeunload";
  message: string;
  defaultValue?: string;
}

interface Context {
  context: string;
  url: string;
  parent?: string | null;
  children?: Context[] | null;
}

const MARK = "data-tabwire-tab";

class BiDi {
  onPrompt: (isOpen: boolean, event: PromptEvent) => void = () => {};
  readonly intercepts = new Map<string, (blocked: BlockedRequest) => void>();
  private prompt = Promise.withResolvers<void>();
  private post: ((message: string) => void) | undefined;
  // The daemon's session outlasts this page, and so may a reply to an earlier one.
  private lastId = Date.now() * 1000;
  private readonly pending = new Map<number, PromiseWithResolvers<unknown>>();

  get isOpen(): boolean {
    return this.post !== undefined;
  }

  open(post: (message: string) => void): (message: string) => void {
    for (const call of this.pending.values()) call.reject(new DriverLost("the link was lost"));
    this.pending.clear();
    this.post = post;
    return (message) => this.receive(JSON.parse(message) as Incoming);
  }

  /** Resolves when a dialog next opens or closes, in any tab. */
  nextPrompt(): Promise<void> {
    return this.prompt.promise;
  }

  send<R = unknown>(method: string, params: object): Promise<R> {
    const call = Promise.withResolvers<unknown>();
    this.pending.set(++this.lastId, call);
    this.post?.(JSON.stringify({ id: this.lastId, method, params }));
    return call.promise as Promise<R>;
  }

  private receive({ id = 0, type, result, error, message, method, params }: Incoming): void {
    const call = this.pending.get(id);
    this.pending.delete(id);
    if (type === "success") call?.resolve(result);
    else if (type === "error") call?.reject(new Error(`${error}: ${message}`));
    else if (params && method === "network.beforeRequestSent")
      this.intercepts.get(params.intercepts?.[0] ?? "")?.(params);
    else if (params) {
      this.prompt.resolve();
      this.prompt = Promise.withResolvers();
      this.onPrompt(method === "browsingContext.userPromptOpened", params);
    }
  }

  /** Neither API shows the other's id, so the page is marked through one and found through the other. */
  async contextOf(tabId: number, frameId: number, top?: string): Promise<string> {
    const nonce = crypto.randomUUID();
    const mark = (value: string | null): Promise<chrome.scripting.InjectionResult<string>[]> =>
      chrome.scripting.executeScript({
        target: { tabId, frameIds: [frameId] },
        injectImmediately: true,
        func: setMark,
        args: [MARK, value],
      });
    const hasMark = async ({ context }: Context): Promise<string> => {
      const expression = `document.documentElement.getAttribute("${MARK}")`;
      const target = { context, sandbox: "tabwire" };
      const { result } = await this.send<{ result?: { value?: string } }>("script.evaluate", {
        expression,
        target,
        awaitPromise: false,
      });
      return result?.value === nonce ? context : Promise.reject(new Error("Another tab."));
    };
    try {
      const [{ result: url } = {}] = await mark(nonce);
      const scope = top ? { root: top } : { maxDepth: 0 };
      const { contexts } = await this.send<{ contexts: Context[] }>("browsingContext.getTree", scope);
      for (const { children } of contexts) contexts.push(...(children ?? []));
      const alike = contexts.filter((context) => context.url === url);
      return await Promise.any((alike.length > 0 ? alike : contexts).map(hasMark));
    } catch {
      throw refusal("not_actionable", "The tab cannot take input yet.", "Navigate to a page, and try again.");
    } finally {
      mark(null).catch(() => undefined);
    }
  }

  async topOf(root: string): Promise<string> {
    const { contexts } = await this.send<{ contexts: Context[] }>("browsingContext.getTree", { root, maxDepth: 0 });
    return contexts[0]?.parent ? this.topOf(contexts[0].parent) : root;
  }
}

function setMark(name: string, value: string | null): string {
  if (value) document.documentElement.setAttribute(name, value);
  else document.documentElement.removeAttribute(name);
  return location.href;
}

export const bidi = new BiDi();
