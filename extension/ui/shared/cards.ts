// An agent's requests as cards that the person answers, in the element #requests.

import type { Answer, Approval } from "../../base/wire.gen";
import { PANEL_KEY, type Waiting } from "../messages";
import { call } from "./daemon";
import { arm, button, element, make, showTab } from "./dom";
import { List } from "./list";

const CALLERS: Record<string, string> = {
  local: "An agent on this computer",
  owner: "An agent with the owner’s key",
  "*": "Every agent",
  [PANEL_KEY]: "Your agent",
};

export function callerOf(key: string): string {
  return CALLERS[key] ?? (key.includes("://") ? `The site ${key}` : `The agent “${key}”`);
}

function rearm(): void {
  for (const control of element("requests").querySelectorAll<HTMLButtonElement>(".answer")) arm(control);
}

function heading({ kind, key, origin, session, wants = kind }: Approval): HTMLElement[] {
  if (kind === "page") return [make("h2", {}, make("strong", {}, origin), " asks to:")];
  return [
    make("h2", {}, `${callerOf(key)} ${kind === "handoff" ? "needs your help" : `wants to ${wants}`}`),
    make("p", {}, "on ", make("strong", {}, origin)),
    make("small", { hidden: !session || key === PANEL_KEY }, `Session ${session}`),
  ];
}

function card(approval: Approval): HTMLElement {
  const { id, kind, action, details = [], tabId, reason, choices = [], onlyOnce } = approval;
  const boxes = choices.map((value) => make("input", { type: "checkbox", value }));
  const answer = (label: string, decision: Answer["decision"], className: string): HTMLElement => {
    const ticked = (): string[] => boxes.filter(({ checked }) => checked).map(({ value }) => value);
    const resolve = (): Promise<unknown> => call("approval.resolve", { id, decision, choices: ticked() });
    return button(label, resolve, { id: `${decision}-${id}`, className: `answer ${className}` });
  };
  const isHandoff = kind === "handoff";
  const forSession = approval.session && kind !== "page" ? [answer("For this session", "session", "plain")] : [];
  const always = onlyOnce ? [] : [...forSession, answer("Always for this site", "always", "plain")];
  const answers = isHandoff
    ? [answer("I’m done", "once", ""), answer("Decline", "deny", "plain")]
    : [answer("Allow once", "once", ""), ...always, answer("No", "deny", "plain")];
  const show = button("Show tab", () => showTab(tabId ?? 0), { id: `show-${id}` });
  return make(
    "li",
    { className: kind },
    ...heading(approval),
    make("p", { className: "action" }, isHandoff ? `It says: “${action}”` : action),
    make(
      "ul",
      { className: "details", tabIndex: 0, ariaLabel: "Details" },
      ...details.map((text) => make("li", {}, text)),
    ),
    make(
      "ul",
      { className: "choices" },
      ...boxes.map((box) => make("li", {}, make("label", {}, box, ` ${box.value}`))),
    ),
    make("p", { className: "action quiet" }, reason ? `It says: “${reason}”` : ""),
    make("div", { className: "answers" }, ...answers, ...(tabId ? [show] : [])),
  );
}

/** Keeps the cards in step with the requests that pass the filter. */
export function showRequests(isShown: (approval: Approval) => boolean, empty = ""): void {
  const list = new List<Approval>("requests", { empty, keyOf: ({ id }) => id, row: card });
  const render = async (): Promise<void> => {
    const { approvals = [] } = await chrome.storage.session.get<Partial<Waiting>>("approvals");
    list.show(approvals.filter(isShown));
    rearm();
  };
  chrome.storage.session.onChanged.addListener((changes) => void ("approvals" in changes && render()));
  // A card can come up while the person is typing elsewhere.
  addEventListener("keydown", ({ key }) => void (/^\S$/u.test(key) && rearm()));
  void render();
}
