// The types of a Tabwire plugin. "tabwire plugin new" rewrites this file.

import type { Commands } from "./commands.gen";

export type { Commands };

export interface Plugin {
  /** Its commands are called as NAME.COMMAND. */
  name: string;
  version: string;
  commands: Record<string, Command<never>>;
  /** Runs when the file is loaded. It has no caller, so its send is refused. */
  init?(ctx: Context): unknown;
}

export interface Command<Params = Record<string, unknown>> {
  description: string;
  /** A JSON Schema of an object. The parameters are checked against it, and get its defaults. */
  params?: Record<string, unknown>;
  /** What it returns is the result, as JSON. */
  execute(params: Params, ctx: Context): unknown;
}

export interface Context {
  /** Runs a command with the caller's rights and session. It rejects with a CommandError. */
  send<Name extends keyof Commands | (string & {})>(
    command: Name,
    params?: Name extends keyof Commands ? Commands[Name]["params"] : object,
  ): Promise<Name extends keyof Commands ? Commands[Name]["result"] : unknown>;
  /** Writes to the daemon's log. */
  log(message: unknown): void;
  /** The content of NAME.json in the plugins folder, or else {}. */
  settings: Record<string, unknown>;
  /** Turns Markdown into HTML. Raw HTML in it is passed on. */
  markdown(text: string): string;
  /** Splits Markdown into the plain values of its YAML front matter, and the rest. It throws on invalid YAML. */
  frontMatter(text: string): { fields: Record<string, string | undefined>; rest: string };
  parseHtml(html: string): HtmlNode[];
}

/** An error that a command throws with one of Tabwire's codes keeps it. Any other is a script_error. */
export interface CommandError extends Error {
  code: string;
  hint?: string;
}

export type HtmlNode = string | HtmlElement;

export interface HtmlElement {
  tag: string;
  attrs: Record<string, string>;
  children: HtmlNode[];
}
