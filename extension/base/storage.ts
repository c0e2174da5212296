// What outlasts the browser's run. Content scripts can read and write storage.local, and a page may have taken one over,
// so this is in the IndexedDB of the extension's own origin.

const STORE = "values";

function settled<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function open(): Promise<IDBDatabase> {
  // Release 0.1.0 kept it there. It is taken over once, as the database is made.
  const earlier = await chrome.storage.local.get();
  const request = indexedDB.open("tabwire", 1);
  request.onupgradeneeded = () => {
    const store = request.result.createObjectStore(STORE);
    for (const [name, value] of Object.entries(earlier)) store.put(value, name);
  };
  const database = await settled(request);
  if (Object.keys(earlier).length > 0) await chrome.storage.local.clear();
  return database;
}

let opened: Promise<IDBDatabase> | undefined;

async function store(mode: IDBTransactionMode): Promise<IDBObjectStore> {
  opened ??= navigator.locks.request("storage", open).then((database) => database);
  return (await opened).transaction(STORE, mode, { durability: "strict" }).objectStore(STORE);
}

export async function load<T>(name: string): Promise<T | undefined> {
  return settled<T | undefined>((await store("readonly")).get(name));
}

export async function save(name: string, value: unknown): Promise<void> {
  const { transaction } = (await store("readwrite")).put(value, name);
  await new Promise((resolve, reject) => {
    transaction?.addEventListener("complete", resolve);
    transaction?.addEventListener("abort", () => reject(transaction.error));
  });
}
