// An agent's requests as cards that the person answers, in the element #requests.

import type { Answer, Approval } from "../base/wire.gen";
import { call, element, make, reporting, setRows } from "./dom";
import { PANEL_KEY, type Waiting } from "./messages";

/** A click that was aimed at something else must not land on a button that has just come under it. */
const ARMING_MS = 500;
const WANTS: Record<string, string> = {
  submit: "submit something",
  pay: "pay or buy",
  download: "download a file",
  evaluate: "run a script",
  cookies: "use cookies",
  clipboard: "paste your clipboard",
  native: "run a program",
  tool: "use one of your tools",
  share: "pass on what it has read",
};

const CALLERS: Record<string, string> = { local: "An agent on this computer", [PANEL_KEY]: "Your agent" };

let arming: ReturnType<typeof setTimeout> | undefined;

function rearm(): void {
  const buttons = (): HTMLButtonElement[] => [...element("requests").querySelectorAll<HTMLButtonElement>(".allows")];
  for (const button of buttons()) button.disabled = true;
  clearTimeout(arming);
  arming = setTimeout(() => {
    for (const button of buttons()) button.disabled = false;
  }, ARMING_MS);
}

function heading({ kind, key, origin, session }: Approval): HTMLElement[] {
  if (kind === "page") return [make("h2", {}, make("strong", {}, origin), " asks to:")];
  const who = CALLERS[key] ?? (key.includes("://") ? `The site ${key}` : `The agent “${key}”`);
  return [
    make("h2", {}, `${who} ${kind === "handoff" ? "needs your help" : `wants to ${WANTS[kind] ?? kind}`}`),
    make("p", {}, "on ", make("strong", {}, origin)),
    make("small", { hidden: !session || key === PANEL_KEY }, `Session ${session}`),
  ];
}

function card(approval: Approval): HTMLElement {
  const { id, kind, action, details = [], tabId, reason, choices = [], onlyOnce } = approval;
  const boxes = choices.map((value) => make("input", { type: "checkbox", value }));
  const answer = (label: string, decision: Answer["decision"], className: string): HTMLElement => {
    const ticked = (): string[] => boxes.filter(({ checked }) => checked).map(({ value }) => value);
    const onclick = (): void => reporting(call("approval.resolve", { id, decision, choices: ticked() }));
    return make("button", { id: `${decision}-${id}`, className, onclick }, label);
  };
  const isHandoff = kind === "handoff";
  const forSession = approval.session && kind !== "page" ? [answer("For this session", "session", "allows plain")] : [];
  const always = onlyOnce ? [] : [...forSession, answer("Always for this site", "always", "allows plain")];
  const answers = isHandoff
    ? [answer("I’m done", "once", "allows"), answer("Decline", "deny", "plain")]
    : [answer("Allow once", "once", "allows"), ...always, answer("No", "deny", "plain")];
  const show = make(
    "button",
    { id: `show-${id}`, className: "plain", onclick: () => reporting(showTab(tabId ?? 0)) },
    "Show tab",
  );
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

export async function showTab(tabId: number): Promise<void> {
  const tab = await chrome.tabs.update(tabId, { active: true });
  if (tab) await chrome.windows.update(tab.windowId, { focused: true });
}

/** Keeps the cards in step with the requests that pass the filter. */
export function showRequests(isShown: (approval: Approval) => boolean): void {
  const render = async (): Promise<void> => {
    const { approvals = [] } = await chrome.storage.session.get<Partial<Waiting>>("approvals");
    const shown = approvals.filter(isShown);
    setRows("requests", shown, () => shown.map(card));
    rearm();
  };
  chrome.storage.session.onChanged.addListener((changes) => void ("approvals" in changes && render()));
  // A card can come up while the person is typing elsewhere.
  addEventListener("keydown", ({ key }) => void (/^\S$/u.test(key) && rearm()));
  void render();
}
