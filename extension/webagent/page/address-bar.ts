// agent.addressBar. Shortcuts and site providers are ordinary providers, which are put together here.

import type {
  Action,
  AddressBar,
  AddressBarProvider,
  QueryContext,
  RunEvent,
  Suggestion,
  ToolShortcut,
} from "../../../sdk/web/web-agent";
import { ai, hasModel } from "./ai";
import { answerers, call, failure, invalid, stream } from "./channel";
import { agentTools } from "./tools";

const providers = new Map<string, AddressBarProvider>();

function usualAction({ action, url, searchQuery, tool, answer, title }: Suggestion): Action {
  if (action) return action;
  if (url) return { type: "navigate", url };
  if (tool) return { type: "execute", tool: tool.name, args: tool.args };
  if (answer) return answer.copyable ? { type: "copy", text: answer.text } : { type: "show", content: answer.text };
  return { type: "search", query: searchQuery ?? title };
}

async function execute(tool: string, args: unknown): Promise<string> {
  await call("addressBar.mayExecute");
  const result = await agentTools.call({ tool, args });
  const parts = (result as { content?: { text?: string }[] } | undefined)?.content;
  if (Array.isArray(parts)) return parts.map(({ text = "" }) => text).join("\n");
  return typeof result === "string" ? result : JSON.stringify(result, null, 2);
}

/** Leaves only what the extension does. Tools and runs are the page's own calls, with its own permissions. */
async function carriedOut(action: Action | null | undefined): Promise<Action | null | undefined> {
  if (action?.type === "execute") return { type: "show", content: await execute(action.tool, action.args) };
  if (action?.type === "navigate") return { ...action, url: new URL(action.url, document.baseURI).href };
  if (action?.type !== "agent") return action;
  for await (const event of stream<RunEvent>("run", action)) {
    if (event.type === "error") throw failure(event.error.code, event.error.message);
    if (event.type === "final") return { type: "show", content: event.output };
  }
  return undefined;
}

answerers.query = ({ provider, context }: { provider: string; context: QueryContext }) =>
  providers.get(provider)?.onQuery(context);
answerers.select = async ({ provider, suggestion }: { provider: string; suggestion: Suggestion }) => {
  const chosen = providers.get(provider);
  return carriedOut(await (chosen?.onSelect ? chosen.onSelect(suggestion) : usualAction(suggestion)));
};

async function registerProvider(provider: AddressBarProvider): Promise<{ providerId: string }> {
  const registered = await call<{ providerId: string }>("addressBar.register", provider);
  if (typeof provider.onQuery !== "function") {
    await call("addressBar.unregister", provider);
    throw invalid("A provider needs onQuery.");
  }
  providers.set(provider.id, provider);
  return registered;
}

async function argsFor(
  { argParser, useLLMParser, llmParserPrompt, tool, description }: ToolShortcut,
  query: string,
): Promise<unknown> {
  if (argParser || !useLLMParser) return argParser ? argParser(query) : { query };
  const systemPrompt =
    llmParserPrompt ?? `Give the arguments of the tool ${tool} (${description}) as one JSON object, and nothing else.`;
  const session = await ai.createTextSession({ systemPrompt });
  const reply = await session.prompt(query).finally(session.destroy);
  return JSON.parse(reply.slice(reply.indexOf("{"), reply.lastIndexOf("}") + 1));
}

export function declared(rel: string): HTMLLinkElement[] {
  return [...document.querySelectorAll<HTMLLinkElement>(`link[rel~="${rel}"][href]`)];
}

export function commaList(text: string | undefined): string[] | undefined {
  return text?.split(",").flatMap((part) => part.trim() || []);
}

export const addressBar: AddressBar = {
  canProvide: async () => ((await hasModel()) === undefined ? "no" : "readily"),
  registerProvider,
  async registerToolShortcuts({ shortcuts, resultHandler }) {
    await call("addressBar.mayExecute");
    for (const shortcut of shortcuts) {
      const { trigger, description } = shortcut;
      await registerProvider({
        id: `shortcut ${trigger}`,
        name: trigger,
        description,
        triggers: [{ type: "keyword", value: trigger }],
        onQuery: ({ query }) => [
          { id: trigger, type: "tool", title: `${description}: ${query}`, searchQuery: query, confidence: 1 },
        ],
        async onSelect({ searchQuery = "" }) {
          const text = await execute(shortcut.tool, await argsFor(shortcut, searchQuery));
          if (resultHandler === "navigate") return { type: "navigate", url: text };
          return resultHandler === "clipboard" ? { type: "copy", text } : { type: "show", content: text };
        },
      });
    }
    return { registered: shortcuts.map(({ trigger }) => trigger) };
  },
  async registerSiteProvider({ origin, name, description, patterns, endpoint = "", onQuery }) {
    if (origin !== window.origin || new URL(endpoint, location.href).origin !== origin)
      throw failure("ERR_PERMISSION_DENIED", "Permission denied: a page provides only for its own origin.");
    const fromEndpoint = async (query: string): Promise<Suggestion[]> =>
      (
        await fetch(endpoint, {
          method: "POST",
          headers: { "content-type": "application/json" },
          body: JSON.stringify({ query }),
        })
      ).json();
    return registerProvider({
      id: `site ${name}`,
      name,
      description,
      triggers: patterns?.map((pattern) => ({ type: "prefix", value: pattern.replace(/\*$/, "") })),
      onQuery: ({ query }) => (onQuery ?? fromEndpoint)(query),
    });
  },
  discover: async () =>
    declared("addressbar-provider").map(({ href, title, dataset: { description, patterns, icon } }) => ({
      origin: window.origin,
      name: title,
      description,
      endpoint: href,
      patterns: commaList(patterns) ?? [],
      icon,
    })),
  listProviders: () => call("addressBar.list"),
  unregisterProvider: (id) => call("addressBar.unregister", { id }).then(() => void providers.delete(id)),
  setDefaultProvider: (id) => call("addressBar.setDefault", { id }),
  getDefaultProvider: async () => (await addressBar.listProviders()).find(({ isDefault }) => isDefault)?.id ?? null,
};
