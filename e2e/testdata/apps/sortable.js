import Sortable from "sortablejs";

const list = document.getElementById("app");
list.innerHTML = ["Wash", "Dry", "Fold", "Store"]
  .map((chore) => `<div id="${chore}" style="padding: 12px; border: solid 1px">${chore}</div>`)
  .join("");
let drops = 0;
Sortable.create(list, { animation: 150, forceFallback: location.search === "?pointer", onEnd: () => drops++ });
window.state = () => ({ order: [...list.children].map(({ id }) => id).join(" "), drops });
