import { javascript } from "@codemirror/lang-javascript";
import { basicSetup, EditorView } from "codemirror";

const view = new EditorView({
  parent: document.getElementById("app"),
  extensions: [
    basicSetup,
    javascript(),
    EditorView.contentAttributes.of({ "aria-label": "Draft" }),
    EditorView.theme({ "&": { height: "300px" } }),
  ],
});
window.state = () => view.state.doc.toString();
