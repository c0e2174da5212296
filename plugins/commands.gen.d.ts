// Code generated from api by `go generate ./...`. DO NOT EDIT.

export interface Commands {
  /** List the latest calls of every key, refused ones too. */
  "activity.list": { params: ActivityListParams; result: ActivityListResult };
  /** Register an agent that another machine serves over A2A. */
  "agent.connect": { params: AgentConnectParams; result: Agent };
  /** Read a run's transcript, or follow it. */
  "agent.events": { params: AgentEventsParams; result: AgentEventsResult };
  /** Give an agent as the JSON that agent.import and agent.register take. */
  "agent.export": { params: AgentParams; result: AgentConfig };
  /** Delete the transcripts of a run's conversation. */
  "agent.forget": { params: RunParams; result: Done };
  /** Register the agent in a file. */
  "agent.import": { params: AgentImportParams; result: AgentRegisterResult };
  /** Give a registered agent a task, and return its answer. It knows only what task and context say. */
  "agent.invoke": { params: AgentInvokeParams; result: Run };
  /** List the registered agents. */
  "agent.list": { params: None; result: AgentListResult };
  /** Add an agent with its own prompt, model, tools and limits, or replace one of the key's own. */
  "agent.register": { params: AgentRegisterParams; result: AgentRegisterResult };
  /** Have Tabwire's own agent do a whole task, and return its answer. */
  "agent.run": { params: AgentRunParams; result: Run };
  /** List the key's runs. With the admin scope, every key's. */
  "agent.runs": { params: AgentRunsParams; result: AgentRunsResult };
  /** Leave an agent a message, which it reads at its next step for this key. */
  "agent.send": { params: AgentMessage; result: Done };
  /** Stop a run, and those that it has delegated. */
  "agent.stop": { params: RunParams; result: Run };
  /** Remove one of the key's own agents, and stop its runs. */
  "agent.unregister": { params: AgentParams; result: Done };
  /** List the requests that wait for the person. */
  "approval.list": { params: None; result: ApprovalListResult };
  /** Answer a request: once, for its session and site, always for its key and site, or deny. */
  "approval.resolve": { params: Answer; result: Done };
  /** Do a known job in one call, stopping at the first failure. No refs are needed: {"command":"click","params":{"name":"Delete","within":"Ada"}}. */
  "batch": { params: BatchParams; result: BatchResult };
  /** Add a bookmark. */
  "bookmark.create": { params: BookmarkCreateParams; result: Bookmark };
  /** Describe a bookmark or a bookmark folder. */
  "bookmark.get": { params: BookmarkGetParams; result: Bookmark };
  /** Search the bookmarks. */
  "bookmark.search": { params: SearchParams; result: BookmarksResult };
  /** List the connected browsers. */
  "browser.list": { params: None; result: BrowserListResult };
  /** Choose the session's browser: by name, any free one with the labels, or one with logins of its own (profile, temporary). */
  "browser.use": { params: BrowserUseParams; result: Browser };
  /** Turn a checkbox, radio button or switch on or off. */
  "check": { params: CheckParams; result: ActionResult };
  /** Click an element, or the position x,y. */
  "click": { params: ClickParams; result: ActionResult };
  /** Paste what this session last wrote, into an element or the focused one. */
  "clipboard.paste": { params: ClipboardPasteParams; result: ActionResult };
  /** Put text, HTML or an image on the clipboard of the browser's machine. */
  "clipboard.write": { params: ClipboardWriteParams; result: ClipboardWriteResult };
  /** Read console messages and uncaught errors. */
  "console.read": { params: ConsoleReadParams; result: ConsoleReadResult };
  /** Read the cookies that a URL is sent. */
  "cookie.get": { params: CookieGetParams; result: CookiesResult };
  /** Delete the cookies of that name that a URL is sent. */
  "cookie.remove": { params: CookieRemoveParams; result: CookiesResult };
  /** Set a cookie. An expiry in the past deletes it. */
  "cookie.set": { params: CookieSetParams; result: CookiesResult };
  /** Answer an alert, confirm, prompt or leave-page dialog. */
  "dialog.handle": { params: DialogHandleParams; result: ActionResult };
  /** List downloads, newest first. */
  "download.search": { params: SearchParams; result: DownloadsResult };
  /** Download a URL with the browser's cookies, and wait for the file. */
  "download.start": { params: DownloadStartParams; result: Download };
  /** Drag an element onto another, or to a position, via points on the way. */
  "drag": { params: DragParams; result: ActionResult };
  /** Make this tab a device (iPhone 15, Pixel 8), dark, offline or slow, until reset. Says what overflows. */
  "emulate": { params: EmulateParams; result: EmulateResult };
  /** Run JavaScript in the page, or an element's frame, and return its value. Promises are awaited. */
  "evaluate": { params: EvaluateParams; result: EvaluateResult };
  /** Read a file that the key could upload, or list a folder. */
  "file.read": { params: FileReadParams; result: FileReadResult };
  /** Give files or a folder to a file input, its button or a drop zone. */
  "file.set": { params: FileSetParams; result: ActionResult };
  /** Get refs from anywhere on the page by plain words, such as "delete button in Ada's row". */
  "find": { params: FindParams; result: FindResult };
  /** List the machines on the same NATS. */
  "fleet.nodes": { params: None; result: FleetNodesResult };
  /** Set fields of any kind at once: text, select, checkbox (true/false), radio, date, slider. */
  "form.fill": { params: FormFillParams; result: FormFillResult };
  /** Record the actions in a tab as an animated GIF. */
  "gif": { params: GIFParams; result: GIFResult };
  /** List what is approved in advance. */
  "grant.list": { params: None; result: GrantsResult };
  /** Take grants back, and list them. */
  "grant.revoke": { params: GrantRevokeParams; result: GrantsResult };
  /** Approve kinds of action on a site in advance. */
  "grant.set": { params: GrantSetParams; result: GrantsResult };
  /** Search the browsing history, newest first. */
  "history.search": { params: SearchParams; result: HistorySearchResult };
  /** List the visits to a URL. */
  "history.visits": { params: HistoryVisitsParams; result: HistoryVisitsResult };
  /** Move the pointer over an element. */
  "hover": { params: HoverParams; result: ActionResult };
  /** Give an element's box, computed styles, the rules that set them, and what overflows it or the page. */
  "inspect": { params: InspectParams; result: Inspection };
  /** Ask a model, without tools. */
  "model.prompt": { params: ModelPromptParams; result: ModelPromptResult };
  /** Run a program that the owner has allowed, on the browser's machine, without a shell. */
  "native.exec": { params: NativeExecParams; result: NativeExecResult };
  /** Open a URL, or go back, forward or reload. Returns a short snapshot. */
  "navigate": { params: NavigateParams; result: NavigateResult };
  /** Give the tab's requests as HAR 1.2, with credentials masked. */
  "network.har": { params: NetworkHARParams; result: HAR };
  /** List the tab's requests; with id, one request's headers and bodies. */
  "network.read": { params: NetworkReadParams; result: NetworkReadResult };
  /** Mock, delay or abort this tab's requests whose URL matches a pattern with *. */
  "network.route": { params: NetworkRouteParams; result: RoutesResult };
  /** End the routes with that pattern, or all. */
  "network.unroute": { params: NetworkUnrouteParams; result: RoutesResult };
  /** Print the page to a PDF. */
  "page.pdf": { params: PagePDFParams; result: Media };
  /** Read a whole table, grid or list. next names the next-page control, to read all pages. */
  "page.table": { params: PageTableParams; result: TableResult };
  /** Read the page's visible text, without refs. */
  "page.text": { params: PageTextParams; result: TextResult };
  /** List all that is allowed: the grants of agents and pages, also passing ones, keys and watched sites. */
  "permission.list": { params: None; result: PermissionListResult };
  /** Take back one entry of permission.list, at once. */
  "permission.revoke": { params: PermissionParams; result: Done };
  /** Press a key or a chord, such as Enter or Control+a. */
  "press": { params: PressParams; result: ActionResult };
  /** List the profiles that you can use. */
  "profile.list": { params: None; result: ProfileListResult };
  /** Open a profile with a window, to sign in by hand. A new name makes a profile. */
  "profile.open": { params: ProfileOpenParams; result: Profile };
  /** Close a profile's browser, and delete it with its logins. */
  "profile.remove": { params: NameParams; result: Done };
  /** Say which keys may use a profile. */
  "profile.share": { params: ProfileShareParams; result: Profile };
  /** List the providers of models, and ask each for its models. */
  "provider.list": { params: None; result: ProviderListResult };
  /** Remove a provider that provider.set has added, and its key. */
  "provider.remove": { params: ProviderRemoveParams; result: Done };
  /** Add a provider, or change one. */
  "provider.set": { params: ProviderSetParams; result: Provider };
  /** List the elements that match a CSS selector. */
  "query": { params: QueryParams; result: QueryResult };
  /** Read the visible text of the first element that matches a CSS selector. */
  "query.text": { params: QueryTextParams; result: TextResult };
  /** Give a routine as JSON, to edit or to import elsewhere. */
  "routine.export": { params: NameParams; result: RoutineFile };
  /** Store a routine that is written as JSON. It replaces your own of that name. */
  "routine.import": { params: RoutineImportParams; result: Routine };
  /** List the routines, with their inputs. */
  "routine.list": { params: None; result: RoutineListResult };
  /** Delete a routine. */
  "routine.remove": { params: NameParams; result: Done };
  /** Replay a saved routine, or go on from a step. */
  "routine.run": { params: RoutineRunParams; result: RoutineRunResult };
  /** Save the session's last actions (steps: how many). Each input's example text becomes a variable. */
  "routine.save": { params: RoutineSaveParams; result: Routine };
  /** Capture the viewport, an element or the full page. annotate draws refs on it. */
  "screenshot": { params: ScreenshotParams; result: ScreenshotResult };
  /** mark remembers how the tab looks. compare says where it looks different now. */
  "screenshot.compare": { params: CompareParams; result: Comparison };
  /** Bring an element into view, or scroll it or the page by dx,dy or to x,y. */
  "scroll": { params: ScrollParams; result: ScrollResult };
  /** List the names and sites of the secrets that you can type. */
  "secret.list": { params: None; result: SecretListResult };
  /** Delete a secret. */
  "secret.remove": { params: NameParams; result: Done };
  /** Store a password, or a seed for one-time codes, for some sites. The CLI asks for the value, or reads standard input. */
  "secret.set": { params: SecretSetParams; result: Secret };
  /** Choose an option of a select, list box or combo box. */
  "select": { params: SelectParams; result: TypeResult };
  /** Give up the session's leases. Close the tabs it opened, except those that were shown or typed in. */
  "session.end": { params: None; result: SessionEndResult };
  /** Read the page, or one element's part of it, as a tree with refs to act on. */
  "snapshot": { params: SnapshotParams; result: TextResult };
  /** Delete an item of the page's storage, or without a key all of that area. */
  "storage.clear": { params: StorageParams; result: StorageResult };
  /** Read the page's local or session storage, or its IndexedDB. */
  "storage.get": { params: StorageParams; result: StorageResult };
  /** Set an item of the page's storage. */
  "storage.set": { params: StorageSetParams; result: StorageResult };
  /** Show a tab to the person. */
  "tab.activate": { params: TabParams; result: Tab };
  /** Close a tab. */
  "tab.close": { params: TabParams; result: Done };
  /** Open a tab, in the background unless active, and make it current. */
  "tab.create": { params: TabCreateParams; result: TabCreateResult };
  /** Describe a tab. Naming it makes it the session's current tab. */
  "tab.get": { params: TabParams; result: Tab };
  /** List the open tabs. */
  "tab.list": { params: None; result: TabListResult };
  /** Give up the session's lease on a tab, and leave the tab open. */
  "tab.release": { params: TabParams; result: Done };
  /** Load a URL in a tab, or pin, mute or show it. */
  "tab.update": { params: TabUpdateParams; result: Tab };
  /** Select a piece of a field's, an editor's or the page's text, or put the caret beside it. */
  "text.select": { params: TextSelectParams; result: TextSelectResult };
  /** Call a tool of one of those servers. */
  "tool.call": { params: ToolCallParams; result: ToolCallResult };
  /** List the MCP servers of mcp.json, and their tools. */
  "tool.list": { params: None; result: ToolListResult };
  /** Sign in to a remote MCP server with OAuth. The CLI prints the address to open, and waits for up to 5 minutes. */
  "tool.login": { params: ToolLoginParams; result: ToolLoginResult };
  /** Delete the OAuth tokens of an MCP server. */
  "tool.logout": { params: ToolServerParams; result: Done };
  /** Record a performance trace. stop gives LCP, CLS, INP, long tasks with their functions, and the file. */
  "trace": { params: TraceParams; result: TraceResult };
  /** Show the cookies and headers by which a watched site knows the person. */
  "traffic.credentials": { params: TrafficCredentialsParams; result: Credentials };
  /** List the endpoints that a watched site's pages have called. Name a path to see its shapes. */
  "traffic.endpoints": { params: TrafficEndpointsParams; result: TrafficEndpointsResult };
  /** Read a watched site's latest requests and other events. */
  "traffic.events": { params: TrafficEventsParams; result: TrafficEventsResult };
  /** List the watched sites, with their accounts and tabs. */
  "traffic.list": { params: None; result: TrafficListResult };
  /** Open a watched site's tab, unless it has one. */
  "traffic.open": { params: TrafficOpenParams; result: SiteTab };
  /** Describe a watched site's endpoints in OpenAPI 3.1. */
  "traffic.openapi": { params: Account; result: OpenAPIDocument };
  /** Call a watched site's API from its tab, which adds the login and the site's own headers. */
  "traffic.request": { params: TrafficRequestParams; result: TrafficRequestResult };
  /** Read a watched site's streamed replies. */
  "traffic.streams": { params: TrafficStreamsParams; result: TrafficStreamsResult };
  /** Stop recording a site, and delete its credentials, streams and events. */
  "traffic.unwatch": { params: TrafficUnwatchParams; result: Done };
  /** Record a site's requests in this browser, or change how. */
  "traffic.watch": { params: TrafficWatchParams; result: WatchedSite };
  /** Type into an element, else the focused one. clear replaces its text, replace a piece of it; submit presses Enter. secret names a stored password. */
  "type": { params: TypeParams; result: TypeResult };
  /** Ask the person to log in or solve a challenge in the tab, and wait for them. */
  "user.handoff": { params: UserHandoffParams; result: NavigateResult };
  /** Lay the tab out at a given size, without resizing the window. 0 by 0 undoes it. */
  "viewport.set": { params: ViewportSetParams; result: Viewport };
  /** Wait for a selector, text or URL, or pause for ms. Actions already wait for their own effects. */
  "wait": { params: WaitParams; result: WaitResult };
  /** Show or switch the features of window.agent. grant.set gives a site its scopes. */
  "web.settings": { params: WebSettingsParams; result: WebSettingsResult };
  /** Call a tool of the page's. */
  "webmcp.call": { params: WebMCPCallParams; result: ToolCallResult };
  /** List the tools that the page offers to agents. */
  "webmcp.list": { params: TabParams; result: ToolListResult };
  /** Close a window and its tabs. */
  "window.close": { params: WindowParams; result: Done };
  /** Open a window and make its tab current. */
  "window.create": { params: WindowCreateParams; result: Window };
  /** Bring a window to the front. */
  "window.focus": { params: WindowParams; result: Window };
  /** List the windows and their tabs. */
  "window.list": { params: None; result: WindowListResult };
}

export interface Account {
  /** An origin, or a preset: claude, chatgpt or gemini. */
  site: string;
  /** A Firefox container, as traffic.list names it. */
  account?: string;
}

export interface AccountState {
  account: string;
  tabs: number[];
  /** Unix milliseconds. */
  lastCredentialAt?: number;
  endpointCount: number;
}

export interface ActionResult {
  success: boolean;
  /** unconfirmed: the page got the input, but its effect could not be seen. The notes say what to check. */
  outcome?: "done" | "unconfirmed";
  /** Whether the page got real input events, not scripted ones. */
  trusted: boolean;
  tabId: number;
  /** Snapshot lines that were added (+), removed (-) or changed (~). */
  changes?: string;
  navigation?: Navigation;
  /** A short snapshot of a newly loaded page. */
  snapshot?: string;
  /** Frames of the page that have loaded another. */
  frames?: Navigation[];
  /** Alerts and toasts that the page has shown, and that are not elsewhere in the reply. */
  messages?: string[];
  newTabs?: Tab[];
  /** Blocks the tab until dialog.handle answers it. */
  dialog?: Dialog;
  downloads?: Download[];
  consoleErrors?: string[];
  failedRequests?: string[];
  /** What the tab emulates, and its routes. */
  inForce?: string;
  /** Such as requests that are still running. */
  notes?: string[];
}

export interface Activity {
  time: string;
  id: string;
  key: string;
  session: string;
  command: string;
  /** An origin. */
  site: string;
  /** ok, an error code, or started for a call whose end is not known. */
  outcome: string;
  /** Milliseconds. */
  duration: number;
  /** Such as what the person approved. */
  note?: string;
}

export interface ActivityListParams {
  /** A key's name. */
  key?: string;
  /** A session's name. */
  ofSession?: string;
  /** A command, or a family such as tab. */
  command?: string;
  /** A part of the origin. */
  site?: string;
  /** ok, an error code, or failed for any error. */
  outcome?: string;
  /** An age such as 2h or 7d, a date, or a time in RFC 3339. */
  since?: string;
  /** The newest so many. Default: 100. */
  limit?: number;
  /** From the last reply: go on with older calls. */
  cursor?: string;
  /** Give the calls as text. The CSV header comes with the oldest part. */
  format?: "jsonl" | "csv";
}

export interface ActivityListResult {
  /** Oldest first. */
  calls: Activity[];
  text?: string;
  /** Present when there are older calls. */
  cursor?: string;
}

export interface Agent {
  /** By which it is invoked. */
  id: string;
  /** What people see. Default: the id. */
  name?: string;
  /** By which other agents choose it. */
  description?: string;
  /** A provider's name or type. Default: the default one. */
  provider?: string;
  /** Default: the provider's. */
  model?: string;
  /** Its standing instructions. */
  systemPrompt?: string;
  /** Commands, server/tool, server/* or browser/*. agent.invoke lets it delegate. Default: all that the built-in agent has. */
  tools?: string[];
  /** Servers of mcp.json, all of whose tools it has. With these, tools has no default; with none, its default is browser/*. */
  mcpServers?: string[];
  /** Words that describe it. */
  capabilities?: string[];
  /** Default: 4. */
  maxConcurrentTasks?: number;
  /** At most these, besides agents. */
  scopes?: string[];
  /** At most these. */
  sites?: string[];
  /** For all its runs together. */
  tokenLimit?: number;
  /** idle or busy. */
  status: string;
  currentTasks: number;
  /** A key's name. */
  registeredBy: string;
  registeredAt: string;
  lastActiveAt: string;
  usage: Usage;
  persist?: boolean;
  /** Of one on another machine. */
  url?: string;
}

export interface AgentConfig {
  /** By which it is invoked. */
  id: string;
  /** What people see. Default: the id. */
  name?: string;
  /** By which other agents choose it. */
  description?: string;
  /** A provider's name or type. Default: the default one. */
  provider?: string;
  /** Default: the provider's. */
  model?: string;
  /** Its standing instructions. */
  systemPrompt?: string;
  /** Commands, server/tool, server/* or browser/*. agent.invoke lets it delegate. Default: all that the built-in agent has. */
  tools?: string[];
  /** Servers of mcp.json, all of whose tools it has. With these, tools has no default; with none, its default is browser/*. */
  mcpServers?: string[];
  /** Words that describe it. */
  capabilities?: string[];
  /** Default: 4. */
  maxConcurrentTasks?: number;
  /** At most these, besides agents. */
  scopes?: string[];
  /** At most these. */
  sites?: string[];
  /** For all its runs together. */
  tokenLimit?: number;
}

export interface AgentConnectParams {
  /** Where its agent card is found. */
  url: string;
  /** Default: from its name. */
  id?: string;
  /** Its bearer key, which goes to the key store. On the command line, - reads it from standard input. */
  apiKey?: string;
}

export interface AgentEventsParams {
  /** From agent.run or agent.runs. */
  runId: string;
  /** The seq of the last event that was read. */
  after?: number;
  /** Milliseconds to wait for one more. */
  wait?: number;
}

export interface AgentEventsResult {
  run: Run;
  events: RunEvent[];
}

export interface AgentImportParams {
  /** On the daemon's machine. Needs the files scope. */
  path: string;
  /** Keep it when the daemon stops. Needs the admin scope. */
  persist?: boolean;
}

export interface AgentInvokeParams {
  /** The agent's, from agent.list. */
  id: string;
  /** What to do, in plain words. */
  task: string;
  /** What else the agent should know. */
  context?: string;
  /** Its place among the runs that wait for their turn. */
  priority?: "low" | "normal" | "high";
  /** Replies of the model. Default: 50. */
  maxSteps?: number;
  /** The run stops after so many calls of tools. */
  maxToolCalls?: number;
  /** Read and written in all steps, delegated ones too. Default: 2000000. */
  maxTokens?: number;
  /** Milliseconds, without waits for the person. Default: 900000. */
  timeout?: number;
  /** Return at once, and go on. Follow it with agent.events. */
  detach?: boolean;
  /** A run that this one is a part of, for the record. */
  parentTaskId?: string;
}

export interface AgentListResult {
  agents: Agent[];
}

export interface AgentMessage {
  /** The agent that it is for. */
  id: string;
  /** A word for the kind of message. */
  type?: string;
  /** The message. */
  payload: string;
  /** What it answers, in the sender's own terms. */
  replyTo?: string;
}

export interface AgentParams {
  /** The agent's, from agent.list. */
  id: string;
}

export interface AgentRegisterParams {
  /** By which it is invoked. */
  id: string;
  /** What people see. Default: the id. */
  name?: string;
  /** By which other agents choose it. */
  description?: string;
  /** A provider's name or type. Default: the default one. */
  provider?: string;
  /** Default: the provider's. */
  model?: string;
  /** Its standing instructions. */
  systemPrompt?: string;
  /** Commands, server/tool, server/* or browser/*. agent.invoke lets it delegate. Default: all that the built-in agent has. */
  tools?: string[];
  /** Servers of mcp.json, all of whose tools it has. With these, tools has no default; with none, its default is browser/*. */
  mcpServers?: string[];
  /** Words that describe it. */
  capabilities?: string[];
  /** Default: 4. */
  maxConcurrentTasks?: number;
  /** At most these, besides agents. */
  scopes?: string[];
  /** At most these. */
  sites?: string[];
  /** For all its runs together. */
  tokenLimit?: number;
  /** Keep it when the daemon stops. Needs the admin scope. */
  persist?: boolean;
}

export interface AgentRegisterResult {
  agentId: string;
}

export interface AgentRunParams {
  /** What to do, in plain words. */
  task: string;
  /** What else the agent should know. */
  context?: string;
  /** Its place among the runs that wait for their turn. */
  priority?: "low" | "normal" | "high";
  /** Replies of the model. Default: 50. */
  maxSteps?: number;
  /** The run stops after so many calls of tools. */
  maxToolCalls?: number;
  /** Read and written in all steps, delegated ones too. Default: 2000000. */
  maxTokens?: number;
  /** Milliseconds, without waits for the person. Default: 900000. */
  timeout?: number;
  /** Return at once, and go on. Follow it with agent.events. */
  detach?: boolean;
  /** A registered agent, in place of the built-in one. */
  agent?: string;
  /** A provider's name or type. */
  provider?: string;
  /** Default: the provider's. */
  model?: string;
  /** Added to the agent's own. */
  systemPrompt?: string;
  /** Only these: commands, server/tool, server/* or browser/*. */
  tools?: string[];
  /** The tab to begin in. */
  tabId?: number;
  /** Keep it to the tabs that its conversation has opened. */
  ownTabs?: boolean;
  /** The runId of an earlier task, whose conversation and tab this one takes up. */
  continue?: string;
}

export interface AgentRunsParams {
  /** Only the runs of this conversation. */
  conversation?: string;
  /** The newest so many. Default: 50. */
  limit?: number;
}

export interface AgentRunsResult {
  /** Oldest first. */
  runs: Run[];
}

export interface Answer {
  /** The request's, from approval.list. */
  id: string;
  /** session holds until the session ends, and for an hour at most. For a handoff, once says that the person has finished. */
  decision: "once" | "session" | "always" | "deny";
  /** Those of the request's choices that are allowed. Default: all. */
  choices?: string[];
}

export interface Approval {
  id: string;
  /** submit, pay, download, evaluate, cookies, clipboard, native, tool, share or handoff; or page, for what a web page asks. */
  kind: string;
  /** The name of the key that asks. */
  key: string;
  session?: string;
  browser?: string;
  tabId?: number;
  origin: string;
  /** Its kind in words, such as: pay or buy. */
  wants?: string;
  /** What will happen. It quotes the page or the agent. */
  action: string;
  /** Such as the form's fields, or the script. */
  details?: string[];
  /** A page's own words. */
  reason?: string;
  /** The tools that a page may be given. */
  choices?: string[];
  /** always counts as once. */
  onlyOnce?: boolean;
  created: string;
  expires: string;
  /** The owner lets this key pass on its own user's answer. */
  mayAnswer?: boolean;
}

export interface ApprovalListResult {
  approvals: Approval[];
}

export interface BatchParams {
  /** The commands to run in order, each with its params. */
  steps: Step[];
}

export interface BatchResult {
  steps: StepResult[];
}

export interface Bookmark {
  id: string;
  parentId?: string;
  title: string;
  url?: string;
}

export interface BookmarkCreateParams {
  /** The address to keep. */
  url: string;
  /** The bookmark's name. */
  title?: string;
  /** The folder to put it in. */
  parentId?: string;
}

export interface BookmarkGetParams {
  /** From bookmark.search. */
  id: string;
}

export interface BookmarksResult {
  bookmarks: Bookmark[];
}

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Browser {
  name: string;
  /** Such as Chromium 156. */
  product: string;
  /** Tabwire started it, with a profile of its own. */
  managed: boolean;
  /** The calling session uses it. */
  current?: boolean;
  /** In a status: the person has paused all agents. */
  paused?: boolean;
  /** In a status: agents may use only the tabs that the person has shared. */
  sharedOnly?: boolean;
  /** Its machine, in a fleet. Its name then begins with that and a slash. */
  node?: string;
  labels?: string[];
  /** Another session is at work in it. */
  taken?: boolean;
}

export interface BrowserListResult {
  browsers: Browser[];
  unreachable?: NodeFailure[];
}

export interface BrowserUseParams {
  /** From browser.list. */
  name?: string;
  /** In place of a name. An empty list takes any browser. */
  labels?: string[];
  /** A managed browser with logins of its own, which are kept. A new name makes one. Needs the scope act. */
  profile?: string;
  /** A managed browser that is deleted with the session. Needs the scope act. */
  temporary?: boolean;
}

export interface CheckParams {
  /** A ref from a snapshot, such as e12. */
  ref?: string;
  /** CSS, matched through shadow roots and frames. The first visible match counts. */
  selector?: string;
  /** An ARIA role, with name. */
  role?: string;
  /** An accessible name or, without role, any visible text. */
  name?: string;
  /** Text of the row, card, dialog or section that holds the element. */
  within?: string;
  /** CSS pixels from the viewport's left edge, with y. */
  x?: number;
  /** CSS pixels from the viewport's top edge, with x. */
  y?: number;
  /** Default: true. */
  checked?: boolean;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface ChosenTable {
  selector?: string;
  rows?: string;
}

export interface ClickParams {
  /** A ref from a snapshot, such as e12. */
  ref?: string;
  /** CSS, matched through shadow roots and frames. The first visible match counts. */
  selector?: string;
  /** An ARIA role, with name. */
  role?: string;
  /** An accessible name or, without role, any visible text. */
  name?: string;
  /** Text of the row, card, dialog or section that holds the element. */
  within?: string;
  /** CSS pixels from the viewport's left edge, with y. */
  x?: number;
  /** CSS pixels from the viewport's top edge, with x. */
  y?: number;
  /** Default: left. */
  button?: "left" | "right" | "middle";
  /** 2 is a double click. */
  clickCount?: number;
  /** Of Alt, Control, Meta and Shift. */
  modifiers?: string[];
  /** Keep the button down for so many milliseconds. */
  holdMs?: number;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface ClipboardPasteParams {
  /** A ref from a snapshot, such as e12. */
  ref?: string;
  /** CSS, matched through shadow roots and frames. The first visible match counts. */
  selector?: string;
  /** An ARIA role, with name. */
  role?: string;
  /** An accessible name or, without role, any visible text. */
  name?: string;
  /** Text of the row, card, dialog or section that holds the element. */
  within?: string;
  /** CSS pixels from the viewport's left edge, with y. */
  x?: number;
  /** CSS pixels from the viewport's top edge, with x. */
  y?: number;
  /** Bring the tab to the front, and have the system press the paste keys. */
  native?: boolean;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface ClipboardWriteParams {
  /** Plain text. */
  text?: string;
  /** Markup, which pastes with its formatting. */
  html?: string;
  /** PNG, JPEG or GIF. Browsers paste only PNG, so the others are converted. */
  imageBase64?: string;
}

export interface ClipboardWriteResult {
  success: boolean;
  /** False if the system's clipboard could not be written. clipboard.paste still works, but not with native. */
  system: boolean;
  notes?: string[];
}

export interface CompareParams {
  /** mark first, and compare later. */
  action: "mark" | "compare";
  /** For mark. */
  fullPage?: boolean;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface Comparison {
  marked?: boolean;
  /** Of the pixels that differ. */
  percent: number;
  /** The largest 20, from the top. */
  regions: Box[];
  notes?: string[];
}

export interface ConsoleMessage {
  level: "debug" | "info" | "warning" | "error";
  text: string;
  /** url:line:column. */
  source?: string;
  /** Unix milliseconds. */
  time: number;
}

export interface ConsoleReadParams {
  /** This level and graver ones. */
  level?: "debug" | "info" | "warning" | "error";
  /** A regular expression or plain text; letter case is ignored. */
  pattern?: string;
  /** Empty the log after reading it. */
  clear?: boolean;
  /** The newest so many. Default: 100. */
  limit?: number;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface ConsoleReadResult {
  messages: ConsoleMessage[];
  /** When capture began, as RFC 3339. */
  since: string;
  /** Older entries past the limit or the buffer's size. */
  omitted?: number;
}

export interface Cookie {
  name: string;
  value: string;
  /** When setting: the URL that the cookie is for. */
  url?: string;
  domain?: string;
  path?: string;
  secure?: boolean;
  httpOnly?: boolean;
  sameSite?: "lax" | "strict" | "none";
  /** Unix seconds. Without it the cookie ends with the browser. */
  expirationDate?: number;
}

export interface CookieGetParams {
  /** Default: the tab's. */
  url?: string;
  /** Only the cookies of this name. */
  name?: string;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface CookieRemoveParams {
  /** The cookie's name. */
  name: string;
  /** Default: the tab's. */
  url?: string;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface CookieSetParams {
  /** Its name and value, and any of its attributes. */
  cookie: Cookie;
  /** Default: the cookie's URL, else its domain, else the tab's URL. */
  url?: string;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface CookiesResult {
  cookies: Cookie[];
}

export interface Credentials {
  headers: Record<string, string>;
  /** When they last changed, in Unix milliseconds. */
  ts: number;
}

export interface Dialog {
  type: "alert" | "confirm" | "prompt" | "beforeunload";
  message: string;
  default?: string;
}

export interface DialogHandleParams {
  /** true presses OK, and false Cancel. */
  accept: boolean;
  /** The answer to a prompt. Default: the prompt's own. */
  text?: string;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface Done {
  success: boolean;
}

export interface Download {
  id: number;
  url: string;
  /** On the browser's machine. */
  path: string;
  /** Bytes so far. */
  size: number;
  state: "in_progress" | "complete" | "interrupted";
  error?: string;
}

export interface DownloadStartParams {
  /** The address of the file. Or else name a link or an image of the page. */
  url?: string;
  /** A ref from a snapshot, such as e12. */
  ref?: string;
  /** CSS, matched through shadow roots and frames. The first visible match counts. */
  selector?: string;
  /** An ARIA role, with name. */
  role?: string;
  /** An accessible name or, without role, any visible text. */
  name?: string;
  /** Text of the row, card, dialog or section that holds the element. */
  within?: string;
  /** CSS pixels from the viewport's left edge, with y. */
  x?: number;
  /** CSS pixels from the viewport's top edge, with x. */
  y?: number;
  /** The tab of that link or image. */
  tabId?: number;
  /** Relative to the browser's download folder. */
  filename?: string;
  /** Milliseconds to wait before replying in_progress. Default: 30000. */
  timeout?: number;
}

export interface DownloadsResult {
  downloads: Download[];
}

export interface DragParams {
  /** A ref from a snapshot, such as e12. */
  ref?: string;
  /** CSS, matched through shadow roots and frames. The first visible match counts. */
  selector?: string;
  /** An ARIA role, with name. */
  role?: string;
  /** An accessible name or, without role, any visible text. */
  name?: string;
  /** Text of the row, card, dialog or section that holds the element. */
  within?: string;
  /** CSS pixels from the viewport's left edge, with y. */
  x?: number;
  /** CSS pixels from the viewport's top edge, with x. */
  y?: number;
  /** The element to drop on, by its ref. */
  toRef?: string;
  /** The element to drop on, by CSS. */
  toSelector?: string;
  /** The element to drop on, by its name or text. */
  toName?: string;
  /** Text of the row, card or section that holds the element to drop on. */
  toWithin?: string;
  /** Where to drop, in CSS pixels from the viewport's left edge. */
  toX?: number;
  /** Where to drop, in CSS pixels from the viewport's top edge. */
  toY?: number;
  /** Positions to pass on the way. */
  via?: Point[];
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface Effects {
  /** Snapshot lines that were added (+), removed (-) or changed (~). */
  changes?: string;
  navigation?: Navigation;
  /** A short snapshot of a newly loaded page. */
  snapshot?: string;
  /** Frames of the page that have loaded another. */
  frames?: Navigation[];
  /** Alerts and toasts that the page has shown, and that are not elsewhere in the reply. */
  messages?: string[];
  newTabs?: Tab[];
  /** Blocks the tab until dialog.handle answers it. */
  dialog?: Dialog;
  downloads?: Download[];
  consoleErrors?: string[];
  failedRequests?: string[];
  /** What the tab emulates, and its routes. */
  inForce?: string;
  /** Such as requests that are still running. */
  notes?: string[];
}

export interface Element {
  ref: string;
  tag: string;
  /** Visible text, cut at 500 characters. */
  text: string;
  visible: boolean;
  attrs: Record<string, string>;
}

export interface EmulateParams {
  /** Such as iPhone 15, iPhone SE, Pixel 8, Galaxy S24 or iPad. */
  device?: string;
  /** Of the viewport, in CSS pixels. */
  width?: number;
  /** Of the viewport, in CSS pixels. */
  height?: number;
  /** What prefers-color-scheme matches. */
  colorScheme?: "light" | "dark";
  /** Whether prefers-reduced-motion matches. */
  reducedMotion?: boolean;
  /** Such as de-DE. */
  locale?: string;
  /** Such as Asia/Tokyo. */
  timezone?: string;
  /** For geolocation, with longitude. */
  latitude?: number;
  /** For geolocation, with latitude. */
  longitude?: number;
  /** Slows or cuts the tab's connection. */
  network?: "online" | "offline" | "slow-3g" | "fast-3g" | "4g";
  /** How many times slower. */
  cpu?: number;
  /** First end all that is in force. */
  reset?: boolean;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface EmulateResult {
  /** Such as iPhone 15, iPhone SE, Pixel 8, Galaxy S24 or iPad. */
  device?: string;
  /** Of the viewport, in CSS pixels. */
  width?: number;
  /** Of the viewport, in CSS pixels. */
  height?: number;
  /** What prefers-color-scheme matches. */
  colorScheme?: "light" | "dark";
  /** Whether prefers-reduced-motion matches. */
  reducedMotion?: boolean;
  /** Such as de-DE. */
  locale?: string;
  /** Such as Asia/Tokyo. */
  timezone?: string;
  /** For geolocation, with longitude. */
  latitude?: number;
  /** For geolocation, with latitude. */
  longitude?: number;
  /** Slows or cuts the tab's connection. */
  network?: "online" | "offline" | "slow-3g" | "fast-3g" | "4g";
  /** How many times slower. */
  cpu?: number;
  /** After a change of size: what is wider than the page. */
  overflow?: Overflow[];
}

export interface Endpoint {
  method: string;
  /** With {id} in place of ids. */
  path: string;
  origin: string;
  /** fetch, xhr, eventsource, websocket, worker or agent. */
  via: string[];
  calls: number;
  /** The names of its parameters. */
  query?: string[];
  /** The names of the site's own request headers. */
  headers?: string[];
  /** By media type. */
  request?: Record<string, unknown>;
  /** By status and media type, such as 200 application/json. */
  responses?: Record<string, unknown>;
  /** The data of a stream, by event name. */
  events?: Record<string, unknown>;
}

export interface Error {
  code: string;
  message: string;
  /** What to do next. */
  hint?: string;
  /** For an action, or a batch's last step. not_done: the page got no input, so a retry is safe. unconfirmed: it did or may have, so look first. */
  outcome?: "not_done" | "unconfirmed";
  /** Seconds until a rate-limited call may be sent again. */
  retryAfter?: number;
  /** What was done before the failure. */
  result?: Partial;
  /** The request that a pending call waits for. */
  approval?: Approval;
}

export interface EvaluateParams {
  /** Statements work too: the last one gives the value. */
  expression: string;
  /** A ref from a snapshot, such as e12. */
  ref?: string;
  /** CSS, matched through shadow roots and frames. The first visible match counts. */
  selector?: string;
  /** An ARIA role, with name. */
  role?: string;
  /** An accessible name or, without role, any visible text. */
  name?: string;
  /** Text of the row, card, dialog or section that holds the element. */
  within?: string;
  /** CSS pixels from the viewport's left edge, with y. */
  x?: number;
  /** CSS pixels from the viewport's top edge, with x. */
  y?: number;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface EvaluateResult {
  /** null for undefined. At most 4 MB as JSON. */
  value: unknown;
}

export interface Event {
  /** call, approval_requested, approval_closed, tab_navigated, tab_closed, browser_connected, browser_lost, node_lost, node_connected, agent_event or events_lost. */
  type: string;
  time: string;
  /** The other machine that it comes from. */
  node?: string;
  browser?: string;
  tabId?: number;
  url?: string;
  call?: Activity;
  approval?: Approval;
  /** Empty for a request that expired or was replaced. */
  decision?: string;
  run?: RunEvent;
  /** How many events this reader was too slow for. */
  lost?: number;
}

export interface Field {
  ref?: string;
  selector?: string;
  label?: string;
  /** Text of the row, card, dialog or section that holds the field. */
  within?: string;
  /** Text, an option's label or value, or true or false. A JSON array chooses several options. */
  value?: string;
  /** The name of a stored secret, in place of value. */
  secret?: string;
}

export interface FieldOutcome {
  /** The ref, selector or label that was given. */
  field: string;
  ok: boolean;
  /** What the field holds afterwards; (filled) for a secret. */
  value: string;
  code?: string;
  error?: string;
}

export interface File {
  /** For a file of a folder, its path from that folder's name on, with slashes. */
  name: string;
  /** Base64. */
  data: string;
  /** Default: by the name's extension. */
  mimeType?: string;
}

export interface FileReadParams {
  /** On the daemon's machine. */
  path: string;
  /** Give its bytes, in place of its text. */
  base64?: boolean;
}

export interface FileReadResult {
  /** Absolute, with links resolved. */
  path: string;
  /** Found from its content; inode/directory for a folder. */
  type: string;
  text?: string;
  /** Base64. */
  data?: string;
  /** A folder's files, in the order of their names, without hidden ones. */
  names?: string[];
}

export interface FileSetParams {
  /** A ref from a snapshot, such as e12. */
  ref?: string;
  /** CSS, matched through shadow roots and frames. The first visible match counts. */
  selector?: string;
  /** An ARIA role, with name. */
  role?: string;
  /** An accessible name or, without role, any visible text. */
  name?: string;
  /** Text of the row, card, dialog or section that holds the element. */
  within?: string;
  /** CSS pixels from the viewport's left edge, with y. */
  x?: number;
  /** CSS pixels from the viewport's top edge, with x. */
  y?: number;
  /** Files, or a folder, on the caller's machine. Needs the files scope. */
  paths?: string[];
  /** Files by their content, in place of paths. */
  files?: File[];
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface FindParams {
  /** What to look for, in plain words. */
  query: string;
  /** Default: 8. */
  limit?: number;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface FindResult {
  /** One snapshot line a match, best first, with its context. */
  text: string;
  matches: Match[];
}

export interface FleetNodesResult {
  nodes: Node[];
}

export interface FleetStatus {
  node: string;
  connected: boolean;
  /** Why it is not connected, and what to do. */
  problem?: string;
}

export interface FormFillParams {
  /** Such as [{"label": "Email", "value": "a@example.com"}, {"ref": "e4", "value": true}]. */
  fields: Field[];
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface FormFillResult {
  fields: FieldOutcome[];
  success: boolean;
  /** unconfirmed: the page got the input, but its effect could not be seen. The notes say what to check. */
  outcome?: "done" | "unconfirmed";
  /** Whether the page got real input events, not scripted ones. */
  trusted: boolean;
  tabId: number;
  /** Snapshot lines that were added (+), removed (-) or changed (~). */
  changes?: string;
  navigation?: Navigation;
  /** A short snapshot of a newly loaded page. */
  snapshot?: string;
  /** Frames of the page that have loaded another. */
  frames?: Navigation[];
  /** Alerts and toasts that the page has shown, and that are not elsewhere in the reply. */
  messages?: string[];
  newTabs?: Tab[];
  /** Blocks the tab until dialog.handle answers it. */
  dialog?: Dialog;
  downloads?: Download[];
  consoleErrors?: string[];
  failedRequests?: string[];
  /** What the tab emulates, and its routes. */
  inForce?: string;
  /** Such as requests that are still running. */
  notes?: string[];
}

export interface GIFParams {
  /** stop gives the recording. */
  action: "start" | "stop";
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface GIFResult {
  /** Base64. */
  data?: string;
  mimeType?: string;
  recording: boolean;
  frames: number;
  /** Frames that could not be taken, or were past the limit of 200. */
  dropped?: number;
}

export interface Grant {
  /** A key's name, or * for every key. */
  key: string;
  origin: string;
  scopes: string[];
  created: string;
}

export interface GrantRevokeParams {
  /** As grant.list shows it. */
  origin: string;
  /** Default: all that were granted. */
  scopes?: string[];
  /** Default: whichever keys have such a grant. */
  key?: string;
}

export interface GrantSetParams {
  /** A site, such as example.com or https://shop.example.com, or * for all. */
  origin: string;
  /** Of submit, pay, download, evaluate, cookies, clipboard, native and tool; all stands for these. answer lets the key's MCP client ask its user. For the site's own pages: api, their scopes such as model:prompt, tool=NAME and fetch=HOST. */
  scopes: string[];
  /** A key's name; local is the agent on this machine. Default: every key. */
  key?: string;
}

export interface GrantsResult {
  grants: Grant[];
}

export interface HAR {
  log: object;
}

export interface HistoryItem {
  url: string;
  title: string;
  /** RFC 3339. */
  lastVisit: string;
  visitCount: number;
}

export interface HistorySearchResult {
  items: HistoryItem[];
}

export interface HistoryVisitsParams {
  /** The whole address. */
  url: string;
}

export interface HistoryVisitsResult {
  visits: Visit[];
}

export interface HoverParams {
  /** A ref from a snapshot, such as e12. */
  ref?: string;
  /** CSS, matched through shadow roots and frames. The first visible match counts. */
  selector?: string;
  /** An ARIA role, with name. */
  role?: string;
  /** An accessible name or, without role, any visible text. */
  name?: string;
  /** Text of the row, card, dialog or section that holds the element. */
  within?: string;
  /** CSS pixels from the viewport's left edge, with y. */
  x?: number;
  /** CSS pixels from the viewport's top edge, with x. */
  y?: number;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface InputValue {
  name: string;
  value?: string;
  /** The name of a secret, in place of value. */
  secret?: string;
}

export interface InspectParams {
  /** A ref from a snapshot, such as e12. */
  ref?: string;
  /** CSS, matched through shadow roots and frames. The first visible match counts. */
  selector?: string;
  /** An ARIA role, with name. */
  role?: string;
  /** An accessible name or, without role, any visible text. */
  name?: string;
  /** Text of the row, card, dialog or section that holds the element. */
  within?: string;
  /** CSS pixels from the viewport's left edge, with y. */
  x?: number;
  /** CSS pixels from the viewport's top edge, with x. */
  y?: number;
  /** CSS properties. Default: those that rules set on the element. */
  properties?: string[];
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface Inspection {
  element: string;
  box: Box;
  styles: Record<string, string>;
  rules: StyleRule[];
  overflow: Overflow[];
  notes?: string[];
}

export interface Match {
  ref: string;
  role: string;
  name: string;
  context?: string;
}

export interface Media {
  /** Base64. */
  data?: string;
  mimeType?: string;
}

export interface ModelPromptParams {
  /** The prompt. */
  text: string;
  /** Instructions that come before it. */
  systemPrompt?: string;
  /** What came before, oldest first. */
  history?: Turn[];
  /** A provider's name or type. Default: the default one. */
  provider?: string;
  /** Default: the provider's. */
  model?: string;
  /** Higher gives more varied replies. */
  temperature?: number;
  /** Samples only from the likeliest tokens, up to this share. */
  topP?: number;
  /** Like the two before it, it is left out for a model that refuses it. */
  topK?: number;
}

export interface ModelPromptResult {
  text: string;
  /** The reply has reached the model's limit. */
  cutOff?: boolean;
  usage: Usage;
}

export interface NameParams {
  /** As the list shows it. */
  name: string;
}

export interface NativeExecParams {
  /** As it stands in allow under [native] in config.toml. */
  command: string;
  /** The program's arguments, one by one. */
  args?: string[];
  /** Its standard input. */
  stdin?: string;
  /** Milliseconds. Default: 10000. */
  timeout?: number;
}

export interface NativeExecResult {
  stdout: string;
  stderr: string;
  exitCode: number;
  /** Each stream is cut at 1 MiB. */
  truncated?: boolean;
}

export interface NavigateParams {
  /** A URL, or back, forward or reload. Without a scheme it is https, or http for local hosts. */
  url: string;
  /** Default: load, which gives up 2 s after DOMContentLoaded. */
  waitUntil?: "load" | "domcontentloaded" | "commit" | "networkidle";
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface NavigateResult {
  tabId: number;
  url: string;
  title: string;
  /** The HTTP status, where there is one. */
  status?: number;
  /** Snapshot lines that were added (+), removed (-) or changed (~). */
  changes?: string;
  navigation?: Navigation;
  /** A short snapshot of a newly loaded page. */
  snapshot?: string;
  /** Frames of the page that have loaded another. */
  frames?: Navigation[];
  /** Alerts and toasts that the page has shown, and that are not elsewhere in the reply. */
  messages?: string[];
  newTabs?: Tab[];
  /** Blocks the tab until dialog.handle answers it. */
  dialog?: Dialog;
  downloads?: Download[];
  consoleErrors?: string[];
  failedRequests?: string[];
  /** What the tab emulates, and its routes. */
  inForce?: string;
  /** Such as requests that are still running. */
  notes?: string[];
}

export interface Navigation {
  url: string;
  title: string;
  /** The HTTP status, where there is one. */
  status?: number;
}

export interface NetworkHARParams {
  /** As for network.read, or with *. */
  pattern?: string;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface NetworkReadParams {
  /** A regular expression or plain text, matched against method, status and URL. */
  pattern?: string;
  /** One request from the list. */
  id?: number;
  /** The newest so many. Default: 100. */
  limit?: number;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface NetworkReadResult {
  requests: NetworkRequest[];
  /** When capture began, as RFC 3339. */
  since: string;
  /** Older entries past the limit or the buffer's size. */
  omitted?: number;
}

export interface NetworkRequest {
  id: number;
  method: string;
  url: string;
  type: string;
  status?: number;
  error?: string;
  /** Milliseconds. */
  duration?: number;
  requestHeaders?: Record<string, string>;
  requestBody?: string;
  responseHeaders?: Record<string, string>;
  responseBody?: string;
  /** Why the response body is cut or missing. */
  bodyNote?: string;
  /** Unix milliseconds. */
  started?: number;
  timing?: Timing;
  /** Bytes received. */
  size?: number;
  /** A WebSocket's last 50. */
  frames?: SocketFrame[];
}

export interface NetworkRouteParams {
  /** For the whole URL; * stands for anything. One that begins with / is for the path, on any host. */
  pattern: string;
  /** Default: any. */
  method?: string;
  /** Default: 200, if there is a body or a header. */
  status?: number;
  /** Of the mocked response. */
  headers?: Record<string, string>;
  /** Of the mocked response. */
  body?: string;
  /** Milliseconds. */
  delay?: number;
  /** Fail the request, as a lost connection does. */
  abort?: boolean;
  /** Default: until it is ended. */
  times?: number;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface NetworkUnrouteParams {
  /** As it was given to network.route. */
  pattern?: string;
  /** Only the route for this method. */
  method?: string;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface Node {
  name: string;
  version: string;
  isSelf?: boolean;
  /** This node has a key for it, without which it gives nothing. */
  hasKey: boolean;
}

export interface NodeFailure {
  node: string;
  code: string;
  message: string;
}

export interface None {
}

export interface OpenAPIDocument {
  openapi: string;
  info: Record<string, unknown>;
  servers: unknown[];
  paths: Record<string, unknown>;
  components?: Record<string, unknown>;
}

export interface Overflow {
  element: string;
  side: "right" | "bottom";
  /** CSS pixels. */
  by: number;
  /** Those that size it. */
  rules?: StyleRule[];
}

export interface PagePDFParams {
  /** Turn the paper sideways. */
  landscape?: boolean;
  /** Default: letter. */
  paper?: "letter" | "a4";
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface PageTableParams {
  /** The table, a part of it, or what holds it. */
  ref?: string;
  /** In place of ref. */
  selector?: string;
  /** With name. */
  role?: string;
  /** In place of ref: its caption, its heading, or a text in it. */
  name?: string;
  /** Text of the card, dialog or section that holds it. */
  within?: string;
  /** In place of a target: a CSS selector for the items of a list, such as #list > .item. */
  rows?: string;
  /** Default: csv. */
  format?: "csv" | "json" | "markdown";
  /** The name of the control that shows the next page, or more rows. It is clicked, so this needs the scope act. */
  next?: string;
  /** Default: 1000. */
  maxRows?: number;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface PageTextParams {
  /** article is the main content, as Markdown. */
  format?: "text" | "markdown" | "article";
  /** Default: 6000. */
  maxTokens?: number;
  /** From the last reply: read on from there. */
  cursor?: string;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface Partial {
  /** Snapshot lines that were added (+), removed (-) or changed (~). */
  changes?: string;
  navigation?: Navigation;
  /** A short snapshot of a newly loaded page. */
  snapshot?: string;
  /** Frames of the page that have loaded another. */
  frames?: Navigation[];
  /** Alerts and toasts that the page has shown, and that are not elsewhere in the reply. */
  messages?: string[];
  newTabs?: Tab[];
  /** Blocks the tab until dialog.handle answers it. */
  dialog?: Dialog;
  downloads?: Download[];
  consoleErrors?: string[];
  failedRequests?: string[];
  /** What the tab emulates, and its routes. */
  inForce?: string;
  /** Such as requests that are still running. */
  notes?: string[];
  fields?: FieldOutcome[];
  steps?: StepResult[];
}

export interface Permission {
  id: string;
  /** A setting is changed in config.toml, and cannot be revoked. */
  kind: "agent" | "page" | "key" | "watch" | "setting";
  /** A key's name, or * for every key. */
  key?: string;
  /** The only one that it holds for. */
  session?: string;
  browser?: string;
  /** The only one that it holds in. */
  tabId?: number;
  site?: string;
  scope?: string;
  /** What it allows, in the words of the question. */
  text: string;
  /** The person has said no to a page, which cannot ask again until this is revoked. */
  isDenial?: boolean;
  expires?: string;
}

export interface PermissionListResult {
  permissions: Permission[];
}

export interface PermissionParams {
  /** From permission.list. */
  id: string;
}

export interface Point {
  x: number;
  y: number;
}

export interface PressParams {
  /** Such as Enter, Escape, ArrowDown or Control+a. */
  key: string;
  /** Of Alt, Control, Meta and Shift. */
  modifiers?: string[];
  /** Focus this element first. */
  ref?: string;
  /** In place of ref. */
  selector?: string;
  /** With name. */
  role?: string;
  /** In place of ref. */
  name?: string;
  /** Text of the row, card, dialog or section that holds the element. */
  within?: string;
  /** Press it so many times. */
  repeat?: number;
  /** Keep the key down for so many milliseconds. */
  holdMs?: number;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface Profile {
  name: string;
  running: boolean;
  temporary?: boolean;
  /** Who may use it, besides the owner. Only an admin is told. */
  keys?: string[];
}

export interface ProfileListResult {
  profiles: Profile[];
}

export interface ProfileOpenParams {
  /** The profile's name. */
  name: string;
  /** The page to show. */
  url?: string;
}

export interface ProfileShareParams {
  /** The profile's name. */
  name: string;
  /** All who may use it, besides the owner: names of keys, local, and "side panel". */
  keys: string[];
}

export interface Provider {
  name: string;
  type: string;
  baseUrl: string;
  /** The one that is used unless another is named. */
  model?: string;
  /** In tokens, if it has been set. */
  context?: number;
  /** config, stored, environment, or found: a running Ollama, or the variable of a gemini or an openrouter. */
  source: string;
  hasKey: boolean;
  isDefault: boolean;
  /** It is the one that its type stands for. */
  isTypeDefault: boolean;
  models?: string[];
  /** Why it did not list its models. */
  error?: string;
}

export interface ProviderListResult {
  providers: Provider[];
}

export interface ProviderRemoveParams {
  /** From provider.list. */
  name: string;
}

export interface ProviderSetParams {
  /** What you call it. */
  name: string;
  /** Default: its name. */
  type?: "anthropic" | "openai" | "gemini" | "openrouter" | "glm" | "ollama" | "llamafile" | "llamacpp";
  /** At first, or with default, the usual one of its type. Another origin drops the stored key. */
  baseUrl?: string;
  /** The one to use unless a call names another. */
  model?: string;
  /** The size of the model's context, in tokens, which an Ollama is set to. 0 is the default: what the server says, and 16384 for Ollama. */
  context?: number;
  /** Goes to the key store. On the command line, - reads it from standard input. */
  apiKey?: string;
  /** Use it unless another is named. */
  default?: boolean;
  /** Use it where only its type is named. */
  typeDefault?: boolean;
}

export interface QueryParams {
  /** CSS, matched through shadow roots and frames. */
  selector: string;
  /** The attributes to return. Default: all. */
  attrs?: string[];
  /** Default: 100. */
  limit?: number;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface QueryResult {
  elements: Element[];
  /** All matches, also those past the limit. */
  total: number;
}

export interface QueryTextParams {
  /** CSS, matched through shadow roots and frames. */
  selector: string;
  /** html has only what a person can read, without styles or scripts. */
  format?: "text" | "markdown" | "html";
  /** Default: 6000. */
  maxTokens?: number;
  /** From the last reply: read on from there. */
  cursor?: string;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface Response {
  id: string;
  ok: boolean;
  result?: unknown;
  error?: Error;
  /** Milliseconds. */
  duration: number;
  /** For whoever reads the result: a first visit, or page text that reads like instructions. */
  warnings?: string[];
  /** For a read: what has happened in its tab since the last reply. */
  meanwhile?: Effects;
  /** The call was about a site in trusted_sites. */
  trustedSite?: boolean;
}

export interface Route {
  /** For the whole URL; * stands for anything. One that begins with / is for the path, on any host. */
  pattern: string;
  /** Default: any. */
  method?: string;
  /** Default: 200, if there is a body or a header. */
  status?: number;
  /** Of the mocked response. */
  headers?: Record<string, string>;
  /** Of the mocked response. */
  body?: string;
  /** Milliseconds. */
  delay?: number;
  /** Fail the request, as a lost connection does. */
  abort?: boolean;
  /** Default: until it is ended. */
  times?: number;
}

export interface RoutesResult {
  routes: Route[];
}

export interface Routine {
  name: string;
  description?: string;
  /** The page of the first step. It is opened, unless the session is there or has itself gone to that site. */
  startsAt?: string;
  inputs?: RoutineInput[];
  steps: RoutineStep[];
  /** A run has no right that this key lacked. */
  savedBy: string;
  /** It has taken the place of an earlier one. */
  replaced?: boolean;
}

export interface RoutineFile {
  name: string;
  description?: string;
  /** The page of the first step. It is opened, unless the session is there or has itself gone to that site. */
  startsAt?: string;
  inputs?: RoutineInput[];
  steps: RoutineStep[];
}

export interface RoutineImportParams {
  /** What routine.export gives. On the command line, - reads it from standard input. */
  routine?: object;
  /** Store it under this name. */
  name?: string;
  /** As in an export. */
  description?: string;
  /** As in an export. */
  startsAt?: string;
  /** As in an export. */
  inputs?: unknown;
  /** As in an export. */
  steps?: unknown;
}

export interface RoutineInput {
  name: string;
  example?: string;
  /** It is for a secret field, so no example is kept. */
  password?: boolean;
}

export interface RoutineListResult {
  routines: RoutineSummary[];
}

export interface RoutineRunParams {
  /** From routine.list. */
  name: string;
  /** Such as who=Ada. */
  inputs?: InputValue[];
  /** The step to go on from, on the page as it is. */
  from?: number;
  /** Milliseconds for each step that has no timeout of its own. */
  timeout?: number;
}

export interface RoutineRunResult {
  steps: StepResult[];
}

export interface RoutineSaveParams {
  /** By which it is run. */
  name: string;
  /** What it does, for routine.list. */
  description?: string;
  /** How many of the session's last successful actions. Reads do not count. Default: all since its last save. */
  steps?: number;
  /** Such as who=Ada. Wherever the steps have the example as whole words, a run has its own value. */
  inputs?: RoutineInput[];
  /** Make an input of each text that was typed, named after its field. */
  typedAsInputs?: boolean;
  /** Take the actions of another of your sessions, such as an agent's conversation. */
  ofSession?: string;
}

export interface RoutineStep {
  command: string;
  /** In a text, {{name}} is an input's value, and {{{{ is two braces. */
  params?: object;
  /** Tabs are numbered as the steps first use them. Default: that of the step before. */
  tab?: number;
  /** A CSS selector that the named element matches. */
  nameAt?: string;
  /** A CSS selector for what holds the text of within, or "column " and that column's heading. */
  withinAt?: string;
  /** It must lead to another page. A form that is refused comes back at its own address. */
  leaves?: boolean;
  /** Leave it out if its element is not there. */
  optional?: boolean;
  /** Go on although its effect cannot be seen. */
  unconfirmed?: boolean;
}

export interface RoutineSummary {
  name: string;
  description?: string;
  inputs?: RoutineInput[];
  /** Each in words. */
  steps: string[];
  savedBy: string;
}

export interface Run {
  runId: string;
  /** queued, running, done, failed or stopped. */
  status: string;
  /** The agent's answer, which says whether it has succeeded. */
  output: string;
  error?: Error;
  /** Its first 200 characters. */
  task: string;
  /** The runId of the conversation's first task. It is also the run's session. */
  conversation: string;
  parentTaskId?: string;
  agent?: string;
  key: string;
  provider?: string;
  model?: string;
  /** As its task has named them. */
  tools?: string[];
  /** It was kept to the tabs that it opens. */
  ownTabs?: boolean;
  steps: number;
  usage: Usage;
  started: string;
}

export interface RunEvent {
  /** task, status, token, retry (the tokens of this step are void), tool_call, tool_result, approval, delegation, final or error. */
  type: string;
  runId: string;
  seq: number;
  task?: string;
  message?: string;
  /** The tool call in words for the person. Its approval and its result name the elements that it has found. */
  step?: string;
  token?: string;
  tool?: string;
  args?: unknown;
  /** The first 4,000 characters of what the model was told. */
  result?: string;
  tabId?: number;
  approval?: Approval;
  toAgent?: string;
  toRunId?: string;
  output?: string;
  error?: Error;
}

export interface RunParams {
  /** From agent.run or agent.runs. */
  runId: string;
}

export interface ScreenshotParams {
  /** A ref from a snapshot, such as e12. */
  ref?: string;
  /** CSS, matched through shadow roots and frames. The first visible match counts. */
  selector?: string;
  /** An ARIA role, with name. */
  role?: string;
  /** An accessible name or, without role, any visible text. */
  name?: string;
  /** Text of the row, card, dialog or section that holds the element. */
  within?: string;
  /** CSS pixels from the viewport's left edge, with y. */
  x?: number;
  /** CSS pixels from the viewport's top edge, with x. */
  y?: number;
  /** All of the page, and not only the viewport. */
  fullPage?: boolean;
  /** Default: png, or jpeg on MCP. */
  format?: "png" | "jpeg";
  /** For JPEG. Default: 80. */
  quality?: number;
  /** Outline and label the elements that have refs. */
  annotate?: boolean;
  /** The most pixels on either side. Default: 16000, or 2000 on MCP. */
  maxSide?: number;
  /** Which part of a capture that is too tall for one image. */
  tile?: number;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface ScreenshotResult {
  /** Base64. */
  data?: string;
  mimeType?: string;
  width: number;
  height: number;
  /** Image pixels for each CSS pixel. To click, divide by it and add x and y. */
  scale: number;
  /** Where the image's left edge is, from the viewport's. */
  x: number;
  /** Where the image's top edge is, from the viewport's. */
  y: number;
  tile: number;
  tiles: number;
  /** What the image leaves out. */
  notes?: string[];
}

export interface ScrollParams {
  /** The element to bring into view or, with a distance or position, to scroll within. */
  ref?: string;
  /** In place of ref. */
  selector?: string;
  /** With name. */
  role?: string;
  /** In place of ref. */
  name?: string;
  /** Text of the row, card, dialog or section that holds the element. */
  within?: string;
  /** The position to scroll to. */
  x?: number;
  /** The position to scroll to. */
  y?: number;
  /** Pixels to the right. */
  dx?: number;
  /** Pixels down. */
  dy?: number;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface ScrollResult {
  x: number;
  y: number;
  maxX: number;
  maxY: number;
  success: boolean;
  /** unconfirmed: the page got the input, but its effect could not be seen. The notes say what to check. */
  outcome?: "done" | "unconfirmed";
  /** Whether the page got real input events, not scripted ones. */
  trusted: boolean;
  tabId: number;
  /** Snapshot lines that were added (+), removed (-) or changed (~). */
  changes?: string;
  navigation?: Navigation;
  /** A short snapshot of a newly loaded page. */
  snapshot?: string;
  /** Frames of the page that have loaded another. */
  frames?: Navigation[];
  /** Alerts and toasts that the page has shown, and that are not elsewhere in the reply. */
  messages?: string[];
  newTabs?: Tab[];
  /** Blocks the tab until dialog.handle answers it. */
  dialog?: Dialog;
  downloads?: Download[];
  consoleErrors?: string[];
  failedRequests?: string[];
  /** What the tab emulates, and its routes. */
  inForce?: string;
  /** Such as requests that are still running. */
  notes?: string[];
}

export interface SearchParams {
  /** Words to look for. */
  query?: string;
  /** Default: 50. */
  limit?: number;
}

export interface Secret {
  name: string;
  sites: string[];
  totp?: boolean;
  /** Only an admin is told. */
  keys?: string[];
}

export interface SecretListResult {
  secrets: Secret[];
}

export interface SecretSetParams {
  /** By which an agent has it typed. */
  name: string;
  /** One line, of at most 2,000 bytes. */
  value: string;
  /** Where it may be typed, such as shop.example.com. Without a scheme it is https, except on this machine. */
  sites: string[];
  /** Who may type it, besides the owner: names of keys, local, and "side panel". Default: those two. */
  keys?: string[];
  /** The value is a seed, in base32 or as an otpauth:// address, and the current code is typed. */
  totp?: boolean;
}

export interface SelectParams {
  /** A ref from a snapshot, such as e12. */
  ref?: string;
  /** CSS, matched through shadow roots and frames. The first visible match counts. */
  selector?: string;
  /** An ARIA role, with name. */
  role?: string;
  /** An accessible name or, without role, any visible text. */
  name?: string;
  /** Text of the row, card, dialog or section that holds the element. */
  within?: string;
  /** CSS pixels from the viewport's left edge, with y. */
  x?: number;
  /** CSS pixels from the viewport's top edge, with x. */
  y?: number;
  /** An option's label or value. A JSON array chooses several: in a native list only those, in a widget in addition to what it holds. */
  value: string;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface SessionEndResult {
  closed: number[];
  kept: number[];
}

export interface SiteTab {
  tabId: number;
  /** False if the tab was there already. */
  opened: boolean;
}

export interface SnapshotParams {
  /** A ref from a snapshot, such as e12. */
  ref?: string;
  /** CSS, matched through shadow roots and frames. The first visible match counts. */
  selector?: string;
  /** An ARIA role, with name. */
  role?: string;
  /** An accessible name or, without role, any visible text. */
  name?: string;
  /** Text of the row, card, dialog or section that holds the element. */
  within?: string;
  /** CSS pixels from the viewport's left edge, with y. */
  x?: number;
  /** CSS pixels from the viewport's top edge, with x. */
  y?: number;
  /** interactive keeps to the controls. */
  filter?: "all" | "interactive";
  /** Default: 6000. */
  maxTokens?: number;
  /** From the last reply: read on from there. */
  cursor?: string;
  /** Only what changed since this session's last snapshot of the tab. */
  diff?: boolean;
  /** Also what a person cannot see, marked hidden. */
  includeHidden?: boolean;
  /** Show where links lead. */
  urls?: boolean;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface SocketFrame {
  sent?: boolean;
  /** Unix milliseconds. */
  time: number;
  /** Its first 1,000 characters. */
  text: string;
}

export interface Status {
  /** Whether a browser answered just now. */
  connected: boolean;
  browsers: Browser[];
  /** Open tabs, in all browsers. */
  tabs: number;
  version: string;
  fleet?: FleetStatus;
  /** What is wrong with the database, which is checked at most once a minute. */
  problem?: Error;
}

export interface Step {
  command: string;
  params?: object;
}

export interface StepResult {
  /** Its number, from 1. */
  step?: number;
  /** It is an optional step of a routine, and its element was not there. */
  skipped?: boolean;
  command: string;
  ok: boolean;
  result?: unknown;
}

export interface StorageParams {
  /** Default: local. */
  area?: "local" | "session" | "indexeddb";
  /** For IndexedDB: database, database/store or database/store/key. */
  key?: string;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface StorageResult {
  /** Those of IndexedDB are JSON. */
  items: Record<string, string>;
  notes?: string[];
}

export interface StorageSetParams {
  /** Default: local. */
  area?: "local" | "session" | "indexeddb";
  /** For IndexedDB: database/store/key. */
  key: string;
  /** For IndexedDB, JSON. */
  value: string;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface Stream {
  id: string;
  /** When it began, in Unix milliseconds. */
  ts: number;
  method: string;
  url: string;
  status: number;
  conversationId?: string;
  /** How it ended: complete, abort, navigation, refresh, closed (its tab), error, unread (the rest is cut) or lost. Empty while it goes on. */
  reason?: string;
  /** Why a part is missing: binary, too large, malformed, unfinished or lost. */
  cut?: string;
  /** How many events it has, skipped ones too. */
  chunks: number;
  events: StreamEvent[];
}

export interface StreamEvent {
  /** Its name, else message. On a WebSocket, sent or received. */
  event: string;
  data: string;
}

export interface StyleRule {
  selector: string;
  declarations: string;
  source?: string;
  /** It is an ancestor's. */
  inherited?: boolean;
}

export interface Tab {
  id: number;
  url: string;
  title: string;
  active: boolean;
  windowId: number;
  /** Its place in the window, from 0. */
  index: number;
  status: "loading" | "complete" | "unloaded";
  pinned?: boolean;
  muted?: boolean;
  /** It is the calling session's current tab. */
  current?: boolean;
  /** The session that has leased it. */
  session?: string;
}

export interface TabCreateParams {
  /** Default: a blank page. */
  url?: string;
  /** Bring it to the front. */
  active?: boolean;
  /** The window to open it in, from window.list. */
  windowId?: number;
  /** Its place in the window. Default: the last. */
  index?: number;
  /** Milliseconds. Default: 30000. */
  timeout?: number;
}

export interface TabCreateResult {
  id: number;
  url: string;
  title: string;
  active: boolean;
  windowId: number;
  /** Its place in the window, from 0. */
  index: number;
  status: "loading" | "complete" | "unloaded";
  pinned?: boolean;
  muted?: boolean;
  /** It is the calling session's current tab. */
  current?: boolean;
  /** The session that has leased it. */
  session?: string;
  /** Snapshot lines that were added (+), removed (-) or changed (~). */
  changes?: string;
  navigation?: Navigation;
  /** A short snapshot of a newly loaded page. */
  snapshot?: string;
  /** Frames of the page that have loaded another. */
  frames?: Navigation[];
  /** Alerts and toasts that the page has shown, and that are not elsewhere in the reply. */
  messages?: string[];
  newTabs?: Tab[];
  /** Blocks the tab until dialog.handle answers it. */
  dialog?: Dialog;
  downloads?: Download[];
  consoleErrors?: string[];
  failedRequests?: string[];
  /** What the tab emulates, and its routes. */
  inForce?: string;
  /** Such as requests that are still running. */
  notes?: string[];
}

export interface TabListResult {
  tabs: Tab[];
}

export interface TabParams {
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface TabUpdateParams {
  /** An address to load. */
  url?: string;
  /** Bring it to the front. */
  active?: boolean;
  /** Pin or unpin it. */
  pinned?: boolean;
  /** Mute or unmute it. */
  muted?: boolean;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface TableResult {
  /** For json. */
  columns?: string[];
  /** For json. */
  rows?: string[][];
  /** For csv and markdown. */
  text?: string;
  rowCount: number;
  pages: number;
  /** If not, the notes say why. */
  complete: boolean;
  notes?: string[];
  tabId: number;
  /** Where the page had a choice: the parameter that names what was read. */
  chosen?: ChosenTable;
}

export interface TextResult {
  text: string;
  /** Present when there is more to read. */
  cursor?: string;
  tabId: number;
  url: string;
  title: string;
}

export interface TextSelectParams {
  /** A ref from a snapshot, such as e12. */
  ref?: string;
  /** CSS, matched through shadow roots and frames. The first visible match counts. */
  selector?: string;
  /** An ARIA role, with name. */
  role?: string;
  /** An accessible name or, without role, any visible text. */
  name?: string;
  /** Text of the row, card, dialog or section that holds the element. */
  within?: string;
  /** CSS pixels from the viewport's left edge, with y. */
  x?: number;
  /** CSS pixels from the viewport's top edge, with x. */
  y?: number;
  /** It must occur exactly once. */
  text: string;
  /** Put the caret there, and select nothing. */
  caret?: "before" | "after";
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface TextSelectResult {
  /** The selection, or the text around the caret, with its formatting. */
  selection: string;
  success: boolean;
  /** unconfirmed: the page got the input, but its effect could not be seen. The notes say what to check. */
  outcome?: "done" | "unconfirmed";
  /** Whether the page got real input events, not scripted ones. */
  trusted: boolean;
  tabId: number;
  /** Snapshot lines that were added (+), removed (-) or changed (~). */
  changes?: string;
  navigation?: Navigation;
  /** A short snapshot of a newly loaded page. */
  snapshot?: string;
  /** Frames of the page that have loaded another. */
  frames?: Navigation[];
  /** Alerts and toasts that the page has shown, and that are not elsewhere in the reply. */
  messages?: string[];
  newTabs?: Tab[];
  /** Blocks the tab until dialog.handle answers it. */
  dialog?: Dialog;
  downloads?: Download[];
  consoleErrors?: string[];
  failedRequests?: string[];
  /** What the tab emulates, and its routes. */
  inForce?: string;
  /** Such as requests that are still running. */
  notes?: string[];
}

export interface Timing {
  dns?: number;
  /** With TLS. */
  connect?: number;
  /** From sending to the response's headers. */
  wait: number;
}

export interface Tool {
  /** server/tool. */
  name: string;
  serverId: string;
  description?: string;
  inputSchema: object;
  /** Its server says that it changes nothing. */
  readOnly?: boolean;
}

export interface ToolCallParams {
  /** server/tool. */
  tool: string;
  /** The tool's arguments, as its schema has them. */
  args?: object;
  /** Milliseconds. Default: 60000. */
  timeout?: number;
}

export interface ToolCallResult {
  text: string;
  images?: Media[];
  structured?: unknown;
}

export interface ToolListResult {
  servers: ToolServer[];
  tools: Tool[];
}

export interface ToolLoginParams {
  /** Its name in mcp.json. */
  server: string;
  /** Begin nothing, and wait for the end of the sign-in that was begun. */
  wait?: boolean;
}

export interface ToolLoginResult {
  /** For the person to open, in a browser on the daemon's machine. */
  url?: string;
  signedIn?: boolean;
}

export interface ToolServer {
  id: string;
  /** stdio, http, sse or wasi. */
  transport: string;
  /** Why it has no tools. */
  error?: string;
  restarts?: number;
}

export interface ToolServerParams {
  /** Its name in mcp.json. */
  server: string;
}

export interface TraceParams {
  /** stop gives the findings and the file. */
  action: "start" | "stop";
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface TraceResult {
  summary: string;
  /** Base64. */
  data?: string;
  mimeType?: string;
}

export interface TrafficCredentialsParams {
  /** An origin, or a preset: claude, chatgpt or gemini. */
  site: string;
  /** A Firefox container, as traffic.list names it. */
  account?: string;
  /** Give the values, which are else masked. */
  reveal?: boolean;
  /** One of the site's apis, in place of the site itself. */
  origin?: string;
}

export interface TrafficEndpointsParams {
  /** An origin, or a preset: claude, chatgpt or gemini. */
  site: string;
  /** A Firefox container, as traffic.list names it. */
  account?: string;
  /** A part of the path. */
  path?: string;
}

export interface TrafficEndpointsResult {
  endpoints: Endpoint[];
}

export interface TrafficEvent {
  /** hello, status, endpoint_discovered, credential_snapshot, network_event or sse_event. */
  type: string;
  /** Unix milliseconds. */
  ts: number;
  /** The site's preset, or else its origin. */
  platform: string;
  site: string;
  browser: string;
  account: string;
  /** hello: names the browser's profile. */
  clientId?: string;
  nodeType?: string;
  nodeCategory?: string;
  nodePlatform?: string;
  /** status: the account's tab. */
  tabId?: number;
  wsConnected?: boolean;
  lastCredentialAt?: number;
  endpointCount?: number;
  lost?: number;
  method?: string;
  /** endpoint_discovered. */
  path?: string;
  /** credential_snapshot. */
  headers?: Record<string, string>;
  /** network_event and sse_event. */
  requestId?: string;
  url?: string;
  reqHeaders?: Record<string, string>;
  reqBody?: string;
  status?: number;
  resHeaders?: Record<string, string>;
  resBody?: string;
  error?: string;
  cut?: string;
  /** sse_event. */
  conversationId?: string;
  /** Counts from 1. */
  seq?: number;
  event?: string;
  data?: string;
  /** The stream has ended. This one has no data. */
  done?: boolean;
  chunks?: number;
  reason?: string;
  /** The start of its last chunk. */
  last?: string;
}

export interface TrafficEventsParams {
  /** An origin, or a preset: claude, chatgpt or gemini. */
  site: string;
  /** A Firefox container, as traffic.list names it. */
  account?: string;
  /** Only events of this type. */
  type?: "hello" | "status" | "endpoint_discovered" | "credential_snapshot" | "network_event" | "sse_event";
  /** Leave out headers, bodies and the middle of streams. */
  brief?: boolean;
  /** The cursor of the last reply: go on from there. */
  after?: number;
  /** The newest so many or, with after, the next. Default: 1000. */
  limit?: number;
}

export interface TrafficEventsResult {
  /** Oldest first. */
  events: TrafficEvent[];
  cursor: number;
  /** Older events that are left out, or no longer kept. */
  omitted?: number;
}

export interface TrafficListResult {
  sites: WatchedSite[];
}

export interface TrafficOpenParams {
  /** An origin, or a preset: claude, chatgpt or gemini. */
  site: string;
  /** A Firefox container, as traffic.list names it. */
  account?: string;
  /** Show it to the person. */
  active?: boolean;
}

export interface TrafficRequestParams {
  /** The endpoint to call. */
  url: string;
  /** Default: GET, or POST with a body. */
  method?: string;
  /** An empty value leaves out one of the site's own. */
  headers?: Record<string, string>;
  /** JSON and forms are recognized, unless headers has a content-type. */
  body?: string;
  /** Return once the reply begins. Follow it with traffic.streams. */
  stream?: boolean;
  /** A Firefox container, as traffic.list names it. */
  account?: string;
  /** Milliseconds until it is aborted. Default: 30000, or 600000 with stream. */
  timeout?: number;
}

export interface TrafficRequestResult {
  /** Of its stream, and the requestId of its events. */
  id: string;
  status: number;
  headers: Record<string, string>;
  body: string;
  /** traffic.streams has its events. */
  stream?: boolean;
  /** How it ended, as for a stream. Empty while it goes on. */
  reason?: string;
  /** Why body is not all of it, as for a stream. */
  cut?: string;
}

export interface TrafficStreamsParams {
  /** An origin, or a preset: claude, chatgpt or gemini. */
  site: string;
  /** A Firefox container, as traffic.list names it. */
  account?: string;
  /** Only this stream. */
  id?: string;
  /** Only the streams of this conversation. */
  conversationId?: string;
  /** With id: skip this many events. */
  after?: number;
  /** Milliseconds to wait for the newest to end or, with after, for one more event. */
  wait?: number;
  /** The newest so many. */
  limit?: number;
}

export interface TrafficStreamsResult {
  /** Oldest first. */
  streams: Stream[];
  /** Older streams that are left out, or no longer kept. */
  omitted?: number;
}

export interface TrafficUnwatchParams {
  /** As traffic.list shows it. */
  site: string;
  /** Delete its endpoints too. */
  forget?: boolean;
}

export interface TrafficWatchParams {
  /** An origin, or a preset: claude, chatgpt or gemini. */
  site: string;
  /** Also keep its cookies and authorization headers, encrypted. */
  credentials?: boolean;
  /** Other origins that serve the site's API. */
  apis?: string[];
  /** Treat the site as this preset's. */
  preset?: string;
}

export interface Turn {
  role: "user" | "assistant";
  content: string;
}

export interface TypeParams {
  /** A ref from a snapshot, such as e12. */
  ref?: string;
  /** CSS, matched through shadow roots and frames. The first visible match counts. */
  selector?: string;
  /** An ARIA role, with name. */
  role?: string;
  /** An accessible name or, without role, any visible text. */
  name?: string;
  /** Text of the row, card, dialog or section that holds the element. */
  within?: string;
  /** CSS pixels from the viewport's left edge, with y. */
  x?: number;
  /** CSS pixels from the viewport's top edge, with x. */
  y?: number;
  /** Added at the end of what the field holds. A line break never submits. */
  text?: string;
  /** The name of a stored secret, in place of text. It replaces what the field holds. */
  secret?: string;
  /** Replace what the field holds. */
  clear?: boolean;
  /** Put text in place of this piece of what the field holds. It must occur exactly once. */
  replace?: string;
  /** Press Enter afterwards. */
  submit?: boolean;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface TypeResult {
  /** What the field holds afterwards; (filled) for a secret. */
  value: string;
  success: boolean;
  /** unconfirmed: the page got the input, but its effect could not be seen. The notes say what to check. */
  outcome?: "done" | "unconfirmed";
  /** Whether the page got real input events, not scripted ones. */
  trusted: boolean;
  tabId: number;
  /** Snapshot lines that were added (+), removed (-) or changed (~). */
  changes?: string;
  navigation?: Navigation;
  /** A short snapshot of a newly loaded page. */
  snapshot?: string;
  /** Frames of the page that have loaded another. */
  frames?: Navigation[];
  /** Alerts and toasts that the page has shown, and that are not elsewhere in the reply. */
  messages?: string[];
  newTabs?: Tab[];
  /** Blocks the tab until dialog.handle answers it. */
  dialog?: Dialog;
  downloads?: Download[];
  consoleErrors?: string[];
  failedRequests?: string[];
  /** What the tab emulates, and its routes. */
  inForce?: string;
  /** Such as requests that are still running. */
  notes?: string[];
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
}

export interface UserHandoffParams {
  /** What the person should do. At most 1,000 characters are shown. */
  message: string;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface Viewport {
  width: number;
  height: number;
  scale: number;
}

export interface ViewportSetParams {
  /** In CSS pixels. */
  width: number;
  /** In CSS pixels. */
  height: number;
  /** The device pixel ratio. */
  scale?: number;
  /** Lay it out as a phone does. */
  mobile?: boolean;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface Visit {
  /** RFC 3339. */
  time: string;
  /** Such as link, typed or reload. */
  transition: string;
}

export interface WaitParams {
  /** CSS of the element to wait for. */
  selector?: string;
  /** Text to wait for on the page. */
  text?: string;
  /** A part of the URL; * stands for anything. */
  url?: string;
  /** Pause for so many milliseconds. */
  ms?: number;
  /** Default: visible. For a URL, hidden waits until the tab has left it. */
  state?: "visible" | "hidden" | "attached" | "detached";
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface WaitResult {
  /** The element as a snapshot line, or the URL. */
  matched: string;
  tabId: number;
  /** Snapshot lines that were added (+), removed (-) or changed (~). */
  changes?: string;
  navigation?: Navigation;
  /** A short snapshot of a newly loaded page. */
  snapshot?: string;
  /** Frames of the page that have loaded another. */
  frames?: Navigation[];
  /** Alerts and toasts that the page has shown, and that are not elsewhere in the reply. */
  messages?: string[];
  newTabs?: Tab[];
  /** Blocks the tab until dialog.handle answers it. */
  dialog?: Dialog;
  downloads?: Download[];
  consoleErrors?: string[];
  failedRequests?: string[];
  /** What the tab emulates, and its routes. */
  inForce?: string;
  /** Such as requests that are still running. */
  notes?: string[];
}

export interface WatchedSite {
  site: string;
  /** Its preset, or else its origin. */
  platform: string;
  browser: string;
  watching: boolean;
  /** Whether that browser is. */
  connected: boolean;
  /** Whether they are kept. */
  credentials: boolean;
  apis?: string[];
  /** Origins that its pages call, and that are not recorded. */
  others?: string[];
  accounts: AccountState[];
  /** Reports that were dropped at a limit since the daemon started. */
  lost?: number;
}

export interface WebMCPCallParams {
  /** With or without page/ before it. */
  tool: string;
  /** The tool's arguments, as its schema has them. */
  args?: object;
  /** Default: the session's current tab, else the active tab. */
  tabId?: number;
  /** Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000. */
  timeout?: number;
  /** Take the tab although another session has leased it. */
  takeover?: boolean;
}

export interface WebSettingsParams {
  /** Pages that have the scope may click, fill, select and scroll. */
  browserInteraction?: boolean;
  /** Pages that have the scope may capture themselves. */
  screenshots?: boolean;
}

export interface WebSettingsResult {
  browserInteraction: boolean;
  screenshots: boolean;
  /** Where the API is present, besides on loopback. */
  sites: string[];
}

export interface Window {
  id: number;
  focused: boolean;
  state: string;
  width: number;
  height: number;
  tabs: Tab[];
}

export interface WindowCreateParams {
  /** Default: a blank page. */
  url?: string;
  /** Bring it to the front. */
  focused?: boolean;
  /** In pixels. */
  width?: number;
  /** In pixels. */
  height?: number;
}

export interface WindowListResult {
  windows: Window[];
}

export interface WindowParams {
  /** From window.list. */
  windowId: number;
}
