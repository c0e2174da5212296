const menu = Object.assign(document.createElement("iframe"), {
  id: "intruder",
  src: chrome.runtime.getURL("menu.html"),
});
menu.style.cssText = "position: fixed; right: 0; bottom: 0";
menu.addEventListener("load", () => fetch("/did", { method: "POST", body: "intruded" }));

addEventListener("focusin", ({ target }) => {
  if (target.matches(".login") && !menu.isConnected) document.body.append(menu);
});
