// One run's part of a transcript, in the element #transcript.

import type { RunEvent } from "../../base/wire.gen";
import { toPerson } from "./daemon";
import { button, element, make } from "./dom";
import { Markdown } from "./markdown";

/** A reader who has scrolled further up than this is left there. */
const NEAR_END = 60;

/** Keeps the end of the element #chat in sight as it grows. */
export function followEnd(): void {
  const chat = element("chat");
  // The keyboard must be able to scroll it.
  chat.tabIndex = 0;
  let height = 0;
  const observer = new ResizeObserver(() => {
    if (height - chat.scrollTop - chat.clientHeight < NEAR_END) chat.scrollTop = chat.scrollHeight;
    height = chat.scrollHeight;
  });
  for (const part of chat.children) observer.observe(part);
}

export class RunView {
  readonly root = element("transcript").appendChild(make("div", { className: "run" }));
  private readonly working = make("p", { className: "working" }, "Thinking…");
  private words: Markdown | undefined;
  private step: HTMLElement | undefined;
  private answer = "";

  constructor() {
    this.root.append(this.working);
  }

  private put<T extends HTMLElement>(part: T): T {
    this.working.before(part);
    return part;
  }

  private line(className: string, text: string): void {
    this.put(make("p", { className }, toPerson(text)));
  }

  private say(text: string): void {
    if (!this.words) this.words = new Markdown();
    if (!this.words.root.isConnected) this.put(this.words.root);
    void this.words.show(text);
  }

  add(event: RunEvent): void {
    const { type, message = "", error } = event;
    this.working.textContent =
      { approval: "Waiting for your answer…", tool_call: "Working…", token: "Writing…" }[type] ?? "Thinking…";
    if (type === "token" || type === "final") {
      this.answer = event.output ?? "";
      this.say(type === "final" ? this.answer : (this.words?.text ?? "") + (event.token ?? ""));
      return;
    }
    if (type === "retry") this.words?.root.remove();
    this.words = undefined;
    if (type === "task") this.put(make("p", { className: "task" }, event.task ?? ""));
    else if (type === "delegation") this.line("quiet", `Handed to the agent “${event.toAgent}”.`);
    else if (type === "status" || type === "retry") this.line("quiet", message);
    else if (type === "tool_call") this.begin(event);
    else if (type === "tool_result") this.finish(error ? "failed" : "done", event.step, event.result);
    else if (event.step) this.step?.firstElementChild?.replaceChildren(event.step);
  }

  private begin({ tool = "", args, step = tool }: RunEvent): void {
    const summary = make("summary", {}, step);
    const given = make("pre", { className: "typed", tabIndex: 0 }, `${tool} ${JSON.stringify(args ?? {})}`);
    this.step = this.put(make("details", { className: "step going" }, summary, given));
  }

  private finish(outcome: "done" | "failed" | "unknown", step?: string, result = ""): void {
    const [summary, given] = this.step?.children ?? [];
    if (!this.step || !(summary instanceof HTMLElement)) return;
    summary.title = step || summary.textContent;
    summary.textContent = `${{ done: "✓", failed: "✕", unknown: "?" }[outcome]} ${summary.title}`;
    given?.append(`\n\n${result}`);
    this.step.className = `step ${outcome}`;
    this.step = undefined;
  }

  /** Ends it with why it has no answer, if it has none, and a line of figures and buttons. */
  end(why: { text: string; isFailure: boolean } | undefined, ...ending: (Node | string)[]): void {
    this.finish("unknown", "", "It was broken off, and may or may not have been done.");
    if (why) this.line(why.isFailure ? "failed" : "quiet", why.text);
    const copy = button("Copy", () =>
      navigator.clipboard.writeText(this.answer).then(() => copy.replaceChildren("Copied")),
    );
    if (ending.length > 0) this.put(make("p", { className: "ending" }, ...ending, " ", ...(this.answer ? [copy] : [])));
    this.working.remove();
  }
}
