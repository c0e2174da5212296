// The settings of providers: their list, and the one form that adds or edits one.

import type { AgentListResult, Provider, ProviderListResult } from "../../base/wire.gen";
import { call, undoable } from "../shared/daemon";
import { button, element, make, onPress, onSubmit, setText } from "../shared/dom";
import { List } from "../shared/list";
import { offerModels, setUsualModel } from "./models";

const FIELDS = ["type", "name", "address", "key", "usual"] as const;

let known: Provider[] = [];
/** It has the providers of the last fetch, or of the one that is under way. */
let fetching = Promise.resolve(known);
let edited: Provider | undefined;

async function fetchProviders(): Promise<Provider[]> {
  const [{ providers }, { agents }] = await Promise.all([
    call<ProviderListResult>("provider.list"),
    call<AgentListResult>("agent.list"),
  ]);
  known = providers;
  offerModels(providers, agents);
  return providers;
}

export const providers: List<Provider> = new List("providers", {
  empty: "There is none yet. Add one below, or start Ollama.",
  keyOf: ({ name }) => name,
  row,
  fetch() {
    fetching = fetchProviders();
    return fetching;
  },
});

export async function hasProviders(): Promise<boolean> {
  return (await fetching).length > 0;
}

function row(provider: Provider): HTMLElement {
  const { name, baseUrl, source, hasKey, isDefault, error } = provider;
  const makeDefault = async (): Promise<void> => {
    await call("provider.set", { name, default: true });
    setUsualModel("");
    await providers.load();
  };
  const about = make(
    "div",
    {},
    make("strong", {}, name),
    isDefault ? " (default)" : "",
    make("small", {}, `${baseUrl}${hasKey ? " · has a key" : ""}`),
    make("small", { className: "failed" }, error ? `It did not list its models: ${error}` : ""),
  );
  const open = (): void => {
    edit(provider);
    element("key").focus();
  };
  const controls = [
    button("Edit", open, { id: `edit ${name}`, ariaLabel: `Edit: ${name}` }),
    button("Make default", makeDefault, { ariaLabel: `Make default: ${name}`, hidden: isDefault }),
    providers.remover(provider, {
      verb: "Remove",
      done: "Removed",
      what: name,
      remove: () => undoable("provider.remove", { name }),
    }),
  ];
  return make("li", {}, about, make("p", {}, ...controls.slice(0, source === "stored" ? 3 : 2)));
}

/** Without a provider, the form adds one. */
function edit(provider: Provider | undefined): void {
  edited = provider;
  element<HTMLFormElement>("provider").reset();
  if (provider) {
    element("type").value = provider.type;
    element("name").value = provider.name;
    element("address").value = provider.baseUrl;
  }
  for (const id of FIELDS)
    element(id).disabled =
      provider !== undefined && (id === "name" || id === "type" || (provider.source === "config" && id !== "key"));
  element("key").placeholder = provider?.hasKey
    ? "Unchanged, unless the address changes"
    : "Not needed for a local model";
  element("usual").placeholder = provider?.model ? `${provider.model}, as before` : "The usual one";
  element("cancel").hidden = !provider;
  setText("form-title", provider ? `Edit ${provider.name}` : "Add one");
}

function named(name: string): Provider | undefined {
  return known.find((one) => one.name.toLowerCase() === name.toLowerCase());
}

function freeName(type: string, count = 1): string {
  const name = count > 1 ? `${type} ${count}` : type;
  return named(name) ? freeName(type, count + 1) : name;
}

/** What is left blank of a provider that exists stays as it was, so that a new key never goes to another address. */
async function saveProvider(): Promise<Provider> {
  const [type = "", name = "", address = "", apiKey, model] = FIELDS.map((id) => element(id).value.trim());
  await fetching;
  const before = edited ?? named(name);
  if (!edited && before && address && address !== before.baseUrl)
    throw new Error(
      `There is a provider named ${before.name}, at another address. Choose another name, or edit that one.`,
    );
  const moved = address === before?.baseUrl ? undefined : address || (edited ? "default" : undefined);
  return call<Provider>("provider.set", {
    name: before?.name ?? (name || freeName(type)),
    type: before ? undefined : type,
    baseUrl: moved,
    apiKey,
    model,
  });
}

export function serveProviders(onWorking: () => void): void {
  edit(undefined);
  onPress(element("cancel"), () => edit(undefined));
  onSubmit("provider", async () => {
    setText("saving", "Saving it, and asking for its models…");
    const saved = await saveProvider().finally(() => setText("saving", ""));
    edit(saved.error ? saved : undefined);
    // The others are asked for their models anew, which may take seconds.
    known = named(saved.name) ? known.map((one) => (one.name === saved.name ? saved : one)) : [...known, saved];
    providers.show(known);
    void providers.load();
    if (saved.error) throw new Error(`${saved.name} is saved, but did not list its models: ${saved.error}`);
    onWorking();
  });
}
