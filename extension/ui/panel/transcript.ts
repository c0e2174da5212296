// One run's part of the transcript. What a model or a page has written goes in as text.

import type { Run, RunEvent } from "../../base/wire.gen";
import { showTab } from "../cards";
import { make, reporting } from "../dom";

/** The gist of a call's arguments: their values, without the JSON around them. */
function gistOf(args: unknown): string {
  return typeof args === "object" && args !== null ? Object.values(args).map(gistOf).join(" ") : String(args ?? "");
}

export class RunView {
  readonly root = make("div", {});
  /** The tab that the run last worked in. */
  tabId: number | undefined;
  private words: HTMLElement | undefined;
  private step: HTMLElement | undefined;

  private line(className: string, text: string): HTMLElement {
    return this.root.appendChild(make("p", { className }, text));
  }

  add(event: RunEvent): void {
    const { type, message = "", error } = event;
    if (type === "token") {
      this.words ??= this.line("said", "");
      this.words.append(event.token ?? "");
      return;
    }
    if (type === "retry" || type === "final") this.words?.remove();
    this.words = undefined;
    this.tabId = event.tabId ?? this.tabId;
    if (type === "task") this.line("task", event.task ?? "");
    else if (type === "final") this.line("said", event.output ?? "");
    else if (type === "delegation") this.line("quiet", `Handed to the agent “${event.toAgent}”.`);
    else if (type === "status" || type === "retry") this.line("quiet", message);
    else if (type === "tool_call") this.begin(event);
    else if (type === "tool_result" && this.step) {
      this.step.className = error ? "failed" : "";
      this.step.querySelector("summary")?.prepend(error ? "✕ " : "✓ ");
      this.step.append(make("pre", {}, event.result ?? ""));
    }
  }

  private begin({ tool = "", args }: RunEvent): void {
    const summary = make("summary", {}, make("b", {}, tool), ` ${gistOf(args).slice(0, 200)}`);
    const details = make("details", { className: "going" }, summary, make("pre", {}, JSON.stringify(args ?? {})));
    this.step = this.root.appendChild(details);
  }

  end({ status, error, steps, usage, model }: Run): void {
    this.step?.classList.remove("going");
    if (error) this.line(status === "stopped" ? "quiet" : "failed", `${error.message} ${error.hint ?? ""}`);
    const tokens = (usage.inputTokens + usage.outputTokens).toLocaleString();
    const ending = this.line(
      "ending",
      [model, `${steps} ${steps === 1 ? "step" : "steps"}`, `${tokens} tokens`].filter(Boolean).join(" · "),
    );
    const { tabId } = this;
    const onclick = (): void =>
      reporting(showTab(tabId ?? 0).catch(() => Promise.reject(new Error("That tab is closed."))));
    if (tabId) ending.append(make("button", { type: "button", className: "plain", onclick }, "Show tab"));
  }
}
