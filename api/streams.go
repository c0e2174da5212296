package api

// TrafficStreamsParams are the parameters of TrafficStreams.
type TrafficStreamsParams struct {
	Account
	ID             string `json:"id,omitempty" doc:"Only this stream."`
	ConversationID string `json:"conversationId,omitempty"`
	After          int    `json:"after,omitempty" min:"0" doc:"With id: skip this many events."`
	Wait           int    `json:"wait,omitempty" min:"0" max:"600000" doc:"Milliseconds to wait for the newest to end or, with after, for one more event."`
	Limit          int    `json:"limit,omitempty" min:"1" doc:"The newest so many."`
}

// Stream is a reply that came in parts.
type Stream struct {
	ID             string        `json:"id"`
	Time           int64         `json:"ts" doc:"When it began, in Unix milliseconds."`
	Method         string        `json:"method"`
	URL            string        `json:"url"`
	Status         int           `json:"status"`
	ConversationID string        `json:"conversationId,omitempty"`
	Reason         string        `json:"reason,omitempty" doc:"How it ended: complete, abort, navigation, refresh, closed (its tab), error, unread (the rest is cut) or lost. Empty while it goes on."`
	Cut            string        `json:"cut,omitempty" doc:"Why a part is missing: binary, too large, malformed, unfinished or lost."`
	Chunks         int           `json:"chunks" doc:"How many events it has, skipped ones too."`
	Events         []StreamEvent `json:"events"`
}

// StreamEvent is one part of a Stream.
type StreamEvent struct {
	Event string `json:"event" doc:"Its name, else message. On a WebSocket, sent or received."`
	Data  string `json:"data"`
}

// TrafficStreamsResult is the result of TrafficStreams.
type TrafficStreamsResult struct {
	Streams []Stream `json:"streams" doc:"Oldest first."`
	Omitted int      `json:"omitted,omitempty" doc:"Older streams that are left out, or no longer kept."`
}

// TrafficEventsParams are the parameters of TrafficEvents.
type TrafficEventsParams struct {
	Account
	Type  string `json:"type,omitempty" enum:"hello,status,endpoint_discovered,credential_snapshot,network_event,sse_event"`
	Brief bool   `json:"brief,omitempty" doc:"Leave out headers, bodies and the middle of streams."`
	After int    `json:"after,omitempty" min:"0" doc:"The cursor of the last reply: go on from there."`
	Limit int    `json:"limit,omitempty" min:"1" doc:"The newest so many or, with after, the next. Default: 1000."`
}

// TrafficEventsResult is the result of TrafficEvents.
type TrafficEventsResult struct {
	Events  []TrafficEvent `json:"events" doc:"Oldest first."`
	Cursor  int            `json:"cursor"`
	Omitted int            `json:"omitted,omitempty" doc:"Older events that are left out, or no longer kept."`
}

// TrafficEvent is something that was seen on a watched site. It also goes out on GET /api/v1/events.
// Credentials in it are masked.
type TrafficEvent struct {
	Type     string `json:"type" doc:"hello, status, endpoint_discovered, credential_snapshot, network_event or sse_event."`
	Time     int64  `json:"ts" doc:"Unix milliseconds."`
	Platform string `json:"platform" doc:"The site's preset, or else its origin."`
	Site     string `json:"site"`
	Browser  string `json:"browser"`
	Account  string `json:"account"`

	ClientID     string `json:"clientId,omitempty" doc:"hello: names the browser's profile."`
	NodeType     string `json:"nodeType,omitempty"`
	NodeCategory string `json:"nodeCategory,omitempty"`
	NodePlatform string `json:"nodePlatform,omitempty"`

	TabID            int   `json:"tabId,omitempty" doc:"status: the account's tab."`
	Connected        *bool `json:"wsConnected,omitempty"`
	LastCredentialAt int64 `json:"lastCredentialAt,omitempty"`
	EndpointCount    *int  `json:"endpointCount,omitempty"`
	Lost             int   `json:"lost,omitempty"`

	Method  string            `json:"method,omitempty"`
	Path    string            `json:"path,omitempty" doc:"endpoint_discovered."`
	Headers map[string]string `json:"headers,omitempty" doc:"credential_snapshot."`

	RequestID       string            `json:"requestId,omitempty" doc:"network_event and sse_event."`
	URL             string            `json:"url,omitempty"`
	RequestHeaders  map[string]string `json:"reqHeaders,omitempty"`
	RequestBody     string            `json:"reqBody,omitempty"`
	Status          int               `json:"status,omitempty"`
	ResponseHeaders map[string]string `json:"resHeaders,omitempty"`
	ResponseBody    string            `json:"resBody,omitempty"`
	Error           string            `json:"error,omitempty"`
	Cut             string            `json:"cut,omitempty"`

	ConversationID string `json:"conversationId,omitempty" doc:"sse_event."`
	Seq            int    `json:"seq,omitempty" doc:"Counts from 1."`
	Event          string `json:"event,omitempty"`
	Data           string `json:"data,omitempty"`
	Done           bool   `json:"done,omitempty" doc:"The stream has ended. This one has no data."`
	Chunks         *int   `json:"chunks,omitempty"`
	Reason         string `json:"reason,omitempty"`
	Last           string `json:"last,omitempty" doc:"The start of its last chunk."`
}
