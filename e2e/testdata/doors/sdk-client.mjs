// An MCP client on the official SDK. It reads one tool call a line, and prints one result a line.
// Usage: sdk-client.mjs stdio BINARY | sdk-client.mjs http URL KEY

import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [kind, target, key] = process.argv.slice(2);
const transport =
  kind === "stdio"
    ? new StdioClientTransport({ command: target, args: ["mcp"], env: process.env })
    : new StreamableHTTPClientTransport(new URL(target), {
        requestInit: { headers: { Authorization: `Bearer ${key}` } },
      });

const client = new Client({ name: "sdk-client", version: "1" });
await client.connect(transport);
// The SDK throws if a tool's description breaks the protocol's schema.
await client.listTools();
for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await client.callTool(JSON.parse(line))));
}
await client.close();
