// A tab of the site, used in steps that are each checked, and that name themselves when they fail.

import type { CommandError, Commands, Context } from "../tabwire";
import { failure } from "./failure";
import type { Picture } from "./pictures";
import { cssOf, type Profile } from "./profile";

const POLL_MS = 100;
/** These say that the page is not as the selectors have it. */
const PAGE_FAULTS = ["not_found", "not_actionable", "ambiguous", "stale_ref", "timeout", "bad_request"];

export interface Outcome {
  status: "preview" | "submitted" | "saved";
  tabId: number;
  url: string;
  notes?: string[];
}

/** Editors change white space, and replies have no invisible characters. */
export function gist(text: string): string {
  return text.replace(/[\s\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]|\ufe0f/g, "");
}

export class SiteTab<Key extends string> {
  tabId = 0;
  readonly notes: string[] = [];
  /** The selectors that were last used. */
  private used: (Key | "login")[] = [];

  constructor(
    readonly ctx: Context,
    private readonly plugin: string,
    readonly profile: Profile<Key | "login">,
  ) {}

  css(...keys: (Key | "login")[]): string {
    this.used = keys;
    return keys.map((key) => cssOf(this.profile.selectors[key])).join(", ");
  }

  send<Name extends keyof Commands>(
    command: Name,
    params: Commands[Name]["params"],
  ): Promise<Commands[Name]["result"]> {
    const inTab = { tabId: this.tabId, timeout: this.profile.waits.step, ...params };
    return this.ctx.send(command as string, inTab) as Promise<Commands[Name]["result"]>;
  }

  async step<T>(name: string, work: () => Promise<T>): Promise<T> {
    this.used = [];
    try {
      return await work();
    } catch (error) {
      const { code = "script_error", message, hint = "" } = error as CommandError;
      const selectors = this.used.map((key) => `${key} (${this.profile.selectors[key]})`).join(" or ");
      const isOfPage = selectors !== "" && PAGE_FAULTS.includes(code);
      const advice = isOfPage
        ? `If the site has changed, set that under "selectors" in plugins/${this.plugin}.json.`
        : hint;
      const left = this.tabId ? ` Tab ${this.tabId} is left as it is.` : "";
      throw failure(code, `The step "${name}" failed${isOfPage ? ` at ${selectors}` : ""}: ${message}`, advice + left);
    }
  }

  /** Opens the address, and hands the tab to the person if the site wants a login. */
  async open(url: string, ...signs: Key[]): Promise<void> {
    const { page } = this.profile.waits;
    const isIn = async (): Promise<boolean> => {
      await this.appears([...signs, "login"], page).catch(unlessTimeout);
      return this.has(...signs);
    };
    await this.step("open", async () => {
      this.tabId = (await this.ctx.send("tab.create", { url, timeout: page })).id;
    });
    await this.step("log in", async () => {
      if (await isIn()) return;
      const message = `Log in to ${this.profile.site} in this tab. The post is then filled in for you.`;
      await this.ctx.send("user.handoff", { tabId: this.tabId, message });
      // A login ends on a page of the site's choosing.
      await this.send("navigate", { url, timeout: page });
      if (!(await isIn()))
        throw failure(
          "not_found",
          "It is still missing. The account may not be logged in, or may lack this feature.",
          "",
        );
    });
  }

  async appears(keys: (Key | "login")[], timeout = this.profile.waits.step): Promise<void> {
    await this.send("wait", { selector: this.css(...keys), timeout });
  }

  async all(...keys: (Key | "login")[]): Promise<Commands["query"]["result"]["elements"]> {
    return (
      await this.send("query", { selector: this.css(...keys), attrs: ["disabled", "aria-disabled"], limit: 1000 })
    ).elements;
  }

  async count(...keys: (Key | "login")[]): Promise<number> {
    return (await this.all(...keys)).filter(({ visible }) => visible).length;
  }

  async has(...keys: (Key | "login")[]): Promise<boolean> {
    return (await this.count(...keys)) > 0;
  }

  async text(key: Key): Promise<string> {
    return (await this.send("query.text", { selector: this.css(key), maxTokens: 2_000_000 })).text;
  }

  async until(failing: string, holds: () => Promise<boolean>, timeout = this.profile.waits.step): Promise<void> {
    for (const end = Date.now() + timeout; !(await holds()); await new Promise((go) => setTimeout(go, POLL_MS)))
      if (Date.now() > end) throw failure("timeout", `After ${timeout / 1000} s, ${failing}.`, "");
  }

  click(key: Key): Promise<Commands["click"]["result"]> {
    return this.send("click", { selector: this.css(key) });
  }

  async fill(key: Key, value: string): Promise<void> {
    const { fields } = await this.send("form.fill", { fields: [{ selector: this.css(key), value }] });
    const held = fields[0]?.value ?? "";
    if (gist(held) !== gist(value)) throw failure("not_actionable", `It holds ${JSON.stringify(held)}.`, "");
  }

  /** Replaces the text of a rich editor. */
  async write(key: Key, text: string): Promise<void> {
    await this.send("type", { selector: this.css(key), text, clear: true, timeout: this.profile.waits.page });
    await this.until("it does not hold the text", async () => gist(await this.text(key)) === gist(text));
  }

  /** Does the work, and waits for so many more images to show. */
  async adding(shown: Key, count: number, work: () => Promise<unknown>): Promise<void> {
    const wanted = (await this.count(shown)) + count;
    await work();
    const failing = count === 1 ? "the image does not show" : "not all of the images show";
    await this.until(failing, async () => (await this.count(shown)) >= wanted, this.profile.waits.upload);
  }

  upload(input: Key, pictures: Picture[]): Promise<unknown> {
    return this.send("file.set", { selector: this.css(input), files: pictures, timeout: this.profile.waits.upload });
  }

  /** Without a key, it goes where the caret is. */
  async paste(content: Commands["clipboard.write"]["params"], key?: Key): Promise<void> {
    this.notes.push(
      ...((await this.ctx.send("clipboard.write", content)).notes ?? []).filter((note) => /GIF/.test(note)),
    );
    const { trusted } = await this.send("clipboard.paste", { selector: key && this.css(key) });
    // What a script puts into the page shows there, although the editor may know nothing of it.
    if (!trusted)
      throw failure("unsupported", "This browser could not make a real paste.", "A headless Firefox pastes no images.");
  }

  async outcome(status: Outcome["status"]): Promise<Outcome> {
    const { url } = await this.send("tab.get", {});
    // A session's token is in some addresses.
    const outcome = { status, tabId: this.tabId, url: url.replace(/\?.*/, "") };
    return this.notes.length > 0 ? { ...outcome, notes: [...new Set(this.notes)] } : outcome;
  }
}

export function unlessTimeout(error: unknown): void {
  if ((error as CommandError).code !== "timeout") throw error;
}
