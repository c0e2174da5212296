// Code generated from internal/browser/wire by `go generate ./...`. DO NOT EDIT.

export const PROTOCOL = 3;
export const HEARTBEAT_SECONDS = 10;
export const HOST_NAME = "io.github.tabwire";

export const SECRET_NAME = /passw|passcode|pwd|secret|token|authorization|cookie|api[_-]?key|csrf|xsrf|session[_-]?(?:id|key)|sessid|card[_-]?n|cc[_-]?n|cv[cv]|\botp\b|\bjwt\b|signature|[_-]auth\b/i;
export const MASKED = "(masked)";

export const KEPT_SPACE = "\ufdd0";
export const KEPT_TAB = "\ufdd1";

export const TRAITS: Record<keyof Ops, Traits> = {
  navigate: {"onPage":true,"leaves":true},
  walk: {"onPage":true,"reads":true},
  markup: {"onPage":true,"reads":true},
  readTable: {"onPage":true,"reads":true},
  query: {"onPage":true,"reads":true},
  wait: {"onPage":true,"reads":true},
  evaluate: {"onPage":true},
  click: {"onPage":true},
  hover: {"onPage":true},
  drag: {"onPage":true},
  selectText: {"onPage":true},
  save: {"onPage":true},
  scroll: {"onPage":true},
  type: {"onPage":true},
  press: {"onPage":true},
  fill: {"onPage":true},
  upload: {"onPage":true},
  paste: {"onPage":true},
  readyPaste: {"onPage":true},
  awaitPaste: {"onPage":true},
  answerDialog: {"onPage":true,"pageless":true},
  screenshot: {"onPage":true,"reads":true},
  pdf: {"onPage":true,"reads":true},
  setViewport: {"onPage":true},
  readConsole: {"onPage":true,"pageless":true},
  readNetwork: {"onPage":true,"pageless":true},
  readRequests: {"onPage":true,"pageless":true},
  readSourceMap: {"onPage":true,"pageless":true},
  emulate: {"onPage":true},
  route: {"onPage":true},
  unroute: {"onPage":true,"pageless":true},
  inspect: {"onPage":true,"reads":true},
  useStorage: {"onPage":true},
  trace: {"onPage":true,"reads":true},
  handOver: {"onPage":true,"pageless":true,"detaches":true},
  resume: {"onPage":true},
  status: {"reads":true,"keepsToShared":true,"upkeep":true},
  listWindows: {"reads":true,"keepsToShared":true},
  createWindow: {},
  closeWindow: {},
  focusWindow: {},
  getTab: {"reads":true,"keepsToShared":true},
  createTab: {},
  updateTab: {"keepsToShared":true},
  closeTab: {"keepsToShared":true},
  tidyTabs: {"keepsToShared":true},
  showPage: {"reads":true,"keepsToShared":true,"upkeep":true},
  release: {"reads":true,"keepsToShared":true,"upkeep":true},
  dropHeld: {"reads":true,"keepsToShared":true,"upkeep":true},
  askLate: {"keepsToShared":true},
  getCookies: {"permission":"cookies"},
  setCookie: {"permission":"cookies"},
  removeCookie: {"permission":"cookies"},
  searchHistory: {"permission":"history"},
  listVisits: {"permission":"history"},
  searchBookmarks: {"permission":"bookmarks"},
  getBookmark: {"permission":"bookmarks"},
  createBookmark: {"permission":"bookmarks"},
  searchDownloads: {"permission":"downloads"},
  startDownload: {"permission":"downloads"},
  askPage: {"keepsToShared":true},
  setWatches: {"reads":true,"keepsToShared":true,"upkeep":true},
  readTraffic: {"reads":true,"keepsToShared":true,"upkeep":true},
  flushTraffic: {"keepsToShared":true},
  openSite: {"keepsToShared":true},
  sendRequest: {"keepsToShared":true},
};

export interface Ops {
  navigate: { params: NavigateParams; result: Report };
  walk: { params: WalkParams; result: View };
  markup: { params: MarkupParams; result: Markup };
  readTable: { params: TableParams; result: Table };
  query: { params: QueryParams; result: QueryResult };
  wait: { params: WaitParams; result: Report };
  evaluate: { params: EvaluateParams; result: EvaluateResult };
  click: { params: ClickParams; result: Report };
  hover: { params: Target; result: Report };
  drag: { params: DragParams; result: Report };
  selectText: { params: SelectTextParams; result: Report };
  save: { params: SaveParams; result: Report };
  scroll: { params: ScrollParams; result: Report };
  type: { params: TypeParams; result: Report };
  press: { params: PressParams; result: Report };
  fill: { params: FillParams; result: Report };
  upload: { params: UploadParams; result: Report };
  paste: { params: PasteParams; result: Report };
  readyPaste: { params: PasteParams; result: Navigation };
  awaitPaste: { params: None; result: Report };
  answerDialog: { params: DialogHandleParams; result: Report };
  screenshot: { params: ScreenshotParams; result: ScreenshotResult };
  pdf: { params: PagePDFParams; result: Media };
  setViewport: { params: ViewportSetParams; result: Viewport };
  readConsole: { params: ConsoleReadParams; result: ConsoleReadResult };
  readNetwork: { params: NetworkReadParams; result: NetworkReadResult };
  readRequests: { params: NetworkHARParams; result: NetworkReadResult };
  readSourceMap: { params: SourceMapParams; result: SourceMap };
  emulate: { params: EmulateParams; result: EmulateResult };
  route: { params: RouteParams; result: RoutesResult };
  unroute: { params: NetworkUnrouteParams; result: RoutesResult };
  inspect: { params: InspectParams; result: Inspection };
  useStorage: { params: StorageParams; result: StorageResult };
  trace: { params: TraceParams; result: TraceEvents };
  handOver: { params: None; result: Tab };
  resume: { params: None; result: Report };
  status: { params: None; result: BrowserStatus };
  listWindows: { params: None; result: WindowListResult };
  createWindow: { params: WindowCreateParams; result: Window };
  closeWindow: { params: WindowParams; result: Done };
  focusWindow: { params: WindowParams; result: Window };
  getTab: { params: None; result: Tab };
  createTab: { params: CreateTabParams; result: Tab };
  updateTab: { params: TabUpdateParams; result: Tab };
  closeTab: { params: None; result: Done };
  tidyTabs: { params: TidyParams; result: SessionEndResult };
  showPage: { params: NavigateParams; result: Done };
  release: { params: None; result: Done };
  dropHeld: { params: None; result: Done };
  askLate: { params: None; result: Done };
  getCookies: { params: CookieGetParams; result: CookiesResult };
  setCookie: { params: CookieSetParams; result: CookiesResult };
  removeCookie: { params: CookieRemoveParams; result: CookiesResult };
  searchHistory: { params: SearchParams; result: HistorySearchResult };
  listVisits: { params: HistoryVisitsParams; result: HistoryVisitsResult };
  searchBookmarks: { params: SearchParams; result: BookmarksResult };
  getBookmark: { params: BookmarkGetParams; result: Bookmark };
  createBookmark: { params: BookmarkCreateParams; result: Bookmark };
  searchDownloads: { params: SearchParams; result: DownloadsResult };
  startDownload: { params: DownloadParams; result: Download };
  askPage: { params: PageQuestion; result: PageAnswer };
  setWatches: { params: WatchList; result: Done };
  readTraffic: { params: TrafficCursor; result: TrafficBatch };
  flushTraffic: { params: TrafficCursor; result: TrafficBatch };
  openSite: { params: TrafficOpenParams; result: SiteTab };
  sendRequest: { params: SiteRequest; result: Done };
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

export interface AgentEventsResult {
  run: Run;
  events: RunEvent[];
}

export interface AgentListResult {
  agents: Agent[];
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

export interface Ask {
  kind: "submit" | "pay" | "download" | "evaluate" | "cookies" | "clipboard";
  origin: string;
  action: string;
  details?: string[];
  digest: string;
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

export interface BrowserStatus {
  tabs: number;
  paused: boolean;
  sharedOnly: boolean;
}

export interface Call {
  id: number;
  command: string;
  params?: unknown;
}

export interface CallAnswer {
  id: number;
  result?: unknown;
  error?: string;
  callId?: string;
}

export interface Challenge {
  protocol: number;
  nonce: string;
}

export interface Change {
  before: Line[];
  after: Line[];
}

export interface Chat {
  isOpen: boolean;
  greeting?: string;
  theme?: string;
  accentColor?: string;
  position?: string;
}

export interface ChosenTable {
  selector?: string;
  rows?: string;
}

export interface ClickParams {
  target: Target;
  button: "left" | "right" | "middle";
  count: number;
  modifiers: number;
  holdMs?: number;
}

export interface Clipboard {
  text?: string;
  html?: string;
  png?: string;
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

export interface Controls {
  paused: boolean;
  sharedOnly: boolean;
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

export interface CreateTabParams {
  active: boolean;
  windowId?: number;
  index?: number;
  group?: string;
}

export interface Decision {
  op: number;
  verdict: "allow" | "deny" | "recheck";
  value?: string;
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

export interface DownloadParams {
  url: string;
  filename?: string;
  timeout?: number;
}

export interface DownloadsResult {
  downloads: Download[];
}

export interface DragParams {
  from: Target;
  to: Target;
  via?: Point[];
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
  change: Emulation;
  reset?: boolean;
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

export interface Emulation {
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
  phone?: Phone;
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
  target?: Target;
  expression: string;
}

export interface EvaluateResult {
  /** null for undefined. At most 4 MB as JSON. */
  value: unknown;
}

export interface Failure {
  code: string;
  message: string;
  hint?: string;
  candidates?: Line[];
  missing?: string;
  outcome?: "not_done" | "unconfirmed";
  report?: Report;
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

export interface FileData {
  name: string;
  mimeType: string;
  data: string;
}

export interface FillField {
  label: string;
  target: Target;
  value: string;
  keys: Key[];
  secret?: string;
  expect?: "choice" | "toggle";
}

export interface FillParams {
  fields: FillField[];
}

export interface Found {
  given: Target;
  role?: string;
  name?: string;
  lasting?: string;
  selector?: string;
  within?: string;
  row?: string[];
  nameAt?: string;
  rowAt?: string[];
  isLost?: boolean;
}

export interface HandStep {
  command: string;
  params?: object;
  found?: Found[];
  url: string;
  tabId: number;
  isPassword?: boolean;
}

export interface Hello {
  protocol: number;
  nonce: string;
  proof: string;
  profile: string;
  run: string;
  product: string;
  managed: boolean;
  tabs: number[];
  controls: Controls;
  name?: string;
  byCode?: boolean;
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

export interface HostMessage {
  type: "find" | "start" | "found" | "error" | "open" | "part" | "close";
  address?: string;
  token?: string;
  mustCarry?: boolean;
  text?: string;
  more?: boolean;
}

export interface InspectParams {
  target?: Target;
  properties?: string[];
}

export interface Inspection {
  element: string;
  box: Box;
  styles: Record<string, string>;
  rules: StyleRule[];
  overflow: Overflow[];
  notes?: string[];
}

export interface Key {
  key: string;
  code: string;
  keyCode: number;
  text?: string;
  modifiers?: number;
  holdMs?: number;
}

export interface Line {
  depth: number;
  role?: string;
  name?: string;
  ref?: number;
  value?: string;
  states?: string[];
  options?: string[];
  url?: string;
  placeholder?: string;
  error?: string;
  context?: string;
  hints?: string;
  screen?: number;
}

export interface Login {
  origin: string;
  headers: Record<string, string>;
}

export interface Markup {
  url: string;
  title: string;
  /** The HTTP status, where there is one. */
  status?: number;
  html: string;
  unseen?: number;
}

export interface MarkupParams {
  target?: Target;
}

export interface Media {
  /** Base64. */
  data?: string;
  mimeType?: string;
}

export interface Message {
  id?: number;
  result?: unknown;
  error?: Failure;
  url?: string;
  secrets?: string[];
  found?: Found[];
  meanwhile?: Effects;
  question?: Question;
  controls?: Controls;
  held?: number;
  closedTab?: number;
  popup?: Popup;
  moved?: Moved;
  call?: Call;
  page?: PageCall;
  remote?: string;
}

export interface Moved {
  tabId: number;
  url: string;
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

export interface None {
}

export interface Overflow {
  element: string;
  side: "right" | "bottom";
  /** CSS pixels. */
  by: number;
  /** Those that size it. */
  rules?: StyleRule[];
}

export interface PageAnswer {
  value?: unknown;
  error?: string;
  isAbsent?: boolean;
}

export interface PageCall {
  doc: string;
  origin: string;
  tabId: number;
  frameId: number;
  from?: "chat" | "addressBar" | "gone" | "tabClosed";
  isTouched?: boolean;
  id: number;
  method: string;
  args?: unknown;
}

export interface PageError {
  code: string;
  message: string;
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

export interface PageQuestion {
  frameId?: number;
  origin?: string;
  method: "listTools" | "callTool" | "message" | "invoke" | "event" | "html" | "query" | "select";
  args?: unknown;
}

export interface PageReply {
  doc: string;
  id: number;
  event?: unknown;
  result?: unknown;
  error?: PageError;
  chat?: Chat;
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

export interface PasteParams {
  target?: Target;
  content?: Clipboard;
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

export interface Phone {
  scale: number;
  userAgent: string;
}

export interface Piece {
  id: string;
  seq: number;
  via: "fetch" | "xhr" | "eventsource" | "websocket" | "worker" | "agent";
  method: string;
  url: string;
  status?: number;
  mediaType?: string;
  began?: number;
  requestHeaders?: Record<string, string>;
  requestBody?: string;
  responseHeaders?: Record<string, string>;
  text?: string;
  messages?: StreamEvent[];
  cut?: "binary" | "too large" | "lost";
  end?: "complete" | "abort" | "navigation" | "refresh" | "closed" | "error" | "unread";
  error?: string;
}

export interface Places {
  /** A CSS selector that the named element matches. */
  nameAt?: string;
  /** A CSS selector for what holds the text of within, or "column " and that column's heading. */
  withinAt?: string;
}

export interface Point {
  x: number;
  y: number;
}

export interface Popup {
  tabId: number;
  openerId: number;
}

export interface PressParams {
  target?: Target;
  key: Key;
  repeat: number;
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

export interface Question {
  op: number;
  ask?: Ask;
  file?: string;
  secret?: SecretUse;
  afterInput?: boolean;
}

export interface Recording {
  session: string;
  steps: HandStep[];
}

export interface Replayed {
  problem?: string;
  stoppedAt?: number;
  read?: string;
  tabId?: number;
}

export interface Report {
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
  regions?: Change[];
  view?: View;
  isUnconfirmed?: boolean;
  trusted: boolean;
  value?: string;
  fields?: FieldOutcome[];
  point?: Point;
  scroll?: ScrollPosition;
  matched?: Line;
}

export interface Request {
  takesEffects?: boolean;
  id?: number;
  cancel?: boolean;
  op?: string;
  tabId?: number;
  timeout?: number;
  strict?: Places;
  who?: string;
  session?: string;
  files?: string[];
  params?: unknown;
  rules?: Rules;
  decision?: Decision;
  answer?: CallAnswer;
  changed?: "approvals" | "pages";
  page?: PageReply;
  remote?: string;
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

export interface RouteParams {
  route: Route;
  expression: string;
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

export interface RoutineInput {
  name: string;
  example?: string;
  /** It is for a secret field, so no example is kept. */
  password?: boolean;
}

export interface RoutineListResult {
  routines: RoutineSummary[];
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

export interface Rules {
  allow?: string[];
  deny?: string[];
  ownsTab?: boolean;
  isForPage?: boolean;
  trusted?: string;
  unasked?: string;
  granted?: Record<string, string>;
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

export interface SaveParams {
  target: Target;
  filename?: string;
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
  target?: Target;
  x?: number;
  y?: number;
  dx: number;
  dy: number;
}

export interface ScrollPosition {
  x: number;
  y: number;
  maxX: number;
  maxY: number;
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

export interface SecretUse {
  name: string;
  origin: string;
}

export interface SelectTextParams {
  target?: Target;
  text: string;
  caret?: "before" | "after";
}

export interface SessionEndResult {
  closed: number[];
  kept: number[];
}

export interface SiteRequest {
  site: string;
  account: string;
  id: string;
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: string;
}

export interface SiteTab {
  tabId: number;
  /** False if the tab was there already. */
  opened: boolean;
}

export interface SiteTabs {
  ids: number[];
}

export interface SocketFrame {
  sent?: boolean;
  /** Unix milliseconds. */
  time: number;
  /** Its first 1,000 characters. */
  text: string;
}

export interface SourceMap {
  url?: string;
  data?: string;
}

export interface SourceMapParams {
  script: string;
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
  verb: "get" | "set" | "clear";
  area: "local" | "session" | "indexeddb";
  key?: string;
  value?: string;
}

export interface StorageResult {
  /** Those of IndexedDB are JSON. */
  items: Record<string, string>;
  notes?: string[];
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

export interface Table {
  columns: string[];
  rows: string[][];
  keys?: string[];
  place: string;
  chosen?: ChosenTable;
  missing?: string;
  total?: number;
  notes?: string[];
  isBusy?: boolean;
  next?: number;
  onward?: string;
  back?: string;
  isLast?: boolean;
}

export interface TableParams {
  target?: Target;
  again?: string;
  rows?: string;
  next?: string;
  maxRows: number;
  patience?: number;
}

export interface Target {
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
}

export interface TidyParams {
  tabs: number[];
}

export interface Timing {
  dns?: number;
  /** With TLS. */
  connect?: number;
  /** From sending to the response's headers. */
  wait: number;
}

export interface TraceEvents {
  events: unknown[];
  isCut?: boolean;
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

export interface TrafficBatch {
  run: string;
  after: number;
  reports: TrafficReport[];
  last: number;
}

export interface TrafficCursor {
  run: string;
  after: number;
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

export interface TrafficReport {
  site: string;
  account: string;
  time: number;
  piece?: Piece;
  sighting?: Piece;
  login?: Login;
  tabs?: SiteTabs;
  other?: string;
  lost?: number;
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

export interface Traits {
  onPage?: boolean;
  reads?: boolean;
  pageless?: boolean;
  leaves?: boolean;
  detaches?: boolean;
  keepsToShared?: boolean;
  upkeep?: boolean;
  permission?: "bookmarks" | "cookies" | "downloads" | "history";
}

export interface TypeParams {
  target?: Target;
  text: string;
  keys: Key[];
  secret?: string;
  clear: boolean;
  replace?: string;
  submit: boolean;
}

export interface UploadParams {
  target: Target;
  files: FileData[];
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
}

export interface View {
  url: string;
  title: string;
  /** The HTTP status, where there is one. */
  status?: number;
  lines: Line[];
  partial?: boolean;
  outline?: Line[];
  unseen?: number;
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
  urlPattern?: string;
}

export interface WalkParams {
  target?: Target;
  limit: number;
  screens?: number;
  windowed?: boolean;
  interactive?: boolean;
  includeHidden?: boolean;
  urls?: boolean;
  search?: boolean;
}

export interface Watch {
  site: string;
  origins: string[];
  start: string;
  credentials: boolean;
  headers?: string[];
  fields?: string[];
}

export interface WatchList {
  watches: Watch[];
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

export interface WebSettingsResult {
  browserInteraction: boolean;
  screenshots: boolean;
  /** Where the API is present, besides on loopback. */
  sites: string[];
}

export interface Welcome {
  proof?: string;
  name?: string;
  refusal?: string;
  token?: string;
  controls: Controls;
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
