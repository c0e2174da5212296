import { registerRichText } from "@lexical/rich-text";
import { $getRoot, createEditor } from "lexical";

const root = document.getElementById("app");
Object.assign(root, { contentEditable: "true", role: "textbox", ariaLabel: "Draft" });
const editor = createEditor({ namespace: "draft", onError: reportError });
editor.setRootElement(root);
registerRichText(editor);
window.state = () =>
  editor.read(() =>
    $getRoot()
      .getChildren()
      .map((block) => block.getTextContent())
      .join("\n"),
  );
