// What carries the link's messages: a WebSocket, or the native host.

export interface Channel {
  onMessage: (text: string) => void;
  onClose: () => void;
  send(text: string): void;
  /** No handler is called after this. */
  close(): void;
}

const PROBE_MS = 5000;

/** The browser slows down WebSockets that keep failing, by seconds. It does not slow down fetch. */
export function isListening(address: string): Promise<boolean> {
  const probe = { method: "HEAD", mode: "no-cors", signal: AbortSignal.timeout(PROBE_MS) } as const;
  return fetch(`http://${address}/link`, probe).then(
    () => true,
    () => false,
  );
}

export function openSocket(address: string): Channel {
  const socket = new WebSocket(`ws://${address}/link`);
  const channel: Channel = {
    onMessage() {},
    onClose() {},
    send: (text) => socket.send(text),
    close() {
      socket.onclose = socket.onmessage = null;
      socket.close();
    },
  };
  socket.onmessage = ({ data }: MessageEvent<string>) => channel.onMessage(data);
  socket.onclose = () => channel.onClose();
  return channel;
}
