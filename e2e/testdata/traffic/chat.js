// The page of the stand-in chat site. Each way to ask resolves to the text that the page read.

const ORGANIZATION = "/api/organizations/0b9c3f6e-5a1d-4c7b-8e2f-9d4a6b1c3e5f";
const csrf = document.querySelector("meta[name=csrf]")?.content ?? "";
const session = fetch("/api/auth/session").then((reply) => (reply.ok ? reply.json() : {}));

async function* eventsOf(reply) {
  const [reader, decoder] = [reply.body.getReader(), new TextDecoder()];
  for (let rest = "", part = await reader.read(); !part.done; part = await reader.read()) {
    const frames = (rest + decoder.decode(part.value, { stream: true })).split(/\r?\n\r?\n/);
    rest = frames.pop();
    for (const frame of frames) yield /^data: (.*)$/m.exec(frame)[1];
  }
}

/** It aborts as soon as it has seen the event that stopAt names. */
async function claude(prompt, { conversation = crypto.randomUUID(), stopAt, onReply } = {}) {
  const aborter = new AbortController();
  const reply = await fetch(`${ORGANIZATION}/chat_conversations/${conversation}/completion`, {
    method: "POST",
    headers: { "content-type": "application/json", "x-csrf-token": csrf, "anthropic-client-sha": "build-4f2a9c1d7e" },
    body: JSON.stringify({ prompt, timezone: "UTC", attachments: [], rendering_mode: "messages" }),
    signal: aborter.signal,
  });
  onReply?.(reply);
  let text = "";
  for await (const data of eventsOf(reply)) {
    const { type, delta } = JSON.parse(data);
    text += delta?.text ?? "";
    if (type === "ping") did(`waiting ${prompt}`);
    if (type === stopAt) break;
  }
  aborter.abort();
  return text;
}

async function chatgpt(prompt) {
  const request = new Request("/backend-api/f/conversation", {
    method: "POST",
    headers: { "content-type": "application/json", authorization: `Bearer ${(await session).accessToken}` },
    body: JSON.stringify({ action: "next", prompt }),
  });
  let text = "";
  for await (const data of eventsOf(await fetch(request))) {
    const { v } = data === "[DONE]" ? {} : JSON.parse(data);
    if (typeof v === "string") text += v;
  }
  return text;
}

function gemini(prompt) {
  const xhr = new XMLHttpRequest();
  xhr.open("POST", "/_/BardChatUi/data/assistant.lamda.BardFrontendService/StreamGenerate?hl=en&_reqid=41&rt=c");
  xhr.send(new URLSearchParams({ "f.req": JSON.stringify([null, JSON.stringify([[prompt]])]), at: csrf }));
  return new Promise((resolve) => {
    xhr.onload = () => resolve(JSON.parse(JSON.parse(xhr.responseText.trim().split("\n").at(-1))[0][2])[4][0][1][0]);
  });
}

window.chat = { claude, chatgpt, gemini };
session
  .then(
    ({ user }) => user && fetch(`${ORGANIZATION}/chat_conversations?limit=20`, { headers: { "x-csrf-token": csrf } }),
  )
  .then((reply) => did(reply ? "logged in" : "anonymous"));
