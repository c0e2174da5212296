// The browser's own prompts are no part of a page, so the page is watched for what opens them.

import { TIMER_EVENTS } from "./timers";

export const PROMPT_EVENTS = { ...TIMER_EVENTS, prompt: "tabwire-prompt" };

/**
 * During an action, tells of each prompt as "+name", and of its end as "-name". The print dialog would block the
 * tab, and is left out. This is sent to the page as source, so it uses nothing outside itself.
 */
export function listenForPrompts(events: typeof PROMPT_EVENTS): void {
  const installed = Symbol.for("tabwire.prompts");
  if (installed in window) return;
  Object.defineProperty(window, installed, {});
  const PROMPTS = {
    location: "Geolocation.prototype.getCurrentPosition Geolocation.prototype.watchPosition",
    notifications: "Notification.requestPermission",
    media: "MediaDevices.prototype.getUserMedia MediaDevices.prototype.getDisplayMedia",
    clipboard: "Clipboard.prototype.read Clipboard.prototype.readText",
    passkey: "CredentialsContainer.prototype.get CredentialsContainer.prototype.create",
    device:
      "USB.prototype.requestDevice HID.prototype.requestDevice Serial.prototype.requestPort Bluetooth.prototype.requestDevice",
    share: "Navigator.prototype.share",
    payment: "PaymentRequest.prototype.show",
    save: "showSaveFilePicker",
    print: "print",
  };
  const tell = (detail: string): unknown => dispatchEvent(new CustomEvent(events.prompt, { detail }));
  let unwrap: (() => void)[] = [];
  const observe = (path: string[], name: string): void => {
    const key = path.pop() ?? "";
    const owner: object = Object(path.reduce((at: unknown, step) => Reflect.get(Object(at), step), window));
    const original: unknown = Reflect.get(owner, key);
    if (typeof original !== "function") return;
    const proxy = new Proxy(original, {
      apply(target, self, args) {
        if (unwrap.length === 0) return Reflect.apply(target, self, args);
        tell(`+${name}`);
        if (name === "print") return undefined;
        const ended = (callback: unknown) => (answer: unknown) => {
          tell(`-${name}`);
          if (typeof callback === "function") callback(answer);
        };
        const result: unknown = Reflect.apply(
          target,
          self,
          name === "location" ? [ended(args[0]), ended(args[1]), args[2]] : args,
        );
        return result instanceof Promise && name !== "save" ? result.finally(() => tell(`-${name}`)) : result;
      },
    });
    Reflect.set(owner, key, proxy);
    unwrap.push(() => Reflect.get(owner, key) === proxy && Reflect.set(owner, key, original));
  };
  const stop = (): void => {
    for (const undo of unwrap) undo();
    unwrap = [];
  };
  addEventListener(events.stop, stop);
  addEventListener(events.watch, () => {
    stop();
    for (const [name, paths] of Object.entries(PROMPTS))
      for (const path of paths.split(" ")) observe(path.split("."), name);
  });
}
