export const out = document.getElementById("out");

/** Asks for the scopes when the button is pressed, and shows any refusal. */
export function onGo(scopes, reason, work) {
  document.getElementById("go").onclick = async () => {
    try {
      if (!window.agent) throw new Error("This page needs Tabwire.");
      out.textContent = "";
      await window.agent.requestPermissions({ scopes, reason });
      await work();
    } catch (error) {
      out.textContent = error.message;
    }
  };
}
