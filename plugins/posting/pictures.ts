// Images, which are read and checked before the browser is touched.

import type { Context } from "../tabwire";
import { badInput } from "./failure";

export interface Picture {
  name: string;
  mimeType: string;
  /** Base64. */
  data: string;
}

export const UPLOADABLE = ["png", "jpeg", "gif", "webp"];
/** A clipboard takes no WebP. */
export const PASTABLE = ["png", "jpeg", "gif"];

export const IMAGES_PARAM = {
  type: "array",
  items: { type: "string" },
  description: "Paths of images or of a folder of them, or data: URLs.",
};

/** A folder gives its images in the order of their names. */
export async function readPictures(ctx: Context, sources: string[], formats: string[]): Promise<Picture[]> {
  const pictures: Picture[] = [];
  for (const source of sources) {
    const [prefix, format] = /^data:image\/(\w+);base64,/.exec(source) ?? [];
    if (/^(https?:)?\/\//i.test(source))
      throw badInput(`The image ${source} is on the web.`, "Save it, and give its path.");
    const file = prefix
      ? { path: `image.${format}`, type: `image/${format}`, data: source.slice(prefix.length), names: undefined }
      : await ctx.send("file.read", { path: source, base64: true });
    const name = file.path.replace(/.*[\\/]/, "");
    if (file.type === "inode/directory") {
      const paths = (file.names ?? []).filter((inner) => /\.(png|jpe?g|gif|webp)$/i.test(inner));
      if (paths.length === 0) throw badInput(`The folder ${source} has no images.`, "Check the path.");
      pictures.push(
        ...(await readPictures(
          ctx,
          paths.map((inner) => `${file.path}/${inner}`),
          formats,
        )),
      );
    } else if (formats.includes(file.type.replace("image/", "")))
      pictures.push({ name, mimeType: file.type, data: file.data ?? "" });
    else throw badInput(`${name} is ${file.type}.`, `Convert it to one of ${formats.join(", ").toUpperCase()}.`);
  }
  return pictures;
}
