// Each side proves that it has the token or the pairing code, without sending it.

import { platform } from "#platform";
import { type Challenge, type Hello, PROTOCOL, type Welcome } from "../base/wire.gen";
import { controls, controlsLoaded, setControls } from "../policy/controls";
import type { Channel } from "./channel";
import type { Pairing, Settings } from "./settings";

const HANDSHAKE_MS = 5000;
const STRANGER = "The program at this address is not Tabwire, or does not have this token.";

/** Nothing came through the channel. Another kind may work. */
export class NoChallenge extends Error {}

export async function handshake(channel: Channel, pairing: Pairing, settings: Settings): Promise<Welcome> {
  const next = <T>(failure: Error): Promise<T> =>
    new Promise<string>((resolve, reject) => {
      channel.onMessage = resolve;
      channel.onClose = () => reject(failure);
      setTimeout(reject, HANDSHAKE_MS, failure);
    }).then((text) => JSON.parse(text) as T);

  const challenge = await next<Challenge>(new NoChallenge(`Tabwire is not answering at ${pairing.address}.`));
  const nonce = crypto.randomUUID();
  // With the port in the proof, a program that holds this port cannot relay it to a daemon on another.
  const port = pairing.address.replace(/.*:/, "");
  const prove = (side: string): Promise<string> => sign(pairing.token, [side, port, challenge.nonce, nonce].join(" "));
  const [proof, expected, open] = await Promise.all([
    prove("extension"),
    prove("daemon"),
    chrome.tabs.query({}),
    controlsLoaded,
  ]);
  const { profile, run, managed, name } = settings;
  const tabs = open.flatMap(({ id }) => id ?? []);
  const product = platform.product();
  const hello: Hello = {
    protocol: PROTOCOL,
    nonce,
    proof,
    byCode: pairing.isCode,
    profile,
    run,
    managed,
    name,
    product,
    tabs,
    controls: { ...controls },
  };
  const answer = next<Welcome>(new Error(STRANGER));
  channel.send(JSON.stringify(hello));
  const welcome = await answer;
  if (welcome.refusal || welcome.proof !== expected) throw new Error(welcome.refusal ?? STRANGER);
  for (const name of ["paused", "sharedOnly"] as const)
    if (welcome.controls[name] && !hello.controls[name]) void setControls({ [name]: true });
  return welcome;
}

async function sign(token: string, text: string): Promise<string> {
  const encoder = new TextEncoder();
  const key = await crypto.subtle.importKey("raw", encoder.encode(token), { name: "HMAC", hash: "SHA-256" }, false, [
    "sign",
  ]);
  const signature = new Uint8Array(await crypto.subtle.sign("HMAC", key, encoder.encode(text)));
  return [...signature].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
