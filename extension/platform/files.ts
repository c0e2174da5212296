// Giving files to a page in its own world. These are sent there as source, so they use nothing outside themselves.

import type { FileData } from "../base/wire.gen";

export const FILE_EVENTS = { wanted: "tabwire-files-wanted", given: "tabwire-files-given" };

/** The input may be attached to no document, where the page runtime cannot reach it. */
export function receiveFiles(this: HTMLInputElement, files: FileData[]): void {
  const transfer = new DataTransfer();
  // A form sends a folder's files under their paths.
  for (const { name, data, mimeType } of files) {
    const bytes = Uint8Array.from(atob(data), (char) => char.charCodeAt(0));
    transfer.items.add(new File([bytes], this.webkitdirectory ? name : name.replace(/.*\//, ""), { type: mimeType }));
  }
  this.files = transfer.files;
  for (const file of this.webkitdirectory ? this.files : []) {
    const path = file.name;
    Object.defineProperties(file, { webkitRelativePath: { value: path }, name: { value: path.replace(/.*\//, "") } });
  }
  for (const type of ["input", "change"]) this.dispatchEvent(new Event(type, { bubbles: true }));
}

/**
 * For a moment, the page's file pickers ask the page runtime in place of the person, and the files that the runtime
 * puts into an input for a folder get their paths.
 */
export function listenForFiles(events: typeof FILE_EVENTS, lifetimeMs: number): void {
  const signal = AbortSignal.timeout(lifetimeMs);
  const addPaths = (event: Event): void => {
    const [input] = event.composedPath();
    for (const file of input instanceof HTMLInputElement ? (input.files ?? []) : []) {
      const path = file.name;
      if (path.includes("/"))
        Object.defineProperties(file, {
          webkitRelativePath: { value: path },
          name: { value: path.replace(/.*\//, "") },
        });
    }
  };
  addEventListener(events.given, addPaths, { capture: true, signal });
  const ask = (kind: string): FileData[] => {
    let files: FileData[] = [];
    const take = (event: Event): void => {
      files = JSON.parse((event as CustomEvent<string>).detail);
    };
    addEventListener(events.given, take);
    dispatchEvent(new CustomEvent(events.wanted, { detail: kind }));
    removeEventListener(events.given, take);
    if (files.length === 0) throw new DOMException("The user aborted a request.", "AbortError");
    return files;
  };
  const handle = (like: { prototype: object }, members: object): object => {
    const readOnly = async ({ mode = "read" } = {}): Promise<string> => (mode === "read" ? "granted" : "denied");
    const all = { queryPermission: readOnly, requestPermission: readOnly, isSameEntry: async () => false, ...members };
    return Object.create(like.prototype, Object.getOwnPropertyDescriptors(all));
  };
  const fileHandle = ({ name: path, data, mimeType }: FileData): object => {
    const name = path.replace(/.*\//, "");
    const getFile = async (): Promise<File> =>
      new File([Uint8Array.from(atob(data), (char) => char.charCodeAt(0))], name, { type: mimeType });
    return handle(FileSystemFileHandle, { kind: "file", name, getFile });
  };
  const folderHandle = (files: FileData[], depth: number): object => {
    const inside = new Map<string, object>();
    for (const [name, group] of Map.groupBy(files, (file) => file.name.split("/")[depth + 1] ?? file.name)) {
      const [first] = group;
      if (first)
        inside.set(name, first.name.split("/").length > depth + 2 ? folderHandle(group, depth + 1) : fileHandle(first));
    }
    const get = async (name: string): Promise<object> =>
      inside.get(name) ?? Promise.reject(new DOMException("There is no such entry.", "NotFoundError"));
    const each = (part: "entries" | "keys" | "values") =>
      async function* () {
        yield* inside[part]();
      };
    return handle(FileSystemDirectoryHandle, {
      kind: "directory",
      name: files[0]?.name.split("/")[depth],
      getFileHandle: get,
      getDirectoryHandle: get,
      entries: each("entries"),
      keys: each("keys"),
      values: each("values"),
      [Symbol.asyncIterator]: each("entries"),
    });
  };
  const pickers = {
    showOpenFilePicker: async ({ multiple = false } = {}) => ask(multiple ? "files" : "file").map(fileHandle),
    showDirectoryPicker: async () => folderHandle(ask("folder"), 0),
  };
  for (const [name, picker] of Object.entries(pickers)) {
    const original: unknown = Reflect.get(window, name);
    if (!original || Object.hasOwn(original, events.wanted)) continue;
    Reflect.set(window, name, Object.assign(picker, { [events.wanted]: true }));
    signal.addEventListener("abort", () => Reflect.set(window, name, original));
  }
}
