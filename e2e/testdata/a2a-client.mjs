// Invokes an agent with the official JavaScript SDK of A2A.
import { Role, TaskState } from "@a2a-js/sdk";
import { ClientFactory, DefaultAgentCardResolver, JsonRpcTransportFactory } from "@a2a-js/sdk/client";

const [url, key, otherKey] = process.argv.slice(2);

function connect(secret) {
  const fetchImpl = (address, init = {}) => {
    const headers = new Headers(init.headers);
    headers.set("authorization", `Bearer ${secret}`);
    return fetch(address, { ...init, headers });
  };
  const options = {
    transports: [new JsonRpcTransportFactory({ fetchImpl })],
    cardResolver: new DefaultAgentCardResolver({ fetchImpl }),
  };
  return new ClientFactory(options).createFromUrl(url, ".well-known/agent-card.json");
}

const saying = (value, contextId) => ({
  message: {
    messageId: crypto.randomUUID(),
    role: Role.ROLE_USER,
    contextId,
    parts: [{ content: { $case: "text", value } }],
  },
});
const outcome = (promise) => promise.then(() => "allowed").catch(() => "refused");

const client = await connect(key);
console.log("card:", (await client.getAgentCard()).name);
const task = await client.sendMessage(saying("moon"));
console.log("answer:", task.artifacts[0].parts[0].content.value);
for await (const { payload } of client.sendMessageStream(saying("stars", task.contextId)))
  if (payload.$case === "artifactUpdate") console.log("streamed:", payload.value.artifact.parts[0].content.value);
await client.getTask({ id: task.id });
console.log("another key:", await outcome((await connect(otherKey)).getTask({ id: task.id })));
console.log("no key:", await outcome(connect("")));
const slow = await client.sendMessage({ ...saying("wait"), configuration: { returnImmediately: true } });
console.log("cancelled:", (await client.cancelTask({ id: slow.id })).status.state === TaskState.TASK_STATE_CANCELED);
