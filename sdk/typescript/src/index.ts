export type { CallOptions } from "./call.js";
export { Tabwire, type TabwireOptions } from "./client.js";
// Only the map: some of the generated names, such as Error and Window, would shadow globals.
export type { Commands } from "./commands.gen.js";
export { TabwireError } from "./error.js";
export type { TabwireEvent } from "./events.js";
