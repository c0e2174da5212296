// Code generated from internal/wire by `go generate ./...`. DO NOT EDIT.

export const PROTOCOL = 2;
export const HEARTBEAT_SECONDS = 10;
export const HOST_NAME = "io.github.tabwire";

export const SECRET_NAME = /passw|passcode|pwd|secret|token|authorization|cookie|api[_-]?key|csrf|xsrf|session[_-]?(?:id|key)|sessid|card[_-]?n|cc[_-]?n|cv[cv]|\botp\b|\bjwt\b|signature|[_-]auth\b/i;
export const MASKED = "(masked)";

export interface Ops {
  navigate: { params: NavigateParams; result: Report };
  walk: { params: WalkParams; result: View };
  markup: { params: MarkupParams; result: Markup };
  query: { params: QueryParams; result: QueryResult };
  wait: { params: WaitParams; result: Report };
  evaluate: { params: EvaluateParams; result: EvaluateResult };
  click: { params: ClickParams; result: Report };
  hover: { params: Target; result: Report };
  drag: { params: DragParams; result: Report };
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
  handOver: { params: None; result: Tab };
  resume: { params: None; result: Report };
  readNetwork: { params: NetworkReadParams; result: NetworkReadResult };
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
  getCookies: { params: CookieGetParams; result: CookiesResult };
  setCookie: { params: CookieSetParams; result: CookiesResult };
  searchHistory: { params: SearchParams; result: HistorySearchResult };
  listVisits: { params: HistoryVisitsParams; result: HistoryVisitsResult };
  searchBookmarks: { params: SearchParams; result: BookmarksResult };
  getBookmark: { params: BookmarkGetParams; result: Bookmark };
  createBookmark: { params: BookmarkCreateParams; result: Bookmark };
  searchDownloads: { params: SearchParams; result: DownloadsResult };
  startDownload: { params: DownloadStartParams; result: Download };
  setWatches: { params: WatchList; result: Done };
  readTraffic: { params: TrafficCursor; result: TrafficBatch };
  flushTraffic: { params: TrafficCursor; result: TrafficBatch };
  openSite: { params: TrafficOpenParams; result: SiteTab };
  sendRequest: { params: SiteRequest; result: Done };
}

export interface Account {
  site: string;
  account?: string;
}

export interface AccountState {
  account: string;
  tabs: number[];
  lastCredentialAt?: number;
  endpointCount: number;
}

export interface Activity {
  time: string;
  id: string;
  key: string;
  session: string;
  command: string;
  site: string;
  outcome: string;
  duration: number;
  note?: string;
}

export interface ActivityListParams {
  key?: string;
  ofSession?: string;
  command?: string;
  site?: string;
  outcome?: string;
  since?: string;
  limit?: number;
  cursor?: string;
  format?: "jsonl" | "csv";
}

export interface ActivityListResult {
  calls: Activity[];
  text?: string;
  cursor?: string;
}

export interface Answer {
  id: string;
  decision: "once" | "always" | "deny";
}

export interface Approval {
  id: string;
  kind: string;
  key: string;
  session?: string;
  browser?: string;
  tabId?: number;
  origin: string;
  action: string;
  details?: string[];
  created: string;
  expires: string;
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
  url: string;
  title?: string;
  parentId?: string;
}

export interface BookmarkGetParams {
  id: string;
}

export interface BookmarksResult {
  bookmarks: Bookmark[];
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
}

export interface Challenge {
  protocol: number;
  nonce: string;
}

export interface Change {
  before: Line[];
  after: Line[];
}

export interface ClickParams {
  target: Target;
  button: "left" | "right" | "middle";
  count: number;
  modifiers: number;
}

export interface Clipboard {
  text?: string;
  html?: string;
  png?: string;
}

export interface ConsoleMessage {
  level: "debug" | "info" | "warning" | "error";
  text: string;
  source?: string;
  time: number;
}

export interface ConsoleReadParams {
  level?: "debug" | "info" | "warning" | "error";
  pattern?: string;
  clear?: boolean;
  limit?: number;
  tabId?: number;
  timeout?: number;
  takeover?: boolean;
}

export interface ConsoleReadResult {
  messages: ConsoleMessage[];
  since: string;
  omitted?: number;
}

export interface Cookie {
  name: string;
  value: string;
  url?: string;
  domain?: string;
  path?: string;
  secure?: boolean;
  httpOnly?: boolean;
  sameSite?: "lax" | "strict" | "none";
  expirationDate?: number;
}

export interface CookieGetParams {
  url?: string;
  name?: string;
  tabId?: number;
  timeout?: number;
  takeover?: boolean;
}

export interface CookieSetParams {
  cookie: Cookie;
  url?: string;
  tabId?: number;
  timeout?: number;
  takeover?: boolean;
}

export interface CookiesResult {
  cookies: Cookie[];
}

export interface CreateTabParams {
  active: boolean;
  windowId?: number;
  group?: string;
}

export interface Dialog {
  type: "alert" | "confirm" | "prompt" | "beforeunload";
  message: string;
  default?: string;
}

export interface DialogHandleParams {
  accept: boolean;
  text?: string;
  tabId?: number;
  timeout?: number;
  takeover?: boolean;
}

export interface Done {
  success: boolean;
}

export interface Download {
  id: number;
  url: string;
  path: string;
  size: number;
  state: "in_progress" | "complete" | "interrupted";
  error?: string;
}

export interface DownloadStartParams {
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
}

export interface Element {
  ref: string;
  tag: string;
  text: string;
  visible: boolean;
  attrs: Record<string, string>;
}

export interface Endpoint {
  method: string;
  path: string;
  origin: string;
  via: string[];
  calls: number;
  query?: string[];
  headers?: string[];
  request?: Record<string, unknown>;
  responses?: Record<string, unknown>;
  events?: Record<string, unknown>;
}

export interface EvaluateParams {
  expression: string;
  tabId?: number;
  timeout?: number;
  takeover?: boolean;
}

export interface EvaluateResult {
  value: unknown;
}

export interface Failure {
  code: string;
  message: string;
  hint?: string;
  candidates?: Line[];
  file?: string;
  ask?: Ask;
  report?: Report;
}

export interface FieldOutcome {
  field: string;
  ok: boolean;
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
  expect?: "choice" | "toggle";
}

export interface FillParams {
  fields: FillField[];
}

export interface Grant {
  key: string;
  origin: string;
  scopes: string[];
  created: string;
}

export interface GrantRevokeParams {
  origin: string;
  scopes?: string[];
  key?: string;
}

export interface GrantsResult {
  grants: Grant[];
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
  name?: string;
  byCode?: boolean;
}

export interface HistoryItem {
  url: string;
  title: string;
  lastVisit: string;
  visitCount: number;
}

export interface HistorySearchResult {
  items: HistoryItem[];
}

export interface HistoryVisitsParams {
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

export interface Key {
  key: string;
  code: string;
  keyCode: number;
  text?: string;
  modifiers?: number;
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
  status?: number;
  html: string;
  unseen?: number;
}

export interface MarkupParams {
  target?: Target;
}

export interface Media {
  data?: string;
  mimeType?: string;
}

export interface Message {
  id?: number;
  result?: unknown;
  error?: Failure;
  url?: string;
  closedTab?: number;
  popup?: Popup;
  moved?: Moved;
  call?: Call;
  remote?: string;
}

export interface Moved {
  tabId: number;
  url: string;
}

export interface NavigateParams {
  url: string;
  waitUntil?: "load" | "domcontentloaded" | "commit" | "networkidle";
  tabId?: number;
  timeout?: number;
  takeover?: boolean;
}

export interface Navigation {
  url: string;
  title: string;
  status?: number;
}

export interface NetworkReadParams {
  pattern?: string;
  id?: number;
  limit?: number;
  tabId?: number;
  timeout?: number;
  takeover?: boolean;
}

export interface NetworkReadResult {
  requests: NetworkRequest[];
  since: string;
  omitted?: number;
}

export interface NetworkRequest {
  id: number;
  method: string;
  url: string;
  type: string;
  status?: number;
  error?: string;
  duration?: number;
  requestHeaders?: Record<string, string>;
  requestBody?: string;
  responseHeaders?: Record<string, string>;
  responseBody?: string;
  bodyNote?: string;
}

export interface None {
}

export interface PagePDFParams {
  landscape?: boolean;
  paper?: "letter" | "a4";
  tabId?: number;
  timeout?: number;
  takeover?: boolean;
}

export interface PasteParams {
  target?: Target;
  content?: Clipboard;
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
}

export interface QueryParams {
  selector: string;
  attrs?: string[];
  limit?: number;
  tabId?: number;
  timeout?: number;
  takeover?: boolean;
}

export interface QueryResult {
  elements: Element[];
  total: number;
}

export interface Report {
  changes?: string;
  navigation?: Navigation;
  snapshot?: string;
  newTabs?: Tab[];
  dialog?: Dialog;
  downloads?: Download[];
  consoleErrors?: string[];
  failedRequests?: string[];
  notes?: string[];
  regions?: Change[];
  view?: View;
  trusted: boolean;
  value?: string;
  fields?: FieldOutcome[];
  point?: Point;
  scroll?: ScrollPosition;
  matched?: Line;
}

export interface Request {
  id?: number;
  cancel?: boolean;
  op?: string;
  tabId?: number;
  timeout?: number;
  who?: string;
  files?: string[];
  params?: unknown;
  rules?: Rules;
  answer?: CallAnswer;
  changed?: "approvals";
  remote?: string;
}

export interface Rules {
  allow?: string[];
  deny?: string[];
  ownsTab?: boolean;
  trusted?: string;
  unasked?: string;
  granted?: Record<string, string>;
  approved?: string[];
}

export interface ScreenshotParams {
  ref?: string;
  selector?: string;
  role?: string;
  name?: string;
  x?: number;
  y?: number;
  fullPage?: boolean;
  format?: "png" | "jpeg";
  quality?: number;
  annotate?: boolean;
  maxSide?: number;
  tile?: number;
  tabId?: number;
  timeout?: number;
  takeover?: boolean;
}

export interface ScreenshotResult {
  data?: string;
  mimeType?: string;
  width: number;
  height: number;
  scale: number;
  x: number;
  y: number;
  tile: number;
  tiles: number;
}

export interface ScrollParams {
  ref?: string;
  selector?: string;
  x?: number;
  y?: number;
  dx?: number;
  dy?: number;
  tabId?: number;
  timeout?: number;
  takeover?: boolean;
}

export interface ScrollPosition {
  x: number;
  y: number;
  maxX: number;
  maxY: number;
}

export interface SearchParams {
  query?: string;
  limit?: number;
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
  opened: boolean;
}

export interface SiteTabs {
  ids: number[];
}

export interface StreamEvent {
  event: string;
  data: string;
}

export interface Tab {
  id: number;
  url: string;
  title: string;
  active: boolean;
  windowId: number;
  status: "loading" | "complete" | "unloaded";
  pinned?: boolean;
  muted?: boolean;
  current?: boolean;
  session?: string;
}

export interface TabUpdateParams {
  url?: string;
  active?: boolean;
  pinned?: boolean;
  muted?: boolean;
  tabId?: number;
  timeout?: number;
  takeover?: boolean;
}

export interface Target {
  ref?: string;
  selector?: string;
  role?: string;
  name?: string;
  x?: number;
  y?: number;
}

export interface TidyParams {
  tabs: number[];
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
  type: string;
  ts: number;
  platform: string;
  site: string;
  browser: string;
  account: string;
  clientId?: string;
  nodeType?: string;
  nodeCategory?: string;
  nodePlatform?: string;
  tabId?: number;
  wsConnected?: boolean;
  lastCredentialAt?: number;
  endpointCount?: number;
  lost?: number;
  method?: string;
  path?: string;
  headers?: Record<string, string>;
  requestId?: string;
  url?: string;
  reqHeaders?: Record<string, string>;
  reqBody?: string;
  status?: number;
  resHeaders?: Record<string, string>;
  resBody?: string;
  error?: string;
  cut?: string;
  conversationId?: string;
  seq?: number;
  event?: string;
  data?: string;
  done?: boolean;
  chunks?: number;
  reason?: string;
  last?: string;
}

export interface TrafficEventsResult {
  events: TrafficEvent[];
  cursor: number;
  omitted?: number;
}

export interface TrafficListResult {
  sites: WatchedSite[];
}

export interface TrafficOpenParams {
  site: string;
  account?: string;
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
  site: string;
  credentials?: boolean;
  apis?: string[];
  preset?: string;
}

export interface TypeParams {
  target?: Target;
  text: string;
  keys: Key[];
  clear: boolean;
  submit: boolean;
}

export interface UploadParams {
  target: Target;
  files: FileData[];
}

export interface View {
  url: string;
  title: string;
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
  width: number;
  height: number;
  scale?: number;
  mobile?: boolean;
  tabId?: number;
  timeout?: number;
  takeover?: boolean;
}

export interface Visit {
  time: string;
  transition: string;
}

export interface WaitParams {
  selector?: string;
  text?: string;
  url?: string;
  state?: "visible" | "hidden" | "attached" | "detached";
  tabId?: number;
  timeout?: number;
  takeover?: boolean;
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
  platform: string;
  browser: string;
  watching: boolean;
  connected: boolean;
  credentials: boolean;
  apis?: string[];
  others?: string[];
  accounts: AccountState[];
  lost?: number;
}

export interface Welcome {
  proof?: string;
  name?: string;
  refusal?: string;
  token?: string;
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
  url?: string;
  focused?: boolean;
  width?: number;
  height?: number;
}

export interface WindowListResult {
  windows: Window[];
}

export interface WindowParams {
  windowId: number;
}
