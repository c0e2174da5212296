// The page's own tools, and calls of any tool.

import type { Agent, ModelContext, PageTool, ToolInfo } from "../../../sdk/web/web-agent";
import { answerers, call, failure, invalid, messageOf } from "./channel";

const PREFIX = "page/";
const tools = new Map<string, PageTool>();

function add(tool: PageTool, options?: { signal?: AbortSignal }): void {
  if (!tool?.name || typeof (tool.handler ?? tool.execute) !== "function")
    throw invalid("A tool needs a name, and a handler or execute.");
  if (options?.signal?.aborted) return;
  tools.set(tool.name, tool);
  options?.signal?.addEventListener("abort", () => tools.get(tool.name) === tool && tools.delete(tool.name));
}

const own: ModelContext = {
  addTool: (tool) => add(tool),
  removeTool: (name) => tools.delete(name),
  registerTool: add,
  unregisterTool: (name) => void tools.delete(name),
  get tools() {
    return [...tools.values()];
  },
};

/** The browser's own object stays. It gains the methods that it lacks, and what is registered with it is known here too. */
export function offerModelContext(holder: Navigator | Document): void {
  const native = holder.modelContext;
  if (!native)
    return void Object.defineProperty(holder, "modelContext", { value: own, configurable: true, writable: true });
  if (native.addTool === own.addTool) return;
  const { registerTool, unregisterTool } = native;
  const both: Partial<ModelContext> = {
    registerTool(tool, options) {
      const result = registerTool.call(native, tool, options);
      add(tool, options);
      return result;
    },
    unregisterTool(name) {
      tools.delete(name);
      unregisterTool?.call(native, name);
    },
  };
  Object.defineProperties(native, Object.getOwnPropertyDescriptors(own));
  Object.assign(native, both);
}

function find(name: string): PageTool | undefined {
  return tools.get(name) ?? (String(name).startsWith(PREFIX) ? tools.get(name.slice(PREFIX.length)) : undefined);
}

async function callOwn({ tool, args = {} }: { tool: string; args?: unknown }): Promise<unknown> {
  const found = find(tool);
  if (!found) throw failure("ERR_TOOL_NOT_FOUND", `The page has no tool ${tool}.`);
  try {
    return await (found.handler ?? found.execute)?.call(found, args as never);
  } catch (error) {
    throw failure("ERR_TOOL_FAILED", messageOf(error));
  }
}

answerers.callTool = callOwn;
answerers.listTools = () =>
  own.tools.map(({ name, description, inputSchema, annotations }) => ({ name, description, inputSchema, annotations }));

export const agentTools: Agent["tools"] = {
  list: () => call<ToolInfo[]>("tools.list"),
  async call(request) {
    const { tool = "" } = request ?? {};
    return find(tool) || String(tool).startsWith(PREFIX) ? callOwn(request) : call("tools.call", request);
  },
};
