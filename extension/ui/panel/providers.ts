// The choice of model or agent, and the settings of providers.

import { load, save } from "../../base/storage";
import type { AgentListResult, AgentRunParams, Provider, ProviderListResult } from "../../base/wire.gen";
import { call, element, make, reporting } from "../dom";

export function chosenModel(): Partial<AgentRunParams> {
  const { value } = element("model");
  void save("model", value);
  return value ? (JSON.parse(value) as Partial<AgentRunParams>) : {};
}

function option(label: string, choice: Partial<AgentRunParams>): HTMLOptionElement {
  return make("option", { value: JSON.stringify(choice) }, label);
}

function modelsOf({ name, model = "", models = [] }: Provider): HTMLElement {
  const options = [...new Set([model, ...models])].map((one) => option(one || name, { provider: name, model: one }));
  return make("optgroup", { label: name }, ...options);
}

function row(provider: Provider): HTMLElement {
  const { name, baseUrl, source, hasKey, isDefault, error } = provider;
  const button = (label: string, command: string, params: object): HTMLElement => {
    const onclick = (): void =>
      reporting(
        call(command, params)
          .then(() => save("model", undefined))
          .then(loadProviders),
      );
    return make("button", { type: "button", className: "plain", ariaLabel: `${label}: ${name}`, onclick }, label);
  };
  const about = make(
    "div",
    {},
    make("strong", {}, name),
    isDefault ? " (default)" : "",
    make("small", {}, `${baseUrl}${hasKey ? " · has a key" : ""}`),
    make("small", { className: "failed" }, error ?? ""),
  );
  return make(
    "li",
    {},
    about,
    ...(isDefault ? [] : [button("Make default", "provider.set", { name, default: true })]),
    ...(source === "stored" ? [button("Remove", "provider.remove", { name })] : []),
  );
}

/** Returns how many there are. */
export async function loadProviders(): Promise<number> {
  const [{ providers }, { agents }, model] = await Promise.all([
    call<ProviderListResult>("provider.list"),
    call<AgentListResult>("agent.list"),
    load<string>("model"),
  ]);
  element("no-provider").hidden = providers.length > 0;
  element("providers").replaceChildren(...providers.map(row));
  const select = element<HTMLSelectElement>("model");
  const others = agents.map(({ id, name = id }) => option(name, { agent: id }));
  select.replaceChildren(
    ...providers.map(modelsOf),
    ...(others.length > 0 ? [make("optgroup", { label: "Agents" }, ...others)] : []),
  );
  select.selectedIndex = Math.max(
    [...select.options].findIndex(({ value }) => value === model),
    0,
  );
  return providers.length;
}

/** Returns whether the provider has answered. */
export async function saveProvider(): Promise<boolean> {
  const [type, apiKey, name, baseUrl, model] = ["type", "key", "name", "address", "usual"].map(
    (id) => element(id).value,
  );
  const { error } = await call<Provider>("provider.set", {
    name: name || type,
    type,
    apiKey,
    baseUrl: baseUrl || "default",
    model,
  });
  element("key").value = "";
  await loadProviders();
  return !error;
}
