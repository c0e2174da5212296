import { editor, languages } from "monaco-editor/editor.js";
import "monaco-editor/features/register.all.js";
import { conf, language } from "monaco-editor/languages/definitions/javascript/javascript.js";

// Editing needs no answer from the worker.
window.MonacoEnvironment = { getWorker: () => new Worker(URL.createObjectURL(new Blob())) };
languages.register({ id: "javascript" });
languages.setLanguageConfiguration("javascript", conf);
languages.setMonarchTokensProvider("javascript", language);

const root = document.getElementById("app");
root.style.height = "300px";
const view = editor.create(root, { language: "javascript", ariaLabel: "Draft" });
window.state = () => view.getValue();
