// Uses the installed package as a consumer would, on any runtime. sdk_test.go sets the scene.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { dirname } from "node:path";
import process from "node:process";
import { Tabwire, TabwireError } from "tabwire";

const scene = JSON.parse(process.argv[2]);
const { url, key } = scene;
const warnings = [];
const tabwire = new Tabwire({ url, key, session: "guest", onWarning: (warning) => warnings.push(warning) });
const stranger = (path) => new Tabwire({ url: `${scene.stranger}/${path}`, key: "unused" });

async function failure(call, code) {
  const error = await call.then(
    (result) => assert.fail(`want ${code}, got ${JSON.stringify(result)}`),
    (error) => error,
  );
  assert.ok(error instanceof TabwireError, error);
  assert.equal(error.code, code, error);
  assert.ok(error.message && error.hint, error);
  return error;
}

async function withVariables(variables, run) {
  const before = Object.keys(variables).map((name) => [name, process.env[name]]);
  Object.assign(process.env, variables);
  await run();
  for (const [name, value] of before) {
    if (value === undefined) delete process.env[name];
    else process.env[name] = value;
  }
}

const checks = {
  async "methods drive a page"() {
    const { tabId } = await tabwire.navigate({ url: scene.page });
    const { matches } = await tabwire.find({ query: "name field" });
    await tabwire.type({ ref: matches[0].ref, text: "Zoë" });
    assert.match((await tabwire.click({ name: "Greet" })).changes, /Hello Zoë/);
    assert.equal((await tabwire.query({ selector: "button" })).total, 2);
    assert.equal((await tabwire.query.text({ selector: "#out" })).text, "Hello Zoë");
    assert.equal((await tabwire.tab.list()).tabs.find((tab) => tab.current).id, tabId);
    assert.equal((await tabwire.send("tab_get")).id, tabId);
    assert.equal((await tabwire.status()).connected, true);
  },

  async "an idempotency key runs a command once"() {
    const count = () => tabwire.click({ name: "Count" }, { idempotencyKey: "count" });
    assert.deepEqual(await count(), await count());
    assert.equal((await tabwire.query.text({ selector: "#out" })).text, "Counted 1");
  },

  async "an abort rejects with its reason"() {
    const caller = new AbortController();
    const reason = new Error("changed my mind");
    const held = stranger("silent").snapshot({}, { signal: caller.signal });
    await fetch(`${scene.stranger}/once-silent-is-called`);
    caller.abort(reason);
    await assert.rejects(held, (error) => error === reason);
    await assert.rejects(tabwire.click({ name: "Count" }, { signal: AbortSignal.abort() }), { name: "AbortError" });
    await assert.rejects(tabwire.status({ signal: AbortSignal.abort() }), { name: "AbortError" });
    assert.equal((await tabwire.query.text({ selector: "#out" })).text, "Counted 1");
  },

  async "events stream until the loop is left or aborted"() {
    let call;
    for await (const event of tabwire.events({ onOpen: () => (call = tabwire.page.text()) })) {
      if (event.call?.command === "page.text") break;
    }
    assert.match((await call).text, /Counted 1/);

    const caller = new AbortController();
    const feed = tabwire.events({ signal: caller.signal, onOpen: () => caller.abort() });
    await assert.rejects(feed.next(), { name: "AbortError" });
  },

  async "a feed is put together from its pieces, and its end is an error"() {
    const feed = stranger("feed").events();
    assert.deepEqual((await feed.next()).value, { type: "first" });
    await fetch(`${scene.stranger}/release`);
    assert.deepEqual((await feed.next()).value, { type: "Zoë" });
    await failure(feed.next(), "unreachable");
  },

  async "errors carry what the daemon said"() {
    await failure(tabwire.click({ ref: "e999" }), "not_found");
    await failure(tabwire.send("plugin.missing", { any: 1 }), "unknown_command");
    const elsewhere = new Tabwire({ url, key, browser: "missing" });
    await assert.rejects(elsewhere.tab.list(), /missing/);

    const steps = [{ command: "snapshot" }, { command: "click", params: { ref: "e999" } }];
    const { result } = await failure(tabwire.batch({ steps }), "not_found");
    assert.deepEqual(
      result.steps.map((step) => step.ok),
      [true, false],
    );

    const limited = new Tabwire({ url, key: scene.keyForOneCall });
    await limited.browser.list();
    assert.ok((await failure(limited.browser.list(), "rate_limited")).retryAfter > 0);

    const unknown = new Tabwire({ url, key: "bby_wrong" });
    for (const call of [() => unknown.snapshot(), () => unknown.status(), () => unknown.events().next()]) {
      await failure(call(), "unauthorized");
    }
  },

  async "warnings and approvals reach the caller"() {
    assert.deepEqual(warnings, []);
    await tabwire.navigate({ url: scene.untrustedPages[0] });
    const own = [];
    await tabwire.navigate({ url: scene.untrustedPages[1] }, { onWarning: (warning) => own.push(warning) });
    assert.match(warnings.join(), /^First visit to http:\/\/one\./);
    assert.doesNotMatch(warnings.join(), /two\./);
    assert.match(own.join(), /^First visit to http:\/\/two\./);

    const { approval } = await failure(tabwire.user.handoff({ message: "Log in", timeout: 1 }), "confirmation_pending");
    assert.equal(approval.kind, "handoff");
  },

  async "what is not a daemon is named as such"() {
    assert.match((await failure(new Tabwire({ url: scene.refusing, key }).status(), "unreachable")).message, /127/);
    await failure(stranger("hangs-up").snapshot(), "unreachable");
    for (const other of ["html", "json", "null", "redirect"].map(stranger)) {
      for (const call of [() => other.snapshot(), () => other.status(), () => other.events().next()]) {
        await failure(call(), "not_tabwire");
      }
    }
    assert.throws(() => new Tabwire({ url: "ftp://127.0.0.1", key }), { code: "bad_request" });
    assert.throws(() => new Tabwire({ url }), { code: "unauthorized" });
  },

  async "the environment names the daemon"() {
    await withVariables({ TABWIRE_URL: `${new URL(url).host}/`, TABWIRE_KEY: key, TABWIRE_HOME: "." }, async () => {
      assert.equal((await new Tabwire({ session: "guest" }).tab.get()).url, scene.untrustedPages[1]);
    });
  },

  async "the local daemon is found, and reads files in the working folder"() {
    const local = new Tabwire({ session: key.slice(-8) });
    await local.navigate({ url: scene.page });
    writeFileSync("note.txt", "hello");
    await local.file.set({ selector: "[type=file]", paths: ["note.txt"] });
    await local.tab.close();
    if (process.platform === "linux") {
      await withVariables({ TABWIRE_HOME: "", XDG_CONFIG_HOME: dirname(process.env.TABWIRE_HOME) }, async () => {
        assert.equal((await new Tabwire().status()).connected, true);
      });
    }
    await withVariables({ TABWIRE_KEY: "" }, async () => assert.throws(() => new Tabwire(), { code: "bad_request" }));
    await withVariables({ TABWIRE_KEY: "bby_wrong" }, () => failure(new Tabwire().status(), "unauthorized"));
    for (const home of [".", scene.homeOfKilledDaemon]) {
      await withVariables({ TABWIRE_HOME: home }, async () => {
        assert.match((await failure(new Tabwire().status(), "unreachable")).message, /No Tabwire daemon is running/);
      });
    }
  },
};

for (const [name, check] of Object.entries(checks)) {
  console.log(name);
  await check();
}
console.log("all checks passed");
