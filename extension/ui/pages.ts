// The settings of the API that web pages get: its features, and what each site has been granted or denied.

import type { GrantsResult, WebSettingsResult } from "../base/wire.gen";
import { call, cells, element, make, reporting } from "./dom";

const PAGE_KEY = "(page)";
const FEATURES = ["browserInteraction", "screenshots"] as const;
const WORDS: [RegExp, string][] = [
  [/^api$/, "Having the API"],
  [/^tool=\*$/, "Every tool"],
  [/^tool=/, "The tool "],
  [/^fetch=/, "Fetching from "],
  [/^site=/, "Clicking on "],
];

function row(origin: string, scope: string): HTMLElement {
  const subject = scope.replace(/^denied=/, "");
  const what = WORDS.reduce((text, [pattern, words]) => text.replace(pattern, words), subject);
  const [answer, verb] = subject === scope ? ["Always", "Revoke"] : ["Denied", "Clear"];
  const onclick = (): void => reporting(call("grant.revoke", { origin, key: PAGE_KEY, scopes: [scope] }).then(show));
  const button = make("button", { className: "plain", ariaLabel: `${verb} ${what} for ${origin}`, onclick }, verb);
  return make("tr", {}, ...cells(origin === "*" ? "Every site" : origin, answer, what), make("td", {}, button));
}

async function show(): Promise<void> {
  const [settings, { grants }] = await Promise.all([
    call<WebSettingsResult>("web.settings"),
    call<GrantsResult>("grant.list"),
  ]);
  for (const feature of FEATURES) element(feature).checked = settings[feature];
  const rows = grants
    .filter(({ key }) => key === PAGE_KEY)
    .flatMap(({ origin, scopes }) => scopes.map((scope) => row(origin, scope)));
  element("grants").replaceChildren(...rows);
  element("table").hidden = rows.length === 0;
  element("none").hidden = rows.length > 0;
}

for (const feature of FEATURES)
  element(feature).onchange = () =>
    reporting(call("web.settings", { [feature]: element(feature).checked }).finally(show));
element("adding").onsubmit = (event) => {
  event.preventDefault();
  const host = element("host").value.trim();
  const adding = call("grant.set", {
    origin: element("site").value,
    scopes: host ? ["api", `fetch=${host}`] : ["api"],
  });
  reporting(adding.then(() => element<HTMLFormElement>("adding").reset()).then(show));
};
document.addEventListener("visibilitychange", () => document.hidden || reporting(show()));
reporting(show());
