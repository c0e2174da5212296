// Puts an article into an editor. Sites drop the images of pasted HTML, so each starts as a marker, and is pasted over that.

import type { Context, HtmlElement, HtmlNode } from "../tabwire";
import type { Article } from "./article";
import { failure } from "./failure";
import { element, first, markupOf, rewrite, textOf, textsIn } from "./html";
import { PASTABLE, type Picture, readPictures } from "./pictures";
import { gist, type SiteTab } from "./tab";

const WRAPPERS = ["div", "section", "article", "main", "figure", "center"];

export interface Body {
  nodes: HtmlNode[];
  images: { marker: string; picture: Picture }[];
}

export async function withMarkers(ctx: Context, { body, locate }: Article, prefix: string): Promise<Body> {
  const sources: string[] = [];
  // The closing letter keeps the first marker from being a part of the tenth.
  const markerAt = (index: number): string => `${prefix}_${index + 1}X`;
  const markerFor = ({ attrs }: HtmlElement): HtmlNode =>
    element("p", element("strong", markerAt(sources.push(locate(attrs.src ?? "")) - 1)));
  const nodes = lifted(body, markerFor);
  const pictures = await readPictures(ctx, sources, PASTABLE);
  return { nodes, images: pictures.map((picture, index) => ({ marker: markerAt(index), picture })) };
}

/** Gives each image a paragraph of its own: in its place in a paragraph, and after a list or a table. */
function lifted(nodes: HtmlNode[], markerFor: (image: HtmlElement) => HtmlNode): HtmlNode[] {
  return nodes.flatMap((node) => {
    if (typeof node === "string") return node;
    if (WRAPPERS.includes(node.tag)) return { ...node, children: lifted(node.children, markerFor) };
    const parts: HtmlNode[] = [];
    for (const run of node.tag === "p" ? runsOf(node) : [node]) {
      const markers: HtmlNode[] = [];
      const rest = rewrite([run], (inner) => {
        if (inner.tag === "img") markers.push(markerFor(inner));
        return inner.tag === "img" ? [] : inner;
      });
      parts.push(...(run.tag === "p" ? rest.filter(textOf) : rest), ...markers);
    }
    return parts;
  });
}

/** Splits a paragraph after each image. */
function runsOf(paragraph: HtmlElement): HtmlElement[] {
  const runs: HtmlNode[][] = [[]];
  for (const child of paragraph.children) {
    runs.at(-1)?.push(child);
    if (first([child], "img")) runs.push([]);
  }
  return runs.map((children) => ({ ...paragraph, children }));
}

/** The first of the texts that the editor lacks, taking them in order. */
function firstMissing(shown: string, texts: string[]): string | undefined {
  const held = gist(shown);
  let from = 0;
  return texts.find((text) => {
    const at = held.indexOf(gist(text), from);
    from = at + gist(text).length;
    return at < 0;
  });
}

export async function putBody<Key extends string>(
  tab: SiteTab<Key>,
  body: Body,
  editor: Key,
  image: Key,
): Promise<void> {
  let texts = textsIn(body.nodes);
  const isWhole = async (): Promise<boolean> => firstMissing(await tab.text(editor), texts) === undefined;
  await tab.step("body", async () => {
    await tab.appears([editor]);
    if (gist(await tab.text(editor))) await tab.write(editor, "");
    await tab.paste({ html: markupOf(body.nodes), text: body.nodes.map(textOf).filter(Boolean).join("\n") }, editor);
    await tab.until("it does not hold the whole article", isWhole);
  });
  for (const { marker, picture } of body.images)
    await tab.step(`image ${picture.name}`, async () => {
      texts = texts.filter((text) => text !== marker);
      await tab.send("click", { name: marker, clickCount: 2 });
      await tab.send("press", { key: "Backspace" });
      const stem = marker.slice(0, 4);
      const stems = (text: string): number => text.split(stem).length;
      await tab.until("its marker is still there", async () => stems(await tab.text(editor)) === stems(texts.join()));
      await tab.adding(image, 1, () => tab.paste({ imageBase64: picture.data }));
      if (!(await isWhole())) throw failure("not_actionable", "Some of the article's text has gone.", "");
    });
}
