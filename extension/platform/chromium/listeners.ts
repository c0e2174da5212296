// Finds the elements that have pointer listeners, which a content script cannot see for itself.

import { LISTENS, POINTER_EVENTS } from "../listens";
import { listenForPrompts, PROMPT_EVENTS } from "../prompts";
import { listenForTimers, TIMER_EVENTS } from "../timers";
import type { Connection, Evaluated, RemoteObject } from "./cdp";

const NATIVE_CONTROLS = /^HTML(Button|Input|Select|TextArea|Body|Html|Document)/;
/** Each element costs a round trip, so a page with thousands is covered over several reads. */
const MAX_AT_ONCE = 600;
/** Says of each element whether the page runtime has heard of it. */
const POINT_AT = `(...all) => all.map((one) => !one.dispatchEvent(new Event("${LISTENS}", { composed: true, cancelable: true })))`;
/** Gives the document, and in the same round trip prepares the page for actions. */
const FIRST_CONTACT = `try { (${listenForTimers})(${JSON.stringify(TIMER_EVENTS)}); (${listenForPrompts})(${JSON.stringify(PROMPT_EVENTS)}) } catch {} document`;
const GROUP = "tabwire-listeners";
const KEY_EVENTS = /^(key|beforeinput|textInput)/;

interface Listener {
  type: string;
  backendNodeId: number;
}

interface Resolved {
  node: number;
  objectId?: string;
}

/** The listeners of one process's frames. */
export class Listeners {
  private document: Promise<string | undefined> | undefined;
  private window: Promise<string | undefined> | undefined;
  private readonly told = new Set<number>();

  constructor(
    private readonly cdp: Connection,
    private readonly session: string | undefined,
  ) {}

  reset(): void {
    this.document = this.window = undefined;
    this.told.clear();
  }

  /** Tells the page runtime of the elements that are new to it. False if there were none. */
  async point(): Promise<boolean> {
    const nodes = (await this.inDocument())
      ?.filter(({ type }) => POINTER_EVENTS.test(type))
      .map(({ backendNodeId }) => backendNodeId);
    const fresh = [...new Set(nodes)].filter((node) => !this.told.has(node)).slice(0, MAX_AT_ONCE);
    if (fresh.length === 0) return false;
    const resolved = await Promise.all(fresh.map((node) => this.resolve(node)));
    const isHeard = await this.pointAt(resolved.flat());
    void this.ask("Runtime.releaseObjectGroup", { objectGroup: GROUP });
    return isHeard;
  }

  async mayHearKeys(): Promise<boolean> {
    this.window ??= this.objectOf("window");
    // Piercing also gives the listeners of other worlds, and the page runtime has its own on the window.
    const all = await Promise.all([this.inDocument(), this.listenersOf({ objectId: await this.window })]);
    return all.some((found) => !found || found.some(({ type }) => KEY_EVENTS.test(type)));
  }

  private async objectOf(expression: string): Promise<string | undefined> {
    return (await this.ask<Evaluated>("Runtime.evaluate", { expression }))?.result.objectId;
  }

  private async listenersOf(query: object): Promise<Listener[] | undefined> {
    return (await this.ask<{ listeners: Listener[] }>("DOMDebugger.getEventListeners", query))?.listeners;
  }

  private async inDocument(): Promise<Listener[] | undefined> {
    this.document ??= this.objectOf(FIRST_CONTACT);
    const found = await this.listenersOf({ objectId: await this.document, depth: -1, pierce: true });
    if (!found) this.document = undefined;
    return found;
  }

  /** Nothing for a node that has gone, or that is known to take clicks. */
  private async resolve(node: number): Promise<Resolved[]> {
    const { object } =
      (await this.ask<{ object: RemoteObject }>("DOM.resolveNode", { backendNodeId: node, objectGroup: GROUP })) ?? {};
    this.told.add(node);
    return object && !NATIVE_CONTROLS.test(object.className ?? "") ? [{ node, objectId: object.objectId }] : [];
  }

  private async pointAt(elements: Resolved[]): Promise<boolean> {
    if (!elements[0]) return false;
    const called = await this.ask<Evaluated>("Runtime.callFunctionOn", {
      objectId: elements[0].objectId,
      functionDeclaration: POINT_AT,
      arguments: elements.map(({ objectId }) => ({ objectId })),
      returnByValue: true,
      silent: true,
    });
    const heard = called?.result.value;
    // One call takes the elements of one frame only.
    if (!Array.isArray(heard))
      return elements.length > 1 && (await Promise.all(elements.map((one) => this.pointAt([one])))).includes(true);
    // A frame that has no page runtime yet is told again later.
    for (const [at, { node }] of elements.entries()) if (heard[at] === false) this.told.delete(node);
    return heard.includes(true);
  }

  private ask<R>(method: string, params: object): Promise<R | undefined> {
    return this.cdp.tell(method, params, this.session) as Promise<R | undefined>;
  }
}
