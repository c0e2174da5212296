// What the pages that fill a tab have in common: the navigation, the state of the link, and the place for a failure.

import { make } from "../shared/dom";

const PAGES = { permissions: "Permissions", activity: "Activity", controller: "Watched sites", pages: "Web pages" };

const links = Object.entries(PAGES).map(([name, title]) =>
  make("a", { href: `${name}.html`, ariaCurrent: location.pathname === `/${name}.html` ? "page" : null }, title),
);
const icon = make("img", { src: "icon-48.png", alt: "Tabwire", width: 24, height: 24 });
document.body.prepend(
  make("header", {}, icon, make("nav", {}, ...links), make("p", { id: "status", role: "status" }, "Checking…")),
);
document
  .querySelector("h1")
  ?.after(make("div", { id: "link", hidden: true }), make("p", { id: "problem", role: "alert" }));
