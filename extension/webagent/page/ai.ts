// window.ai.

import type { AI, ProviderInfo, Readiness, Session, SessionOptions, WebAgentError } from "../../../sdk/web/web-agent";
import { call, stream } from "./channel";

const natives = globalThis as {
  ai?: { languageModel?: unknown };
  LanguageModel?: unknown;
  browser?: { trial?: { ml?: unknown } };
};
export const chromeAI = natives.LanguageModel ?? natives.ai?.languageModel ?? null;
const firefoxAI = natives.browser?.trial?.ml ?? null;

/** Undefined while Tabwire is not there for this page. */
export function hasModel(): Promise<boolean | undefined> {
  return call<{ llm: { available: boolean } }>("capabilities").then(
    ({ llm }) => llm.available,
    () => undefined,
  );
}

export async function readiness(): Promise<Readiness> {
  return (await hasModel()) ? "readily" : "no";
}

async function createSession(options: SessionOptions = {}, signal?: AbortSignal): Promise<Session> {
  const sessionId = await call<string>("session.create", options, signal);
  const destroy = (): Promise<void> => call("session.destroy", { sessionId });
  signal?.addEventListener("abort", () => void destroy());
  return {
    sessionId,
    destroy,
    clone: () => createSession(options),
    prompt: (text) => call("session.prompt", { sessionId, text }, signal),
    async *promptStreaming(text) {
      try {
        yield* stream<{ type: "token"; token: string }>(
          "session.prompt",
          { sessionId, text, isStreamed: true },
          signal,
        );
        yield { type: "done" };
      } catch (error) {
        // A refusal is thrown, and the model's own failure is an event.
        if ((error as WebAgentError).code !== "ERR_MODEL_FAILED") throw error;
        yield { type: "error", error: error as WebAgentError };
      }
    },
  };
}

const listProviders = (): Promise<ProviderInfo[]> => call("providers.list");

export const ai: AI = {
  canCreateTextSession: readiness,
  createTextSession: (options) => createSession(options),
  languageModel: {
    capabilities: async () => ({ available: await readiness(), defaultTemperature: 1 }),
    async create({ signal, ...options } = {}) {
      await call("permissions.request", { scopes: ["model:prompt"] }, signal);
      return createSession(options, signal);
    },
  },
  providers: {
    list: listProviders,
    async getActive() {
      const active = (await listProviders()).find(({ isDefault }) => isDefault);
      return { provider: active?.id ?? null, model: active?.model || null };
    },
    add: (provider) => call("providers.add", provider),
    remove: (id) => call("providers.change", { id, change: "remove" }),
    setDefault: (id) => call("providers.change", { id, change: "setDefault" }),
    setTypeDefault: (id) => call("providers.change", { id, change: "setTypeDefault" }),
  },
  runtime: {
    get harbor() {
      return ai;
    },
    firefox: firefoxAI,
    chrome: chromeAI,
    getBest: async () => ((await hasModel()) ? "harbor" : firefoxAI ? "firefox" : chromeAI ? "chrome" : null),
    async getCapabilities() {
      const [available, providers] = await Promise.all([hasModel(), listProviders().catch(() => [])]);
      return {
        firefox: firefoxAI && {
          available: true,
          hasWllama: false,
          hasTransformers: true,
          supportsTools: false,
          models: [],
        },
        chrome: chromeAI && { available: true, supportsTools: false },
        harbor: {
          available: available ?? false,
          bridgeConnected: available !== undefined,
          providers: providers.map(({ id }) => id),
        },
      };
    },
  },
};
