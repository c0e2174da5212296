// window.agent.

import type { Agent, AgentDescriptor, AgentMessage, WebAgentError } from "../../../sdk/web/web-agent";
import { addressBar, commaList, declared } from "./address-bar";
import { readiness } from "./ai";
import { browser } from "./browser";
import { answerers, call, failure, stream } from "./channel";
import { webFetch } from "./fetch";
import { agentTools } from "./tools";

const messageListeners: ((fromId: string, message: AgentMessage) => void)[] = [];

answerers.message = ({ from, message }: { from: string; message: AgentMessage }) => {
  for (const listener of messageListeners) queueMicrotask(() => listener(from, message));
  return messageListeners.length > 0;
};

/** After a click, this asks for the scope itself. It tells of the person's no in its result. */
async function callAsking(
  method: string,
  args: unknown,
  scope: string,
): Promise<{ success: boolean; error?: WebAgentError }> {
  if (navigator.userActivation.isActive) await call("permissions.request", { scopes: [scope] });
  return call<{ success: boolean }>(method, args).catch(({ code, message }: WebAgentError) => {
    if (code !== "ERR_PERMISSION_DENIED") throw failure(code, message);
    return { success: false, error: { code: "USER_DENIED", message } };
  });
}

const listAgents = (): Promise<AgentDescriptor[]> => call("agents.list");

export const agent: Agent = {
  requestPermissions: (request) => call("permissions.request", request),
  permissions: { list: () => call("permissions.list") },
  capabilities: () => call("capabilities"),
  tools: agentTools,
  run: (options) => stream("run", { ...options, signal: undefined }, options?.signal),
  browser,
  web: { fetch: webFetch },
  requestAutomation: (request) => call("automation", request),
  agents: {
    register: (config) => call("agents.register", config),
    unregister: (id) => call("agents.unregister", { id }),
    list: listAgents,
    get: async (id) => (await listAgents()).find((one) => one.id === id) ?? null,
    invoke: (id, task) => stream("agents.invoke", { ...task, id }),
    send: (id, message) => call("agents.send", { id, message }),
    onMessage: (listener) => void messageListeners.push(listener),
  },
  mcp: {
    discover: async () =>
      declared("mcp-server").map(({ href, title, dataset: { description, tools, transport = "sse" } }) => ({
        url: href,
        title,
        description,
        tools: commaList(tools),
        transport,
      })),
    register: (server) =>
      callAsking("mcp.register", { ...server, url: URL.parse(server?.url, document.baseURI) }, "mcp:servers.register"),
    unregister: (serverId) => call("mcp.unregister", { serverId }),
  },
  chat: {
    canOpen: readiness,
    open: (options) => callAsking("chat.open", options, "chat:open"),
    close: (chatId) => call("chat.close", { chatId }),
  },
  addressBar,
  commandBar: addressBar,
};
