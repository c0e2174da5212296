// What classes say of an element whose role and name say too little. No person sees them, so only a short word passes.

const STATE = /(?:^|\s)(?!not?-|un)(?:[\w-]*[-_])?(selected|active|current|checked|disabled)(?=\s|$)/gi;
const CHOSEN = /^(selected|active|current|checked|pressed|expanded)$/;
const KNOWN_ICON =
  /(?<![a-z])(prev(ious)?|next|close|clear|delete|remove|destroy|trash|edit|pencil|add|plus|minus|menu|more|filter|search|sort|resize|settings|expand|collapse|copy|download|upload|share|star|refresh|play|pause|calendar|(arrow|chevron|caret|angle)-?(up|down|left|right))(?![a-z])/gi;
const ICON_SET =
  /^(?:.*icons?|fa|bi|mdi|ti|ri|pi|ph|lucide|feather|tabler)[-_]+(?!(?:solid|regular|light|brands|fw|lg|sm|xs|small|large|only|button|wrapper|container)$)(.+)/i;
const NO_MEANING =
  /^(btn|button|icon|svg|item|link|ui|fa[srb]?|is|has|js|ng|tw|inline|block|flex|grid|relative|absolute|cursor|rounded|text|bg|border|items|justify|shrink|hover|focus|pull|float|group|transition|[pm][xytblr]?|[whd]|active|selected|disabled|small|large)([-_]|$)/i;
const WORD = /^[a-z][a-z_-]{1,23}$/i;

/** The states that a widget shows by its looks alone. */
export function statesByClass(element: Element, told: string[]): string[] {
  const parent = element.parentElement;
  const wrapper = parent?.localName === "li" && !element.previousElementSibling ? parent : undefined;
  const classes = `${element.getAttribute("class") ?? ""} ${wrapper?.className ?? ""}`;
  if (classes.length < 7 || element.matches("input,select,textarea,[contenteditable],[aria-expanded]")) return [];
  const isNews = (word: string): boolean =>
    word === "disabled" ? !told.includes(word) : !told.some((state) => CHOSEN.test(state));
  const words = new Set([...classes.matchAll(STATE)].map(([, word = ""]) => word.toLowerCase()).filter(isNews));
  return words.size > 0 ? [`class=${[...words]}`] : [];
}

/** What an unnamed icon shows. */
export function iconOf(element: Element): string[] {
  const parts = [element, element.firstElementChild, element.firstElementChild?.firstElementChild].filter(
    (part) => !!part,
  );
  const classes = parts.flatMap((part) => [...part.classList]);
  const given = parts.flatMap((part) => [
    part.getAttribute("data-icon"),
    part.matches("use,img")
      ? /([\w-]+)(\.\w+)?$/.exec(
          part.getAttribute("href") ?? part.getAttribute("xlink:href") ?? part.getAttribute("src") ?? "",
        )?.[1]
      : null,
  ]);
  const others = [element.previousElementSibling, element.nextElementSibling];
  const isOwn = (name: string): boolean => !others.some((other) => other?.classList.contains(name));
  const candidates = [
    ...classes.map((name) => ICON_SET.exec(name)?.[1]),
    ...given.map((name) => name && (ICON_SET.exec(name)?.[1] ?? name)),
    classes.filter(isOwn).join(" ").match(KNOWN_ICON)?.at(-1),
    element.getAttribute("id"),
    ...["data-action", "data-command", "data-testid", "name"].map((name) => element.getAttribute(name)),
    ...classes
      .filter(isOwn)
      .map((name) => name.replace(/^(btn|button|js)[-_]/, ""))
      .filter((name) => !NO_MEANING.test(name))
      .reverse(),
    classes.join(" ").match(KNOWN_ICON)?.at(-1),
  ];
  const word = candidates.find((candidate) => WORD.test(candidate ?? ""));
  return word ? [`icon=${word.toLowerCase()}`] : [];
}
