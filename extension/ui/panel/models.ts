// The choice of model or agent. A conversation keeps its own, unless the person changes it.

import { load, save } from "../../base/storage";
import type { Agent, AgentRunParams, Provider, Run } from "../../base/wire.gen";
import { element, make, setText } from "../shared/dom";

type Choice = Pick<AgentRunParams, "agent" | "provider" | "model">;

const select = element<HTMLSelectElement>("model");
let groups: [label: string, Choice[]][] | undefined;
/** As JSON: the choice of the conversation that is shown, and the person's for new ones. */
let own = "";
let usual = "";

function option(choice: Choice): HTMLElement {
  const { agent, provider, model } = choice;
  return make("option", { value: JSON.stringify(choice) }, agent ?? [model, provider].filter(Boolean).join(" · "));
}

function render(wanted = select.value): void {
  const offered = groups?.flatMap(([, choices]) => choices.map((choice) => JSON.stringify(choice)));
  // Until the providers have answered, the last choice stands.
  const unlisted = [own, offered ? "" : usual].filter(
    (value, at, all) => value && !offered?.includes(value) && all.indexOf(value) === at,
  );
  select.replaceChildren(
    ...unlisted.map((value) => option(JSON.parse(value) as Choice)),
    ...(groups ?? []).map(([label, choices]) => make("optgroup", { label }, ...choices.map(option))),
  );
  if (select.length === 0) select.append(make("option", { value: "" }, groups ? "No model" : "The default model"));
  select.value =
    [wanted, own, usual].find((value) => value && [...select.options].some((one) => one.value === value)) ??
    select.value;
  explain();
}

function explain(): void {
  setText("switching", own && select.value !== own ? "What was said so far will go to this model too." : "");
}

export function offerModels(providers: Provider[], agents: Agent[]): void {
  groups = providers.map(({ name, model = "", models = [] }) => [
    name,
    [...new Set([model, ...models])].map((one) => ({ provider: name, model: one })),
  ]);
  if (agents.length > 0) groups.push(["Agents", agents.map(({ id }) => ({ agent: id }))]);
  render();
}

/** Without a run, the next task begins a conversation. */
export function showModelOf(run: Run | undefined): void {
  const next = !run
    ? ""
    : JSON.stringify(run.agent ? { agent: run.agent } : { provider: run.provider, model: run.model });
  if (next === own && run) return;
  own = next;
  render(own || usual);
}

/** Nothing for a conversation's own, which the daemon knows best. */
export function chosenModel(): Choice {
  if (!own) setUsualModel(select.value);
  return select.value === own ? {} : (JSON.parse(select.value) as Choice);
}

export function setUsualModel(value: string): void {
  usual = value;
  void save("model", value);
}

select.onchange = explain;
export const modelsLoaded = load<string>("model").then((stored = "") => {
  usual = stored;
  render(own || usual);
});
