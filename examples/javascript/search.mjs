// Searches a site through its own search box, and prints what the page then says.
// With a daemon running and the tabwire package installed: node search.mjs URL WORDS
import process from "node:process";
import { Tabwire, TabwireError } from "tabwire";

const [url, words] = process.argv.slice(2);
if (!url || !words) {
  console.error("usage: node search.mjs URL WORDS");
  process.exit(2);
}

const tabwire = new Tabwire({ session: `search-${process.pid}`, onWarning: console.warn });
try {
  await tabwire.navigate({ url });
  try {
    const [box] = (await tabwire.find({ query: "search box" })).matches;
    if (!box) throw new Error(`${url} has no search box`);
    await tabwire.type({ ref: box.ref, text: words, clear: true, submit: true });
    console.log((await tabwire.page.text({ format: "markdown" })).text);
  } finally {
    await tabwire.tab.close();
  }
} catch (error) {
  if (!(error instanceof TabwireError)) throw error;
  console.error(`${error.code}: ${error.message}\n${error.hint ?? ""}`);
  process.exitCode = 1;
}
