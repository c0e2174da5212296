// A script can submit or download in answer to any input. While an agent acts, those are held back,
// and can be let go once the person has approved, without the input being given again.

import type { Risk } from "../../base/intent";
import { clip, quote } from "../../base/text";
import { formRisk, labelOf } from "./submission";

/** The person's own submission must never be caught by a watch that was left behind. */
const LIFETIME_MS = 5000;

interface NavigateEvent extends Event {
  destination: { url: string };
  downloadRequest: string | null;
  formData: FormData | null;
}

interface Effect {
  foresee(): Risk | undefined;
  release(): Promise<void>;
}

let watching: AbortController | undefined;
let held: Effect | undefined;
/** What earlier watches have held, while their operations wait for the person. */
const waiting = new Map<number, Effect>();
let lastId = 0;

export function holdBack(kinds: Risk["kind"][]): void {
  watching?.abort();
  watching = new AbortController();
  const options = { capture: true, signal: watching.signal };
  const expires = performance.now() + LIFETIME_MS;
  const hold = (event: Event, effect: Effect): void => {
    const kind = performance.now() < expires && effect.foresee()?.kind;
    if (!kind || !kinds.includes(kind)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    held ??= effect;
  };
  const submission = (form: HTMLFormElement, button: Element | null, submit: () => void): Effect => ({
    foresee: () =>
      form.isConnected
        ? formRisk(form, button, button ? labelOf(button) : "", "Let the page go on from the agent's input")
        : undefined,
    release: async () => submit(),
  });
  const { requestSubmit, submit } = HTMLFormElement.prototype;
  let submitter: Element | null = null;
  const onSubmit = (event: SubmitEvent): void => {
    const form = event.target;
    submitter = event.submitter;
    if (form instanceof HTMLFormElement)
      hold(
        event,
        submission(form, event.submitter, () => requestSubmit.call(form, event.submitter)),
      );
  };
  // form.submit() fires no submit event. It gathers the form's data, and then navigates.
  let gathered: EventTarget | null = null;
  const onNavigate = (event: NavigateEvent): void => {
    const form = gathered;
    if (event.downloadRequest !== null) hold(event, download(event.destination.url, event.downloadRequest));
    else if (event.formData && form instanceof HTMLFormElement)
      hold(
        event,
        submission(form, submitter, () => submit.call(form)),
      );
  };
  addEventListener("submit", onSubmit, options);
  addEventListener("formdata", (event) => (gathered = event.target), options);
  const { navigation } = window as { navigation?: EventTarget };
  navigation?.addEventListener("navigate", onNavigate as EventListener, options);
}

function download(url: string, name: string): Effect {
  // A page revokes such an address as soon as it has used it.
  const copy = url.startsWith("blob:")
    ? fetch(url).then(
        (response) => response.blob(),
        () => undefined,
      )
    : undefined;
  const details = url.startsWith("http") ? [clip(url, 300)] : [];
  return {
    foresee: () => ({ kind: "download", action: `Let the page download ${name ? quote(name) : "a file"}.`, details }),
    async release() {
      const blob = await copy;
      const link = Object.assign(document.createElement("a"), {
        href: blob ? URL.createObjectURL(blob) : url,
        download: name,
      });
      // Firefox's hooks hear only of a link that is in the page.
      document.documentElement.append(link);
      link.click();
      link.remove();
    },
  };
}

/** Ends the watch, and gives the id of what it has held. */
export function endWatch(): number | null {
  watching?.abort();
  if (!held) return null;
  waiting.set(++lastId, held);
  held = undefined;
  return lastId;
}

export function dropWatch(): void {
  watching?.abort();
  held = undefined;
}

/** What was held, as it stands now. */
export function describeHeld(id: number): Risk | null {
  return waiting.get(id)?.foresee() ?? null;
}

export async function settleHeld(id: number, isApproved: boolean): Promise<void> {
  const effect = waiting.get(id);
  waiting.delete(id);
  if (isApproved) await effect?.release();
}
