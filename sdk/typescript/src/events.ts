import type * as api from "./commands.gen.js";
import { TabwireError } from "./error.js";
import type { Exchange } from "./exchange.js";

/** An event of the feed. Its `type` says which of the other fields it has. */
export type TabwireEvent = Pick<api.Event, "type"> & Partial<api.Event & api.TrafficEvent>;

const isEvent = (event: Partial<TabwireEvent>) => typeof event.type === "string";

export async function* readEvents(exchange: Exchange, onOpen?: () => void): AsyncGenerator<TabwireEvent, never> {
  const response = await exchange.get("events");
  if (!response.ok || !response.body || !response.headers.get("Content-Type")?.startsWith("text/event-stream")) {
    throw await exchange.refusal(response);
  }
  const reader = response.body.getReader();
  const decoder = new TextDecoder();
  try {
    onOpen?.();
    for (let unfinished = ""; ; ) {
      const { done, value } = await exchange.guard(reader.read());
      if (done) break;
      const lines = (unfinished + decoder.decode(value, { stream: true })).split("\n");
      unfinished = lines.pop() ?? "";
      // The daemon writes each event as one line of JSON, which repeats its type.
      for (const line of lines) {
        if (line.startsWith("data:")) yield exchange.parse<TabwireEvent>(response, line.slice("data:".length), isEvent);
      }
    }
  } finally {
    // It rejects only for a stream that has failed, which is being reported already.
    await reader.cancel().catch(() => undefined);
  }
  throw new TabwireError({
    code: "unreachable",
    message: "The daemon has ended the event feed: it is stopping, or the key no longer holds.",
    hint: "Call events() again. Events in between are not kept.",
  });
}
