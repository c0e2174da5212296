import type { Plugin } from "./tabwire";

export default {
  name: "template",
  version: "0.1.0",
  commands: {
    headings: {
      description: "List the headings of a page.",
      params: {
        type: "object",
        properties: { url: { type: "string", description: "The page to open." } },
        required: ["url"],
      },
      async execute({ url }: { url: string }, ctx) {
        const { title } = await ctx.send("navigate", { url });
        const { elements } = await ctx.send("query", { selector: "h1, h2, h3" });
        ctx.log(`${url} has ${elements.length} headings`);
        return { title, headings: elements.map(({ text }) => text) };
      },
    },
  },
} satisfies Plugin;
