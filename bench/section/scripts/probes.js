// Picks phrases that occur once on the page, evenly from its start to its end.
(() => {
  const probes = 9;
  // biome-ignore lint/performance/useDomNodeTextContent: only rendered text belongs in a snapshot.
  const pageText = document.body.innerText;
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);

  const uniquePhrase = (node) => {
    const phrase = node.data.match(/[A-Za-z]\w{2,}( \w+){1,3}/)?.[0];
    if (!phrase || !node.parentElement.checkVisibility({ visibilityProperty: true })) return undefined;
    const at = pageText.indexOf(phrase);
    return at >= 0 && at === pageText.lastIndexOf(phrase) ? phrase : undefined;
  };

  const phrases = [];
  for (let probe = 0; probe < probes; probe++) {
    const step = probe === probes - 1 ? -1 : 1;
    let index = Math.floor(((nodes.length - 1) * probe) / (probes - 1));
    while (nodes[index] && !uniquePhrase(nodes[index])) index += step;
    if (nodes[index]) phrases.push(uniquePhrase(nodes[index]));
  }
  return phrases.join("\n");
})();
