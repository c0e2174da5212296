// Reads an article from Markdown or HTML.

import type { Context, HtmlNode } from "../tabwire";
import { badInput } from "./failure";
import { first, rewrite, textOf, without } from "./html";

const UNSHOWN = ["script", "style", "title", "meta", "link", "template", "noscript"];

export interface ArticleSource {
  file?: string;
  markdown?: string;
  html?: string;
  title?: string;
}

export interface Article {
  title: string;
  /** The front matter. */
  about: Record<string, string | undefined>;
  body: HtmlNode[];
  /** Turns an image's address in the article into a path. */
  locate: (address: string) => string;
}

export async function readArticle(ctx: Context, source: ArticleSource, kinds: string): Promise<Article> {
  const { file, markdown, html } = source;
  if ([file, markdown, html].filter(Boolean).length !== 1)
    throw badInput("An article needs exactly one source.", `Give one of ${kinds}.`);
  const { path = "", text = "" } = file ? await ctx.send("file.read", { path: file }) : { text: markdown || html };
  const isHtml = Boolean(html) || /\.html?$/i.test(path);
  const { fields: about, rest } = isHtml ? { fields: {}, rest: text } : frontMatterOf(ctx, text);
  const all = ctx.parseHtml(isHtml ? rest : ctx.markdown(rest));
  const [heading, titleTag] = [first(all, "h1"), first(all, "title")].map((node) => node && textOf(node));
  const title = (source.title || about.title || titleTag || heading || "").replace(/\s+/g, " ").trim();
  if (!title) throw badInput("The article has no title.", "Give title, or begin it with a # heading.");
  const shown = rewrite(all, (node) => (UNSHOWN.includes(node.tag) ? [] : node));
  const body = heading?.replace(/\s+/g, " ") === title ? without(shown, "h1") : shown;
  if (!body.some(textOf) && !first(body, "img"))
    throw badInput("The article has no body.", "Add text below its title.");
  const folder = path.replace(/[^\\/]*$/, "");
  const locate = (address: string): string => {
    const decoded = address.replace(/(%[\da-f]{2})+/gi, decodedIfValid).replace(/^file:\/\//, "");
    return /^([\\/~]|[a-z]+:)/i.test(decoded) ? decoded : folder + decoded;
  };
  return { title, about, body, locate };
}

function frontMatterOf(ctx: Context, text: string): ReturnType<Context["frontMatter"]> {
  try {
    return ctx.frontMatter(text.replace(/\r\n?/g, "\n"));
  } catch (error) {
    const hint = 'Put quotes around a value that has a colon or begins with a sign: title: "Part 1: Tea".';
    throw badInput(`The front matter is not valid YAML: ${(error as Error).message}`, hint);
  }
}

function decodedIfValid(escapes: string): string {
  try {
    return decodeURIComponent(escapes);
  } catch {
    return escapes;
  }
}
