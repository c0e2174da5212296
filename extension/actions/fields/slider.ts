// Sliders that a page draws itself: keys where they work, and else the pointer.

import { refusal } from "../../base/failure";
import { quote } from "../../base/text";
import type { Key, Point } from "../../base/wire.gen";
import type { Gauge } from "../../page/widgets/slider";
import type { Action } from "../action";
import { namedKey, sendKeys } from "../keyboard";
import { type Located, locate, targetOf } from "../locate";
import { pointFor, shifted } from "../pointer";

const MAX_KEYS = 300;
const MAX_DRAGS = 12;
const STEP_MS = 3000;
/** Each pair steps up and down. */
const SMALL_STEPS: [Key, Key][] = [
  [namedKey("ArrowUp", 38), namedKey("ArrowDown", 40)],
  [namedKey("ArrowRight", 39), namedKey("ArrowLeft", 37)],
];
const LARGE_STEP: [Key, Key] = [namedKey("PageUp", 33), namedKey("PageDown", 34)];

export async function slide(action: Action, found: Located, value: string): Promise<string> {
  const wanted = Number(value);
  if (value.trim() === "" || Number.isNaN(wanted))
    throw refusal("bad_request", `${found.mention} takes a number, not ${quote(value)}.`);
  const slider = new Slider(action, found, await action.op.ask(found.frame, "readSlider", found.ref));
  const { min = wanted, max = wanted } = slider.gauge;
  if (wanted < min || wanted > max) throw refusal("bad_request", `${found.mention} goes from ${min} to ${max}.`);
  if (slider.value === wanted) return value;
  await action.op.ask(found.frame, "focus", found.ref, "keep");
  await action.begin(found.frame);
  await slider.moveTo(wanted);
  if (slider.value === wanted) return value;
  const { value: nearest, first } = slider;
  if (first === undefined)
    throw refusal(
      "not_actionable",
      `${found.mention} shows no number that follows it.`,
      "Drag it to a position that a screenshot shows.",
    );
  await slider.moveTo(first);
  throw refusal(
    "not_actionable",
    `${found.mention} does not stop at ${wanted}. It came to ${nearest}, and now holds ${slider.value}.`,
  );
}

class Slider {
  /** Which of the gauge's numbers is the value, and what that was at first. */
  private index: number | undefined;
  first: number | undefined;

  constructor(
    private readonly action: Action,
    private readonly found: Located,
    public gauge: Gauge,
  ) {
    if (gauge.isOwn) [this.index, this.first] = [0, gauge.numbers[0]];
  }

  get value(): number | undefined {
    return this.gauge.numbers[this.index ?? -1];
  }

  async moveTo(wanted: number): Promise<void> {
    let small: { keys: [Key, Key]; size: number } | undefined;
    for (const keys of SMALL_STEPS) {
      const size = small || this.value === wanted ? 0 : await this.measure(keys, wanted);
      if (size) small = { keys, size };
    }
    const isFar = (): boolean => !small || Math.abs((wanted - (this.value ?? 0)) / small.size) > MAX_KEYS / 10;
    const large = small && isFar() && this.gauge.isOwn ? await this.measure(LARGE_STEP, wanted) : 0;
    if (large) await this.step(LARGE_STEP, large, wanted);
    if (this.value !== wanted && (!small || Math.abs((wanted - (this.value ?? 0)) / small.size) > MAX_KEYS))
      await this.drag(wanted, Math.abs(small?.size ?? 0) * 20);
    for (let tries = 0; small && tries < 3 && this.value !== wanted; tries++)
      await this.step(small.keys, small.size, wanted);
  }

  private async read(): Promise<void> {
    const { op } = this.action;
    const before = this.gauge.numbers;
    this.gauge = await op.ask(this.found.frame, "readSlider", this.found.ref);
    op.deadline.extend(STEP_MS);
    const { numbers } = this.gauge;
    const changed = numbers.length === before.length ? numbers.findIndex((number, at) => number !== before[at]) : -1;
    if (this.index === undefined && changed >= 0) [this.index, this.first] = [changed, before[changed]];
  }

  /** How far the first of the keys moves it. At an end only one of them does. */
  private async measure(keys: [Key, Key], wanted: number): Promise<number> {
    for (const sign of wanted < (this.value ?? wanted) ? [-1, 1] : [1, -1]) {
      const before = this.value;
      await sendKeys(this.action.op, this.found, [keys[sign > 0 ? 0 : 1]]);
      await this.read();
      const size = (this.value ?? 0) - (before ?? this.first ?? 0);
      if (size) return size * sign;
    }
    return 0;
  }

  private async step(keys: [Key, Key], size: number, wanted: number): Promise<void> {
    const count = Math.round((wanted - (this.value ?? 0)) / size);
    await sendKeys(
      this.action.op,
      this.found,
      Array(Math.min(Math.abs(count), MAX_KEYS)).fill(keys[count > 0 ? 0 : 1]),
    );
    await this.read();
  }

  /** Each try aims by the line through the last two. */
  private async drag(wanted: number, nearEnough: number): Promise<void> {
    const [start, end] = this.gauge.track;
    const length = Math.hypot(end.x - start.x, end.y - start.y) || 1;
    const shareOf = ({ x, y }: Point): number => Math.hypot(x - start.x, y - start.y) / length;
    let last = { share: shareOf(this.gauge.handle), value: this.value };
    let share = last.share > 0.5 ? 0.25 : 0.75;
    for (let tries = 0; tries < MAX_DRAGS; tries++) {
      await this.dragTo({ x: start.x + (end.x - start.x) * share, y: start.y + (end.y - start.y) * share });
      const { value } = this;
      if (value === undefined || Math.abs(value - wanted) <= nearEnough) return;
      const slope = (value - (last.value ?? this.first ?? 0)) / (share - last.share);
      const next = Math.min(Math.max(slope ? share + (wanted - value) / slope : 2 * share - last.share, -0.02), 1.02);
      if (Math.abs(next - share) * length < 0.2) return;
      [last, share] = [{ share, value }, next];
    }
  }

  private async dragTo(to: Point): Promise<void> {
    const { op } = this.action;
    const from = shifted(await locate(op, targetOf(this.found.ref), "show"), this.gauge.handle);
    const isDragged = await op.useInput(from.frame, (input) => {
      const [a, b] = [pointFor(input, from), pointFor(input, shifted(from, to))];
      const button = { button: "left", count: 1 } as const;
      const aside = { x: a.x + 6 * Math.sign(b.x - a.x), y: a.y + 6 * Math.sign(b.y - a.y) };
      return input.mouse([
        { type: "move", ...a },
        { type: "down", ...a, ...button },
        { type: "move", ...aside, ...button },
        { type: "move", ...b, ...button, afterMs: 20 },
        { type: "up", ...b, ...button, afterMs: 40 },
      ]);
    });
    if (!isDragged) {
      op.trusted = false;
      await op.ask(from.frame, "syntheticGrab", from.point, [to]);
      await op.ask(from.frame, "syntheticCarry", to);
    }
    await this.read();
  }
}
