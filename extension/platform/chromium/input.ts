// Real mouse and keyboard input. Commands are sent without waiting for each other: they keep their
// order, and a lone mouse move is not acknowledged until the next frame.

import { sleep } from "../../base/time";
import type { Key, Point } from "../../base/wire.gen";
import { between, courseFrom } from "../course";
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

  async function drag(
    from: Point,
    destination: () => Promise<Point>,
    linger: () => Promise<void>,
    via?: Point[],
  ): Promise<void> {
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
      for (const point of courseFrom(from, via)) await moveTo(point);
      const to = await destination();
      for (const point of between(at, to)) await moveTo(point);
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
      if (key.key) {
        const strokes = strokesOf(key);
        for (const [at, stroke] of strokes.entries()) {
          if (key.holdMs && at === strokes.length / 2) await Promise.all([...sent, sleep(key.holdMs)]);
          sent.push(cdp.send("Input.dispatchKeyEvent", stroke));
        }
      } else {
        // Inserted text takes another path than keys do, and could overtake them.
        await Promise.all(sent);
        sent = [];
        await cdp.send("Input.insertText", { text: key.text });
      }
    }
    await Promise.all(sent);
  }

  async function mouse(steps: MouseStep[]): Promise<void> {
    const sent: Promise<unknown>[] = [];
    for (const one of steps) {
      if (one.afterMs) await Promise.all(sent).then(() => sleep(one.afterMs ?? 0));
      sent.push(step(one));
    }
    await Promise.all(sent);
  }

  return { isComplete: true, mouse, drag, keys };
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
