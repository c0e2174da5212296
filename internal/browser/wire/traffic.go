package wire

import "github.com/tabwire/tabwire/api"

// Operations of the traffic observer.
var (
	SetWatches = op[WatchList, api.Done]("setWatches", upkeep)
	// ReadTraffic answers once there are reports, or at its timeout. FlushTraffic first collects what pages still hold.
	ReadTraffic  = op[TrafficCursor, TrafficBatch]("readTraffic", upkeep)
	FlushTraffic = op[TrafficCursor, TrafficBatch]("flushTraffic", shared)
	OpenSite     = op[api.TrafficOpenParams, api.SiteTab]("openSite", shared)
	// SendRequest answers once the reply has ended. The reply itself comes as reports.
	SendRequest = op[SiteRequest, api.Done]("sendRequest", shared)
)

// WatchList replaces what the extension watches.
type WatchList struct {
	Watches []Watch `json:"watches"`
}

// Watch is a site whose traffic is reported.
type Watch struct {
	Site string `json:"site"`
	// Origins are the site's own and those of its API.
	Origins     []string `json:"origins"`
	Start       string   `json:"start"`
	Credentials bool     `json:"credentials"`
	// Headers and Fields name credentials in requests and forms, besides those that their names give away.
	Headers []string `json:"headers,omitempty"`
	Fields  []string `json:"fields,omitempty"`
}

// TrafficCursor says which reports have arrived. The extension keeps the others.
type TrafficCursor struct {
	// Run changes when the extension's background restarts, and its count with it.
	Run   string `json:"run"`
	After int    `json:"after"`
}

// TrafficBatch holds the reports that follow After.
type TrafficBatch struct {
	TrafficCursor
	Reports []TrafficReport `json:"reports"`
	// Last is the number of the newest report, which may not be in this batch.
	Last int `json:"last"`
}

// TrafficReport tells one thing. Site, Account and Time never come from a page.
type TrafficReport struct {
	Site    string `json:"site"`
	Account string `json:"account"`
	Time    int64  `json:"time"`
	Piece   *Piece `json:"piece,omitempty"`
	// Sighting is a request as the browser saw it, whoever made it.
	Sighting *Piece    `json:"sighting,omitempty"`
	Login    *Login    `json:"login,omitempty"`
	Tabs     *SiteTabs `json:"tabs,omitempty"`
	// Other is an origin that the site called, and that is not watched.
	Other string `json:"other,omitempty"`
	Lost  int    `json:"lost,omitempty"`
}

// Piece is what has happened to a request since its last piece. Each has the fields up to MediaType,
// so that a stream is taken up again after either side has restarted.
type Piece struct {
	ID        string `json:"id"`
	Seq       int    `json:"seq"`
	Via       string `json:"via" enum:"fetch,xhr,eventsource,websocket,worker,agent"`
	Method    string `json:"method"`
	URL       string `json:"url"`
	Status    int    `json:"status,omitempty"`
	MediaType string `json:"mediaType,omitempty"`
	// Began is when a page made the request, in Unix milliseconds.
	Began int64 `json:"began,omitempty"`

	RequestHeaders  map[string]string `json:"requestHeaders,omitempty"`
	RequestBody     string            `json:"requestBody,omitempty"`
	ResponseHeaders map[string]string `json:"responseHeaders,omitempty"`
	// Text goes on with the body. Messages are for a stream that the browser has split itself.
	Text     string            `json:"text,omitempty"`
	Messages []api.StreamEvent `json:"messages,omitempty"`
	Cut      string            `json:"cut,omitempty" enum:"binary,too large,lost"`
	End      string            `json:"end,omitempty" enum:"complete,abort,navigation,refresh,closed,error,unread"`
	Error    string            `json:"error,omitempty"`
}

// Login is the headers by which an origin knows the person.
type Login struct {
	Origin  string            `json:"origin"`
	Headers map[string]string `json:"headers"`
}

// SiteTabs lists an account's tabs, its own one first.
type SiteTabs struct {
	IDs []int `json:"ids"`
}

// SiteRequest is a request to make in an account's tab.
type SiteRequest struct {
	Site    string            `json:"site"`
	Account string            `json:"account"`
	ID      string            `json:"id"`
	Method  string            `json:"method"`
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body,omitempty"`
}
