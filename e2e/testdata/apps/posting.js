// What the stand-ins for X and WeChat share.

// The sites are said to ignore a paste that a script has made.
addEventListener("paste", (event) => event.isTrusted || event.stopImmediatePropagation(), true);

export const options = Object.fromEntries(document.cookie.split("; ").map((pair) => pair.split("=")));

/** Takes a moment, as an upload does. A test's images differ in width. */
export async function uploaded(file) {
  await new Promise((done) => setTimeout(done, 150));
  const src = URL.createObjectURL(file);
  return { src, name: file.type.startsWith("video") ? file.name : `${(await createImageBitmap(file)).width}px` };
}

export async function deliver(...parts) {
  if (options.refuse) return false;
  await did(parts.filter(Boolean).join(" | "));
  return true;
}
