import "@shoelace-style/shoelace/dist/themes/light.css";
import "@shoelace-style/shoelace/dist/shoelace.js";

const app = document.getElementById("app");
app.innerHTML = `
  <form>
    <sl-input name="name" label="Name"></sl-input>
    <sl-textarea name="note" label="Note" rows="2"></sl-textarea>
    <sl-select name="size" label="Size"><sl-option value="s">Small</sl-option><sl-option value="l">Large</sl-option></sl-select>
    <sl-checkbox name="wrap">Wrap</sl-checkbox>
    <sl-switch name="rush">Rush</sl-switch>
    <sl-radio-group name="paid" label="Payment"><sl-radio value="cash">Cash</sl-radio><sl-radio value="card">Card</sl-radio></sl-radio-group>
    <sl-range name="tip" label="Tip" max="20"></sl-range>
  </form>
  <sl-tab-group>
    <sl-tab slot="nav" panel="post">Post</sl-tab><sl-tab slot="nav" panel="pickup">Pickup</sl-tab>
    <sl-tab-panel name="post">Sent within a week</sl-tab-panel><sl-tab-panel name="pickup">Ready at noon</sl-tab-panel>
  </sl-tab-group>
  <sl-details summary="Terms">No returns</sl-details>
  <sl-dropdown><sl-button slot="trigger" caret>More</sl-button><sl-menu><sl-menu-item>Discard</sl-menu-item></sl-menu></sl-dropdown>
  <sl-dialog label="Discard the order?"><sl-button slot="footer">Yes</sl-button></sl-dialog>`;
const [form, dialog] = app.querySelectorAll("form, sl-dialog");
app.addEventListener("sl-select", () => dialog.show());
dialog.querySelector("sl-button").addEventListener("click", () => did("discarded"));
window.state = () => Object.fromEntries(new FormData(form));
