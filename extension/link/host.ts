// The native host, which "tabwire install" registers. It knows where the daemon is, and can carry the link.

import { within } from "../base/time";
import { HOST_NAME, type HostMessage } from "../base/wire.gen";
import type { Channel } from "./channel";

/** Characters in a part. Escaped sixfold, they still fit the host's limit of 1 MiB. */
const PART_SIZE = 160_000;
const ANSWER_MS = 25_000;

export class Host {
  private port: chrome.runtime.Port | undefined;
  private onAnswer: (answer: HostMessage | undefined) => void = () => {};
  private channel: Channel | undefined;
  private received = "";

  /** "found" or "error", or nothing if there is no host. */
  find(mayStart: boolean): Promise<HostMessage | undefined> {
    const answer = new Promise<HostMessage | undefined>((resolve) => {
      this.onAnswer = resolve;
    });
    this.post({ type: mayStart ? "start" : "find" });
    return within(ANSWER_MS, answer);
  }

  open(): Channel {
    const channel: Channel = {
      onMessage() {},
      onClose() {},
      send: (text) => this.sendInParts(text),
      close: () => {
        if (this.channel !== channel) return;
        this.channel = undefined;
        this.post({ type: "close" });
      },
    };
    this.channel = channel;
    this.received = "";
    this.post({ type: "open" });
    return channel;
  }

  private sendInParts(text: string): void {
    for (let at = 0; at < text.length; ) {
      // Half of a surrogate pair would not survive JSON.
      const end = at + PART_SIZE - (/[\ud800-\udbff]/.test(text.charAt(at + PART_SIZE - 1)) ? 1 : 0);
      this.post({ type: "part", text: text.slice(at, end), more: end < text.length });
      at = end;
    }
  }

  private post(message: HostMessage): void {
    if (!this.port) {
      this.port = chrome.runtime.connectNative(HOST_NAME);
      this.port.onMessage.addListener((heard: HostMessage) => this.receive(heard));
      this.port.onDisconnect.addListener(() => {
        void chrome.runtime.lastError;
        this.port = undefined;
        this.onAnswer(undefined);
        this.endChannel();
      });
    }
    this.port.postMessage(message);
  }

  private receive(message: HostMessage): void {
    if (message.type !== "part") {
      if (message.type !== "close") this.onAnswer(message);
      if (message.type !== "found") this.endChannel();
      return;
    }
    this.received += message.text ?? "";
    if (message.more) return;
    const text = this.received;
    this.received = "";
    this.channel?.onMessage(text);
  }

  private endChannel(): void {
    const { channel } = this;
    this.channel = undefined;
    channel?.onClose();
  }
}
