/** In Firefox, a page can read only what was put in by its own DataTransfer class. */
export function newTransfer(): DataTransfer {
  const page = (window as { wrappedJSObject?: typeof globalThis }).wrappedJSObject;
  return page ? new page.DataTransfer() : new DataTransfer();
}
