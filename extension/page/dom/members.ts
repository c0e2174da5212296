// A form's field hides the form's own member of that name, such as "closest" or "parentNode". So in Chromium the bundler
// spells the members that the page runtime uses with a prefix, and here the DOM is given those spellings.

declare const ALIASED_MEMBERS: string[];

const OWNERS = [
  Node,
  Element,
  HTMLElement,
  Document,
  DocumentFragment,
  ShadowRoot,
  MutationRecord,
  CharacterData,
  Text,
  DOMTokenList,
  Range,
  MediaQueryList,
];

for (const { prototype } of OWNERS) {
  for (const name of ALIASED_MEMBERS) {
    const member = Object.getOwnPropertyDescriptor(prototype, name);
    if (member) Object.defineProperty(prototype, `$${name}`, member);
  }
}
