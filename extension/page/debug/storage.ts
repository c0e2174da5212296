// The page's local and session storage, and its IndexedDB.

import { messageOf, Refusal, refusal } from "../../base/failure";
import { clip, quote } from "../../base/text";
import type { StorageParams, StorageResult } from "../../base/wire.gen";

const MAX_ITEMS = 500;
/** For a value in a list, and for one that was asked for by its key. */
const MAX_LISTED = 1000;
const MAX_VALUE = 1_000_000;

type Item = [key: string, value: string];

export async function useStorage(params: StorageParams): Promise<StorageResult> {
  const all = await (params.area === "indexeddb" ? inDatabases(params) : (async () => inStorage(params))()).catch(
    (error) => {
      throw error instanceof Refusal
        ? error
        : refusal("not_actionable", `The page's storage refused that: ${messageOf(error)}`);
    },
  );
  const limit = all.length === 1 && all[0]?.[0] === params.key ? MAX_VALUE : MAX_LISTED;
  const notes = [
    ...(all.length > MAX_ITEMS ? [`Only the first ${MAX_ITEMS} items are listed.`] : []),
    ...(all.some(([, value]) => value.length > limit) ? ["Long values are cut: ask for one by its key."] : []),
  ];
  return { items: Object.fromEntries(all.slice(0, MAX_ITEMS).map(([key, value]) => [key, clip(value, limit)])), notes };
}

function inStorage({ verb, area, key, value = "" }: StorageParams): Item[] {
  const storage = area === "local" ? localStorage : sessionStorage;
  if (verb === "set") storage.setItem(key ?? "", value);
  else if (verb === "clear" && key) storage.removeItem(key);
  else if (verb === "clear") storage.clear();
  const keys = Array.from({ length: storage.length }, (_, at) => storage.key(at) ?? "").sort();
  return keys.filter((one) => verb === "clear" || (key ?? one) === one).map((one) => [one, storage.getItem(one) ?? ""]);
}

function parsed(value: string): unknown {
  try {
    return JSON.parse(value);
  } catch {
    throw refusal(
      "bad_request",
      "A value for IndexedDB is JSON, and this is not.",
      'Write a text in quotes, as "dark".',
    );
  }
}

function outcomeOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function inDatabases(params: StorageParams): Promise<Item[]> {
  const { verb, key = "" } = params;
  const isOnPath = (path: string): boolean => !key || `${key}/`.startsWith(`${path}/`);
  const items: Item[] = [];
  const stores: string[] = [];
  for (const { name = "" } of await indexedDB.databases()) {
    const database = await outcomeOf(indexedDB.open(name));
    try {
      for (const store of database.objectStoreNames) {
        const path = `${name}/${store}`;
        stores.push(path);
        if (isOnPath(path) || key === name) items.push(...(await inStore(database, store, path, params)));
      }
    } finally {
      database.close();
    }
  }
  const isKnown = stores.some((path) =>
    verb === "set" ? key.startsWith(`${path}/`) : isOnPath(path) || path.startsWith(`${key}/`),
  );
  if (key && !isKnown)
    throw refusal(
      "not_found",
      `${quote(key)} is in no store of this site.`,
      `Write database/store/key. The stores are: ${stores.join(", ") || "none"}.`,
    );
  return items;
}

async function inStore(
  database: IDBDatabase,
  name: string,
  path: string,
  { verb, key = "", value = "" }: StorageParams,
): Promise<Item[]> {
  const own = key.slice(path.length + 1);
  if (verb === "set" && !own) return [];
  const transaction = database.transaction(name, verb === "get" ? "readonly" : "readwrite");
  const committed = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const store = transaction.objectStore(name);
  // The key "7" stands in quotes, to tell it from the number.
  const textOf = (one: IDBValidKey): string =>
    typeof one === "string" && !/^(-?[\d.]+$|["[])/.test(one) ? one : JSON.stringify(one);
  const keys = own ? await outcomeOf(store.getAllKeys()) : [];
  const isNumber = /^-?[\d.]+$/.test(own) && typeof keys[0] !== "string";
  const wanted = keys.find((one) => textOf(one) === own) ?? (isNumber ? Number(own) : own.replace(/^"(.*)"$/, "$1"));
  let only = own && verb !== "clear" ? wanted : undefined;
  if (verb === "clear") await outcomeOf(own ? store.delete(wanted) : store.clear());
  else if (verb === "set") {
    only = await outcomeOf(store.put(parsed(value), store.keyPath === null ? wanted : undefined));
    if (indexedDB.cmp(only, wanted) !== 0) {
      committed.catch(() => undefined);
      transaction.abort();
      throw refusal(
        "bad_request",
        `This store takes its keys from ${store.keyPath}, which is ${quote(textOf(only))} in that value.`,
        "Nothing was set.",
      );
    }
  }
  const [found, values] = await Promise.all([
    outcomeOf(store.getAllKeys(only, MAX_ITEMS + 1)),
    outcomeOf<unknown[]>(store.getAll(only, MAX_ITEMS + 1)),
    committed,
  ]);
  const plain = (_: string, part: unknown): unknown =>
    typeof part === "bigint"
      ? String(part)
      : part instanceof Map || part instanceof Set
        ? [...part]
        : part instanceof Blob
          ? `(${part.size} bytes)`
          : part;
  return found.map((one, at) => [`${path}/${textOf(one)}`, JSON.stringify(values[at], plain) ?? "undefined"]);
}
