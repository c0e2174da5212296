// Real mouse and keyboard input. Commands are sent without waiting for each other: they keep their
// order, and a lone mouse move is not acknowledged until the next frame.

import type { Key, Point } from "../../base/wire.gen";
import type { Input, MouseStep } from "../platform";
import type { Connection } from "./cdp";

const MOUSE_TYPES = { move: "mouseMoved", down: "mousePressed", up: "mouseReleased" };
const BUTTON_BITS = { left: 1, right: 2, middle: 4 };
const MODIFIER_KEYS = [
  { bit: 2, key: "Control", keyCode: 17 },
  { bit: 1, key: "Alt", keyCode: 18 },
  { bit: 4, key: "Meta", keyCode: 91 },
  { bit: 8, key: "Shift", keyCode: 16 },
];
const SHIFT = 8;
const DRAG_STEPS = 6;

// On macOS the system, not the page, turns a shortcut into an edit, so the edit is sent along.
const MAC_EDITS: Record<string, string> = {
  "4 a": "selectAll",
  "4 c": "copy",
  "4 x": "cut",
  "4 v": "paste",
  "4 z": "undo",
  "12 Z": "redo",
  "4 ArrowLeft": "moveToBeginningOfLine",
  "4 ArrowRight": "moveToEndOfLine",
  "4 ArrowUp": "moveToBeginningOfDocument",
  "4 ArrowDown": "moveToEndOfDocument",
  "2 a": "selectAll",
  "2 z": "undo",
  "2 End": "moveToEndOfDocument",
  "2 Home": "moveToBeginningOfDocument",
};

export function input(cdp: Connection): Input {
  let dragData: object | undefined;
  cdp.on("Input.dragIntercepted", ({ data }) => {
    dragData = data;
  });

  const step = ({ type, x, y, button, count, modifiers }: MouseStep): Promise<unknown> => {
    const buttons = button && type !== "up" ? BUTTON_BITS[button] : 0;
    const event = {
      type: MOUSE_TYPES[type],
      x,
      y,
      button,
      buttons,
      clickCount: count,
      modifiers,
      force: buttons ? 0.5 : 0,
    };
    return cdp.send("Input.dispatchMouseEvent", event);
  };

  async function drag(from: Point, destination: () => Promise<Point>, linger: () => Promise<void>): Promise<void> {
    let at = from;
    let isCarrying = false;
    const carry = (type: string): Promise<unknown> =>
      cdp.send("Input.dispatchDragEvent", { type, ...at, data: dragData });
    const moveTo = async (point: Point): Promise<void> => {
      at = point;
      if (!dragData) await step({ type: "move", ...at, button: "left" });
      if (!dragData) return;
      await carry(isCarrying ? "dragOver" : "dragEnter");
      isCarrying = true;
    };
    dragData = undefined;
    await cdp.send("Input.setInterceptDrags", { enabled: true });
    try {
      await Promise.all([step({ type: "move", ...from }), step({ type: "down", ...from, button: "left", count: 1 })]);
      // Libraries begin a drag only after the pointer has gone a few pixels.
      for (const offset of [3, 8]) await moveTo({ x: from.x + offset, y: from.y + offset });
      const [start, to] = [at, await destination()];
      for (let done = 1; done <= DRAG_STEPS; done++) {
        await moveTo({
          x: start.x + ((to.x - start.x) * done) / DRAG_STEPS,
          y: start.y + ((to.y - start.y) * done) / DRAG_STEPS,
        });
      }
      for (let rests = 0; rests < 2; rests++) {
        await linger();
        await moveTo(to);
      }
      if (dragData) await carry("drop");
    } catch (error) {
      if (dragData) await carry("dragCancel");
      throw error;
    } finally {
      await step({ type: "up", ...at, button: "left", count: 1 });
      await cdp.tell("Input.setInterceptDrags", { enabled: false });
    }
  }

  async function keys(all: Key[]): Promise<void> {
    let sent: Promise<unknown>[] = [];
    for (const key of all) {
      if (key.key) sent.push(...strokesOf(key).map((stroke) => cdp.send("Input.dispatchKeyEvent", stroke)));
      else {
        // Inserted text takes another path than keys do, and could overtake them.
        await Promise.all(sent);
        sent = [];
        await cdp.send("Input.insertText", { text: key.text });
      }
    }
    await Promise.all(sent);
  }

  return { isComplete: true, mouse: async (steps) => void (await Promise.all(steps.map(step))), drag, keys };
}

function strokesOf({ key, code, keyCode, text, modifiers = 0 }: Key): object[] {
  const edit = navigator.platform.startsWith("Mac") ? MAC_EDITS[`${modifiers} ${key}`] : undefined;
  const own = { key, code, windowsVirtualKeyCode: keyCode, modifiers };
  const down = { ...own, type: text ? "keyDown" : "rawKeyDown", text, unmodifiedText: text, commands: edit && [edit] };
  const held = text && modifiers === SHIFT ? [] : MODIFIER_KEYS.filter(({ bit }) => modifiers & bit);
  const stroke = (type: string, { key, keyCode }: (typeof held)[number], bits: number): object => ({
    type,
    key,
    code: `${key}Left`,
    windowsVirtualKeyCode: keyCode,
    modifiers: bits,
  });
  return [
    ...held.map((modifier) => stroke("rawKeyDown", modifier, modifiers)),
    down,
    { ...own, type: "keyUp" },
    ...held.map((modifier) => stroke("keyUp", modifier, 0)),
  ];
}
