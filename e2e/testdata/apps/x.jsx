// Stands in for X, with the editor that it uses.
import { AtomicBlockUtils, convertToRaw, Editor, EditorState } from "draft-js";
import "draft-js/dist/Draft.css";
import { useEffect, useRef, useState } from "react";
import { createRoot } from "react-dom/client";
import { deliver, options, uploaded } from "./posting.js";

function Composer({ quoted }) {
  const [state, setState] = useState(() => EditorState.createEmpty());
  const [media, setMedia] = useState([]);
  const [isBusy, setBusy] = useState(false);
  const root = useRef();
  const text = state.getCurrentContent().getPlainText();
  useEffect(
    () =>
      root.current.querySelector("[contenteditable]").setAttribute("data-testid", options.editor ?? "tweetTextarea_0"),
    [],
  );
  const add = async ([file]) => {
    setBusy(true);
    const added = await uploaded(file);
    if (file.type.startsWith("video")) setState(EditorState.createEmpty());
    setMedia((earlier) => [...earlier, added]);
    setTimeout(setBusy, 200, false);
  };
  const send = async () => (await deliver(quoted, text, ...media.map(({ name }) => name))) && location.assign("/home");
  const isBlocked = isBusy || text.length > 280 || (!text && media.length === 0);
  return (
    <div ref={root}>
      <Editor
        editorState={state}
        onChange={setState}
        placeholder="What is happening?"
        handlePastedFiles={(files) => add(files) && "handled"}
      />
      {options.pasteOnly || (
        <input
          type="file"
          hidden
          data-testid="fileInput"
          accept="image/*,video/*"
          onChange={(event) => add(event.target.files)}
        />
      )}
      <div data-testid="attachments">
        {media.map(({ src, name }) =>
          name.endsWith("px") ? <img key={src} src={src} alt="" height="40" /> : <video key={src} muted height="40" />,
        )}
      </div>
      <button type="button" data-testid="tweetButton" aria-disabled={isBlocked} onClick={() => isBlocked || send()}>
        Post
      </button>
    </div>
  );
}

function Status() {
  const [stage, setStage] = useState("closed");
  const items = [
    ["Repost", () => did("reposted")],
    ["Quote", () => setStage("quoting")],
  ];
  if (stage === "quoting") return <Composer quoted={location.pathname + location.search} />;
  return (
    <div>
      <button type="button" data-testid="retweet" aria-label="3 reposts. Repost" onClick={() => setStage("menu")}>
        3
      </button>
      <div data-testid="Dropdown" hidden={stage !== "menu"}>
        {(options.swapped ? items.reverse() : items).map(([label, onClick]) => (
          <button type="button" role="menuitem" key={label} onClick={onClick}>
            {label}
          </button>
        ))}
      </div>
    </div>
  );
}

function Picture({ block, contentState }) {
  return <img src={contentState.getEntity(block.getEntityAt(0)).getData().src} alt="" height="40" />;
}

function outline(state) {
  const { blocks, entityMap } = convertToRaw(state.getCurrentContent());
  const shown = ({ type, text, entityRanges, inlineStyleRanges }) =>
    type === "atomic"
      ? entityMap[entityRanges[0].key].data.name
      : text.trim() && `${type}${inlineStyleRanges.map(({ style }) => `+${style}`).join("")}: ${text}`;
  return blocks.map(shown);
}

function Article() {
  const [isStarted, setStarted] = useState(false);
  const [title, setTitle] = useState("");
  const [state, setState] = useState(() => EditorState.createEmpty());
  const [cover, setCover] = useState({ stage: "none" });
  const saved = useRef([]);
  const insert = async ([file]) => {
    const image = await uploaded(file);
    setState((now) =>
      AtomicBlockUtils.insertAtomicBlock(
        now,
        now.getCurrentContent().createEntity("IMAGE", "IMMUTABLE", image).getLastCreatedEntityKey(),
        " ",
      ),
    );
  };
  const report = (verb) => deliver(verb, title, cover.stage === "set" && `cover ${cover.name}`, ...saved.current);
  if (!isStarted)
    return (
      <button type="button" data-testid="empty_state_button_text" onClick={() => setStarted(true)}>
        Write
      </button>
    );
  return (
    <div>
      <button type="button" aria-label="Add photos or video" onClick={() => setCover({ stage: "choosing" })} />
      {cover.stage === "choosing" && (
        <input
          type="file"
          hidden
          data-testid="fileInput"
          onChange={async (event) => setCover({ stage: "cropping", ...(await uploaded(event.target.files[0])) })}
        />
      )}
      {cover.stage === "cropping" && (
        <div role="dialog" aria-modal="true">
          <button type="button" data-testid="applyButton" onClick={() => setCover({ ...cover, stage: "set" })}>
            Apply
          </button>
        </div>
      )}
      <textarea placeholder="Add a title" value={title} onChange={(event) => setTitle(event.target.value)} />
      <Editor
        editorState={state}
        onChange={setState}
        onBlur={() => Object.assign(saved, { current: outline(state) })}
        handlePastedFiles={(files) => insert(files) && "handled"}
        blockRendererFn={(block) => block.getType() === "atomic" && { component: Picture, editable: false }}
      />
      <button type="button" data-testid="previewButton" onClick={() => report("previewed")}>
        Preview
      </button>
      <button
        type="button"
        data-testid="publishButton"
        onClick={async () => (await report("published")) && location.assign("/home")}
      >
        Publish
      </button>
    </div>
  );
}

const Page = { "/compose/post": Composer, "/compose/articles": Article }[location.pathname] ?? Status;
createRoot(document.getElementById("app")).render(<Page />);
