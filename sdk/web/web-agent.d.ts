// The types of window.ai and window.agent, which Tabwire gives to web pages. Every refusal is a WebAgentError.

export type Scope =
  | `model:${"prompt" | "list" | "tools"}`
  | `mcp:${"tools.list" | "tools.call" | "servers.register"}`
  | `browser:activeTab.${"read" | "interact" | "screenshot"}`
  | `browser:${"navigate" | "tabs.read" | "tabs.manage" | "history.read"}`
  | `browser:${"bookmarks" | "downloads"}.${"read" | "write"}`
  | `agents:${"register" | "invoke" | "message"}`
  | `addressBar:${"suggest" | "context" | "history" | "execute"}`
  | "chat:open"
  | "web:fetch"
  | "web:fetch.cookies";
export type Grant = "granted-once" | "granted-always" | "denied" | "not-granted";
export type Readiness = "readily" | "after-download" | "no";

export interface WebAgentError {
  /** Such as ERR_SCOPE_REQUIRED. */
  code: string;
  message: string;
}

export interface SessionOptions {
  model?: string;
  /** A provider's id or type. */
  provider?: string;
  temperature?: number;
  top_p?: number;
  systemPrompt?: string;
  initialPrompts?: { role: "system" | "user" | "assistant"; content: string }[];
}

export interface Session {
  readonly sessionId: string;
  prompt(text: string): Promise<string>;
  promptStreaming(
    text: string,
  ): AsyncIterable<{ type: "token" | "done" | "error"; token?: string; error?: WebAgentError }>;
  /** Has the same options, and none of the history. */
  clone(): Promise<Session>;
  destroy(): Promise<void>;
}

export interface ProviderInfo {
  id: string;
  type: string;
  name: string;
  available: boolean;
  baseUrl?: string;
  model?: string;
  models?: string[];
  isDefault: boolean;
  isTypeDefault: boolean;
}

export interface AI {
  canCreateTextSession(): Promise<Readiness>;
  createTextSession(options?: SessionOptions): Promise<Session>;
  languageModel: {
    capabilities(): Promise<{ available: Readiness; defaultTemperature?: number }>;
    /** Asks for model:prompt itself. topK is not passed on. */
    create(options?: SessionOptions & { topK?: number; signal?: AbortSignal }): Promise<Session>;
  };
  providers: {
    list(): Promise<ProviderInfo[]>;
    getActive(): Promise<{ provider: string | null; model: string | null }>;
    add(provider: { type: string; name: string; apiKey?: string; baseUrl?: string }): Promise<{ id: string }>;
    remove(id: string): Promise<void>;
    setDefault(id: string): Promise<void>;
    setTypeDefault(id: string): Promise<void>;
  };
  runtime: {
    readonly harbor: AI;
    readonly firefox: unknown;
    readonly chrome: unknown;
    getBest(): Promise<"firefox" | "chrome" | "harbor" | null>;
    getCapabilities(): Promise<{
      firefox: { available: boolean } | null;
      chrome: { available: boolean; supportsTools: boolean } | null;
      harbor: { available: boolean; bridgeConnected: boolean; providers: string[] };
    }>;
  };
}

export interface ToolInfo {
  /** serverId/toolName. */
  name: string;
  description?: string;
  inputSchema?: object;
  serverId?: string;
}

export interface PageTool {
  name: string;
  description?: string;
  inputSchema?: object;
  annotations?: { readOnlyHint?: boolean };
  handler?(args: never): unknown;
  /** WebMCP's name for handler. */
  execute?(args: never): unknown;
}

export interface ModelContext {
  addTool(tool: PageTool): void;
  removeTool(name: string): boolean;
  registerTool(tool: PageTool, options?: { signal?: AbortSignal }): void;
  unregisterTool(name: string): void;
  readonly tools: PageTool[];
}

export type RunEvent =
  | { type: "status"; message: string }
  | { type: "token"; token: string }
  | { type: "tool_call"; tool: string; args: unknown }
  | { type: "tool_result"; tool: string; result: string; error?: WebAgentError }
  | { type: "delegation"; toAgent: string; task: string }
  | { type: "final"; output: string; citations?: { source: "tool"; ref: string; excerpt: string }[] }
  | { type: "error"; error: WebAgentError };

export interface RunOptions {
  task: string;
  tools?: string[];
  provider?: string;
  useAllTools?: boolean;
  requireCitations?: boolean;
  /** Default: 5. */
  maxToolCalls?: number;
  signal?: AbortSignal;
}

export interface BoundingBox {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface ElementInfo {
  tagName: string;
  id?: string;
  className?: string;
  textContent?: string;
  attributes: Record<string, string>;
  isVisible: boolean;
  isEnabled: boolean;
  boundingBox?: BoundingBox;
}

export interface AccessibilityNode {
  role: string;
  name: string;
  value?: string;
  children: AccessibilityNode[];
}

export interface VisionElement {
  selector: string;
  role: string;
  name: string;
  boundingBox: BoundingBox;
  /** The number that is drawn on it. */
  annotationId: number;
}

export interface ScreenshotOptions {
  fullPage?: boolean;
  selector?: string;
  format?: "png" | "jpeg";
  quality?: number;
}

export interface ActiveTab {
  readability(): Promise<{ url: string; title: string; text: string }>;
  getElement(selector: string): Promise<ElementInfo | null>;
  querySelector(selector: string): Promise<ElementInfo | null>;
  querySelectorAll(selector: string): Promise<ElementInfo[]>;
  boundingBox(selector: string): Promise<BoundingBox | null>;
  waitForSelector(selector: string, options?: { timeout?: number; visible?: boolean }): Promise<ElementInfo>;
  waitForNavigation(options?: { timeout?: number }): Promise<void>;
  getAccessibilityTree(): Promise<AccessibilityNode>;
  click(
    selector: string,
    options?: { button?: "left" | "right" | "middle"; clickCount?: number; delay?: number },
  ): Promise<void>;
  fill(selector: string, value: string): Promise<void>;
  select(selector: string, value: string): Promise<void>;
  check(selector: string, checked?: boolean): Promise<void>;
  scrollIntoView(selector: string): Promise<void>;
  scroll(to: { x?: number; y?: number; selector?: string; behavior?: "auto" | "smooth" }): Promise<void>;
  /** Base64. */
  screenshot(options?: ScreenshotOptions): Promise<string>;
  captureForVision(options?: ScreenshotOptions): Promise<{ screenshot: string; elements: VisionElement[] }>;
}

export interface TabInfo {
  id: number;
  url: string;
  title: string;
  active: boolean;
  windowId: number;
  status: "loading" | "complete";
}

export interface WindowInfo {
  id: number;
  focused: boolean;
  state: string;
  width: number;
  height: number;
  tabs: TabInfo[];
}

export interface BookmarkItem {
  id: string;
  parentId?: string;
  title: string;
  url?: string;
}

export interface Browser {
  activeTab: ActiveTab;
  navigate(url: string): Promise<void>;
  goBack(): Promise<void>;
  goForward(): Promise<void>;
  reload(): Promise<void>;
  tabs: {
    /** url and title can have * in them. */
    list(query?: Partial<TabInfo>): Promise<TabInfo[]>;
    get(id: number): Promise<TabInfo>;
    create(options?: { url?: string; active?: boolean; index?: number }): Promise<TabInfo>;
    update(
      id: number | TabInfo,
      options: { url?: string; active?: boolean; pinned?: boolean; muted?: boolean },
    ): Promise<TabInfo>;
    close(id: number | TabInfo): Promise<void>;
    activate(id: number | TabInfo): Promise<void>;
    click(id: number | TabInfo, selector: string): Promise<void>;
  };
  windows: {
    create(options?: { url?: string; focused?: boolean; width?: number; height?: number }): Promise<WindowInfo>;
    list(): Promise<WindowInfo[]>;
    close(id: number): Promise<void>;
  };
  history: {
    search(
      text: string,
      options?: { maxResults?: number; startTime?: number; endTime?: number },
    ): Promise<{ id: string; url: string; title: string; lastVisitTime: number; visitCount: number }[]>;
    getVisits(url: string): Promise<{ id: string; visitTime: number; transition: string }[]>;
  };
  bookmarks: {
    search(text: string): Promise<BookmarkItem[]>;
    get(id: string): Promise<BookmarkItem>;
    create(info: { url: string; title?: string; parentId?: string }): Promise<BookmarkItem>;
  };
  downloads: {
    search(query?: {
      id?: number;
      query?: string[];
      limit?: number;
    }): Promise<{ id: number; url: string; filename: string; bytesReceived: number; state: string }[]>;
    download(options: { url: string; filename?: string }): Promise<number>;
  };
}

export interface AgentConfig {
  id: string;
  name?: string;
  description?: string;
  provider?: string;
  model?: string;
  systemPrompt?: string;
  /** server/tool, server/* or page/name. agent.invoke lets it delegate. */
  tools?: string[];
  mcpServers?: string[];
  capabilities?: string[];
  maxConcurrentTasks?: number;
  tokenLimit?: number;
}

export interface AgentDescriptor extends AgentConfig {
  status: "idle" | "busy";
  currentTasks: number;
  registeredAt: number;
  lastActiveAt: number;
}

export interface AgentMessage {
  type: string;
  payload?: unknown;
  replyTo?: string;
}

export interface Trigger {
  type: "prefix" | "keyword" | "regex" | "always";
  value: string;
  hint?: string;
}

export type Action =
  | { type: "navigate"; url: string }
  | { type: "search"; query: string; engine?: string }
  | { type: "copy"; text: string; notify?: boolean }
  | { type: "execute"; tool: string; args?: unknown }
  /** It is shown as text, whatever its format. */
  | { type: "show"; content: string; format?: "text" | "markdown" | "html" }
  | { type: "agent"; task: string; tools?: string[] };

export interface Suggestion {
  id: string;
  type: "url" | "search" | "tool" | "action" | "answer";
  title: string;
  provider?: string;
  description?: string;
  url?: string;
  searchQuery?: string;
  tool?: { name: string; args?: unknown };
  action?: Action;
  answer?: { text: string; source?: string; copyable?: boolean };
  /** From 0 to 1. */
  confidence?: number;
}

export interface QueryContext {
  query: string;
  trigger: Trigger;
  isTyping: boolean;
  timeSinceLastKeystroke: number;
  currentTab?: { url: string; title: string; domain: string };
  recentHistory?: { url: string; title: string; visitCount: number; lastVisit: number }[];
}

type Eventually<T> = T | Promise<T>;

export interface AddressBarProvider {
  id: string;
  name: string;
  description?: string;
  triggers: Trigger[];
  onQuery(context: QueryContext): Eventually<Suggestion[]>;
  onSelect?(suggestion: Suggestion): Eventually<Action | null | undefined>;
}

export interface ToolShortcut {
  trigger: string;
  tool: string;
  description: string;
  examples?: string[];
  argParser?(query: string): unknown;
  useLLMParser?: boolean;
  llmParserPrompt?: string;
}

export interface SiteProvider {
  origin: string;
  name: string;
  description?: string;
  patterns: string[];
  icon?: string;
  /** Takes a POST of {query}. */
  endpoint?: string;
  onQuery?(query: string): Eventually<Suggestion[]>;
}

export interface AddressBar {
  canProvide(): Promise<Readiness>;
  registerProvider(provider: AddressBarProvider): Promise<{ providerId: string }>;
  registerToolShortcuts(options: {
    shortcuts: ToolShortcut[];
    resultHandler?: "inline" | "popup" | "navigate" | "clipboard";
  }): Promise<{ registered: string[] }>;
  registerSiteProvider(provider: SiteProvider): Promise<{ providerId: string }>;
  discover(): Promise<SiteProvider[]>;
  listProviders(): Promise<
    { id: string; name: string; description: string; triggers: Trigger[]; isDefault: boolean; origin: string }[]
  >;
  unregisterProvider(id: string): Promise<void>;
  setDefaultProvider(id: string): Promise<void>;
  getDefaultProvider(): Promise<string | null>;
}

export interface Permissions {
  scopes: Partial<Record<Scope, Grant>>;
  allowedTools: string[];
}

export interface DeclaredServer {
  url: string;
  title: string;
  description?: string;
  tools?: string[];
  transport?: string;
}

export type AutomationStep =
  | { action: "navigate"; url: string }
  | { action: "fill"; selector: string; value: string }
  | { action: "click"; selector: string };

export interface Agent {
  requestPermissions(request: {
    scopes: Scope[];
    reason?: string;
    tools?: string[];
  }): Promise<Permissions & { granted: boolean }>;
  permissions: { list(): Promise<Permissions & { origin: string }> };
  capabilities(): Promise<{
    version: string;
    llm: { available: boolean };
    permissions: Permissions["scopes"];
    features: Record<string, boolean>;
  }>;
  tools: {
    list(): Promise<ToolInfo[]>;
    /** A page's own tool gives what it returns, and a server's gives MCP's {content}. */
    call(call: { tool: string; args?: unknown }): Promise<unknown>;
  };
  run(options: RunOptions): AsyncIterable<RunEvent>;
  browser: Browser;
  web: {
    fetch(
      url: string | URL,
      options?: RequestInit & { followRedirects?: boolean; timeout?: number; userAgent?: string },
    ): Promise<Response>;
  };
  requestAutomation(request: {
    name: string;
    reason?: string;
    steps: AutomationStep[];
  }): Promise<{ success: boolean; results: { action: string; success: boolean; error?: WebAgentError }[] }>;
  agents: {
    register(config: AgentConfig): Promise<{ agentId: string }>;
    unregister(id: string): Promise<void>;
    list(): Promise<AgentDescriptor[]>;
    get(id: string): Promise<AgentDescriptor | null>;
    invoke(
      id: string,
      task: { task: string; context?: unknown; parentTaskId?: string; priority?: "low" | "normal" | "high" },
    ): AsyncIterable<RunEvent>;
    send(id: string, message: AgentMessage): Promise<void>;
    onMessage(listener: (fromId: string, message: AgentMessage) => void): void;
  };
  mcp: {
    discover(): Promise<DeclaredServer[]>;
    register(
      server: Omit<DeclaredServer, "title"> & { name?: string },
    ): Promise<{ success: boolean; serverId?: string; error?: WebAgentError }>;
    unregister(serverId: string): Promise<{ success: boolean }>;
  };
  chat: {
    canOpen(): Promise<Readiness>;
    open(options?: {
      initialMessage?: string;
      systemPrompt?: string;
      tools?: string[];
      sessionId?: string;
      style?: { theme?: "light" | "dark" | "auto"; accentColor?: string; position?: "right" | "left" | "center" };
    }): Promise<{ success: boolean; chatId?: string; error?: WebAgentError }>;
    close(chatId?: string): Promise<{ success: boolean }>;
  };
  addressBar: AddressBar;
  commandBar: AddressBar;
}

declare global {
  interface Window {
    /** They are there before the page's first script, unless the person has not turned the API on for the site. */
    ai?: AI;
    agent?: Agent;
  }
  interface Navigator {
    modelContext?: ModelContext;
  }
  interface Document {
    modelContext?: ModelContext;
  }
}
