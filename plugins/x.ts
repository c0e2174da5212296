// Posts to X through its pages.

import { type ArticleSource, readArticle } from "./posting/article";
import { putBody, withMarkers } from "./posting/body";
import { badInput, failure } from "./posting/failure";
import { element, first, rewrite, textOf, without } from "./posting/html";
import { IMAGES_PARAM, type Picture, readPictures, UPLOADABLE } from "./posting/pictures";
import { overriding } from "./posting/profile";
import { gist, type Outcome, SiteTab, unlessTimeout } from "./posting/tab";
import defaults from "./posting/x.json";
import type { Context, HtmlElement, Plugin } from "./tabwire";

const MAX_IMAGES = 4;
const COVER_TRIES = 3;
const STATUS = /^(?:https?:\/\/)?(?:(?:www\.|mobile\.)?(?:x|twitter)\.com)?(\/\w+(?:\/web)?\/status\/\d+)(?:[/?#]|$)/i;
const SUBMIT = { type: "boolean", description: "Publish it. Without this, it is only filled in." };

type Tab = SiteTab<keyof typeof defaults.selectors>;

interface Post {
  text?: string;
  images?: string[];
  video?: string;
  submit?: boolean;
}

function newTab(ctx: Context): Tab {
  return new SiteTab(ctx, "x", overriding(defaults, ctx.settings, "x.json"));
}

async function post({ text = "", images = [], video, submit }: Post, ctx: Context): Promise<Outcome> {
  const pictures = await readPictures(ctx, images, UPLOADABLE);
  if (!gist(text) && !video && pictures.length === 0)
    throw badInput("The post is empty.", "Give text, images or a video.");
  if (pictures.length > (video ? 0 : MAX_IMAGES))
    throw badInput(`A post has up to ${MAX_IMAGES} images, or one video.`, "Leave some out.");
  if (video && !/\.(mp4|mov|webm)$/i.test(video)) throw badInput(`${video} is not an MP4, MOV or WebM.`, "Convert it.");
  const tab = newTab(ctx);
  await tab.open(`${tab.profile.site}/compose/post`, "editor");
  // Adding a video can clear the text.
  if (video)
    await tab.step("video", async () => {
      const { upload } = tab.profile.waits;
      await tab.send("file.set", { selector: tab.css("videoInput"), paths: [video], timeout: upload });
      await tab.appears(["video"], upload);
    });
  if (gist(text)) await tab.step("text", () => tab.write("editor", text));
  for (const picture of pictures) await tab.step(`image ${picture.name}`, () => attach(tab, picture));
  return finish(tab, text, submit);
}

/** A file keeps its format and animation, which a paste does not. */
async function attach(tab: Tab, picture: Picture): Promise<void> {
  const hasInput = (await tab.all("imageInput")).length > 0;
  const paste = (): Promise<void> => tab.paste({ imageBase64: picture.data }, "editor");
  await tab.adding("image", 1, hasInput ? () => tab.upload("imageInput", [picture]) : paste);
}

async function finish(tab: Tab, text: string, submit = false): Promise<Outcome> {
  await tab.step("check", async () => {
    const isReady = async (): Promise<boolean> =>
      (await tab.all("send")).some(
        ({ visible, attrs }) => visible && !("disabled" in attrs) && attrs["aria-disabled"] !== "true",
      );
    const hasMedia = await tab.has("image", "video");
    const { upload, step } = tab.profile.waits;
    await tab.until("X does not let it be posted; the text may be too long", isReady, hasMedia ? upload : step);
    if (gist(await tab.text("editor")) !== gist(text))
      throw failure("not_actionable", "The editor holds other text.", "");
  });
  if (!submit) return tab.outcome("preview");
  await tab.step("submit", async () => {
    await tab.click("send");
    // X gives no receipt. It closes the editor, and may then show another, empty one.
    const isTaken = async (): Promise<boolean> =>
      !(await tab.has("login", "image")) &&
      !(await tab.all("editor")).some((editor) => gist(editor.text)) &&
      !(await tab.has("send"));
    await tab.until(
      "the post is still in the editor. Look at the account before you send it again",
      isTaken,
      tab.profile.waits.page,
    );
  });
  return tab.outcome("submitted");
}

async function quote(
  { url, text, submit }: { url: string; text: string; submit?: boolean },
  ctx: Context,
): Promise<Outcome> {
  const tab = newTab(ctx);
  const path = STATUS.exec(url.trim().replace(tab.profile.site, ""))?.[1];
  if (!path)
    throw badInput(`${url} is not the address of a post.`, "It has the form https://x.com/USER/status/DIGITS.");
  if (!gist(text)) throw badInput("The comment is empty.", "Give text.");
  await tab.open(tab.profile.site + path, "repost");
  await tab.step("open the quote", async () => {
    await tab.click("repost");
    await tab.appears(["quote"]);
    // The item beside it publishes at once.
    const label = await tab.text("quote");
    if (/repost|retweet|转帖|转推|轉發|リポスト/i.test(label))
      throw failure("not_found", `That is "${label}", and was not clicked.`, "");
    await tab.click("quote");
    await tab.appears(["editor"]);
  });
  await tab.step("text", () => tab.write("editor", text));
  return finish(tab, text, submit);
}

/** The editor has one level of heading, and no code. */
function forEditor(node: HtmlElement): HtmlElement {
  if (/^h[1-6]$/.test(node.tag)) return { ...node, tag: "h2" };
  if (node.tag !== "pre") return node;
  const lines = textOf(node)
    .split("\n")
    .map((line) => line.replace(/^ +/, (spaces) => "\u00a0".repeat(spaces.length)));
  return element("blockquote", ...lines.flatMap((line, index) => (index > 0 ? [element("br"), line] : line)));
}

async function article(params: ArticleSource & { cover?: string; submit?: boolean }, ctx: Context): Promise<Outcome> {
  const read = await readArticle(ctx, params, "file and markdown");
  const named = params.cover || (read.about.cover_image && read.locate(read.about.cover_image));
  const opening = named ? undefined : first(read.body, "img")?.attrs.src;
  const coverPath = named || (opening && read.locate(opening));
  const [cover] = await readPictures(ctx, coverPath ? [coverPath] : [], UPLOADABLE);
  const nodes = rewrite(opening ? without(read.body, "img") : read.body, forEditor);
  const body = await withMarkers(ctx, { ...read, body: nodes }, "XIMGPH");
  const tab = newTab(ctx);
  await tab.open(`${tab.profile.site}/compose/articles`, "articleStart", "articleTitle");
  await tab.step("start", async () => {
    if (await tab.has("articleStart")) await tab.click("articleStart");
    await tab.appears(["articleTitle"], tab.profile.waits.page);
  });
  if (cover) await tab.step("cover", () => setCover(tab, cover));
  await tab.step("title", () => tab.fill("articleTitle", read.title));
  await putBody(tab, body, "articleBody", "articleImage");
  // The editor saves when it loses the focus.
  await tab.step("save", () => tab.click("articleTitle"));
  if (params.submit) await tab.step("submit", () => publish(tab));
  else await tab.step("preview", () => tab.click("preview"));
  return tab.outcome(params.submit ? "submitted" : "preview");
}

async function setCover(tab: Tab, cover: Picture): Promise<void> {
  if ((await tab.all("coverInput")).length === 0) await tab.click("coverButton");
  await tab.upload("coverInput", [cover]);
  await tab.appears(["coverApply"], tab.profile.waits.upload);
  for (let tries = 1; await tab.has("coverDialog"); tries++) {
    if (tries > COVER_TRIES) throw failure("not_actionable", "The dialog does not close.", "");
    await tab.click("coverApply");
    const timeout = Math.ceil(tab.profile.waits.step / COVER_TRIES);
    await tab.send("wait", { selector: tab.css("coverDialog"), state: "hidden", timeout }).catch(unlessTimeout);
  }
}

async function publish(tab: Tab): Promise<void> {
  await tab.click("publish");
  const isTaken = async (): Promise<boolean> => !(await tab.has("login", "publish"));
  await tab.until("it is not published. X may be asking something in the tab", isTaken, tab.profile.waits.page);
}

export default {
  name: "x",
  version: "1.0.0",
  commands: {
    post: {
      description: "Fill in a post on X, with up to 4 images or a video.",
      params: {
        properties: {
          text: { type: "string" },
          images: IMAGES_PARAM,
          video: { type: "string", description: "The path of an MP4, MOV or WebM." },
          submit: SUBMIT,
        },
      },
      execute: post,
    },
    quote: {
      description: "Fill in a comment on someone's post on X.",
      params: {
        properties: { url: { type: "string", description: "Of the post." }, text: { type: "string" }, submit: SUBMIT },
        required: ["url", "text"],
      },
      execute: quote,
    },
    article: {
      description: "Fill in an article on X from Markdown. It needs Premium.",
      params: {
        properties: {
          file: { type: "string", description: "The path of the Markdown." },
          markdown: { type: "string", description: "In place of file." },
          title: { type: "string", description: "Default: from the front matter, or the first # heading." },
          cover: {
            type: "string",
            description: "A path. Default: cover_image in the front matter, or the first image.",
          },
          submit: SUBMIT,
        },
      },
      execute: article,
    },
  },
} satisfies Plugin;
