// Real mouse and keyboard input, as WebDriver actions.

import { messageOf } from "../../base/failure";
import { Mutex, within } from "../../base/time";
import type { Key, Point } from "../../base/wire.gen";
import { between, courseFrom } from "../course";
import type { Input, MouseStep } from "../platform";
import { bidi } from "./bidi";

const BUTTONS = { left: 0, middle: 1, right: 2 };
const MODIFIERS: [bit: number, key: string][] = [
  [2, "Control"],
  [1, "Alt"],
  [4, "Meta"],
  [8, "Shift"],
];
const POINTER_TURN_MS = 3000;

/** WebDriver spells the keys that make no character in the private use area, from U+E000. */
const KEY_OFFSETS: Record<string, number> = {
  Backspace: 0x03,
  Tab: 0x04,
  Clear: 0x05,
  Enter: 0x06,
  Shift: 0x08,
  Control: 0x09,
  Alt: 0x0a,
  Pause: 0x0b,
  Escape: 0x0c,
  PageUp: 0x0e,
  PageDown: 0x0f,
  End: 0x10,
  Home: 0x11,
  ArrowLeft: 0x12,
  ArrowUp: 0x13,
  ArrowRight: 0x14,
  ArrowDown: 0x15,
  Insert: 0x16,
  Delete: 0x17,
  Meta: 0x3d,
  ...Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`F${at + 1}`, 0x31 + at])),
};

/** A window has one pointer for all its tabs. While a button is down in one, another's events go there too. */
const pointer = new Mutex();

/** Input that opens a dialog, or hangs its page, does not end, and must not hold up other tabs for long. */
async function withPointer(use: () => Promise<void>, heldMs = 0): Promise<void> {
  const { turn, unlock } = pointer.lock();
  await turn;
  const used = use();
  void within(POINTER_TURN_MS + heldMs, Promise.race([used, bidi.nextPrompt()])).then(unlock, unlock);
  return used;
}

export function input(context: () => Promise<string>): Input {
  async function perform(moves: object[], keys: object[] = []): Promise<void> {
    const actions = [
      { type: "pointer", id: "mouse", actions: moves },
      { type: "key", id: "keyboard", actions: keys },
    ].filter((source) => source.actions.length > 0);
    await bidi.send("input.performActions", { context: await context(), actions }).catch((error) => {
      // Input that closes its tab or sends its page away has arrived.
      if (!/no such frame|destroyed|discarded/i.test(messageOf(error))) throw error;
    });
  }

  function mouse(steps: MouseStep[]): Promise<void> {
    const held = heldKeys(steps[0]?.modifiers);
    const idle = (count: number): object[] => Array(count).fill({ type: "pause" });
    const moves = steps.flatMap((step) => [...pauseFor(step.afterMs), actionOf(step)]);
    const keys = [...held.map(down), ...idle(moves.length), ...held.map(up)];
    return perform([...idle(held.length), ...moves], held.length > 0 ? keys : []);
  }

  async function drag(
    from: Point,
    destination: () => Promise<Point>,
    linger: () => Promise<void>,
    via?: Point[],
  ): Promise<void> {
    const moveTo = (at: Point): Promise<void> => mouse([{ type: "move", ...at }]);
    await mouse([
      { type: "move", ...from },
      { type: "down", ...from },
    ]);
    try {
      for (const point of courseFrom(from, via)) await moveTo(point);
      const to = await destination();
      for (const point of between(via?.at(-1) ?? from, to)) await moveTo(point);
      // A move to where the pointer is already sends no event.
      for (const offset of [1, 0]) {
        await linger();
        await moveTo({ x: to.x + offset, y: to.y });
      }
    } finally {
      await mouse([{ type: "up", ...from }]);
    }
  }

  return {
    isComplete: false,
    async mouse(steps) {
      await context();
      await withPointer(() => mouse(steps), steps.at(-1)?.afterMs);
    },
    drag: (...course) => withPointer(() => drag(...course)),
    keys: (keys) => perform([], keys.flatMap(strokesOf)),
  };
}

function actionOf({ type, x, y, button = "left" }: MouseStep): object {
  if (type === "move") return { type: "pointerMove", x, y };
  return { type: type === "down" ? "pointerDown" : "pointerUp", button: BUTTONS[button] };
}

function pauseFor(duration: number | undefined): object[] {
  return duration ? [{ type: "pause", duration }] : [];
}

function strokesOf({ key, modifiers, holdMs }: Key): object[] {
  const held = heldKeys(modifiers);
  return [...held.map(down), down(key), ...pauseFor(holdMs), up(key), ...held.map(up)];
}

function heldKeys(bits = 0): string[] {
  return MODIFIERS.filter(([bit]) => bits & bit).map(([, key]) => key);
}

function down(key: string): object {
  return { type: "keyDown", value: spell(key) };
}

function up(key: string): object {
  return { type: "keyUp", value: spell(key) };
}

function spell(key: string): string {
  const offset = KEY_OFFSETS[key];
  return offset === undefined ? key : String.fromCodePoint(0xe000 + offset);
}
