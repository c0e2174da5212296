package api

import "time"

// ActivityList reads the audit record.
var ActivityList = declare[ActivityListParams, ActivityListResult](Command{
	Name: "activity.list", Group: "admin", Scope: ScopeAdmin, ReadOnly: true, Traits: ForPerson,
	Summary: "List the latest calls of every key, refused ones too.",
})

// Activity is one call in the audit record. It holds no parameter and no result, so no secret.
type Activity struct {
	Time     time.Time `json:"time"`
	CallID   string    `json:"id"`
	Key      string    `json:"key"`
	Session  string    `json:"session"`
	Command  string    `json:"command"`
	Site     string    `json:"site" doc:"An origin."`
	Outcome  string    `json:"outcome" doc:"ok, an error code, or started for a call whose end is not known."`
	Duration int64     `json:"duration" doc:"Milliseconds."`
	Note     string    `json:"note,omitempty" doc:"Such as what the person approved."`
}

// ActivityListParams are the parameters of ActivityList. A call must pass every filter that is given.
type ActivityListParams struct {
	Key     string `json:"key,omitempty" doc:"A key's name."`
	Session string `json:"ofSession,omitempty" doc:"A session's name."`
	Command string `json:"command,omitempty" doc:"A command, or a family such as tab."`
	Site    string `json:"site,omitempty" doc:"A part of the origin."`
	Outcome string `json:"outcome,omitempty" doc:"ok, an error code, or failed for any error."`
	Since   string `json:"since,omitempty" doc:"An age such as 2h or 7d, a date, or a time in RFC 3339."`
	Limit   int    `json:"limit,omitempty" min:"1" max:"10000" doc:"The newest so many. Default: 100."`
	Cursor  string `json:"cursor,omitempty" doc:"From the last reply: go on with older calls."`
	Format  string `json:"format,omitempty" enum:"jsonl,csv" doc:"Give the calls as text. The CSV header comes with the oldest part."`
}

// ActivityListResult is the result of ActivityList.
type ActivityListResult struct {
	Calls  []Activity `json:"calls" doc:"Oldest first."`
	Text   string     `json:"text,omitempty"`
	Cursor string     `json:"cursor,omitempty" doc:"Present when there are older calls."`
}

// The types of an Event.
const (
	EventCall              = "call"
	EventApprovalRequested = "approval_requested"
	EventApprovalClosed    = "approval_closed"
	EventTabNavigated      = "tab_navigated"
	EventTabClosed         = "tab_closed"
	EventBrowserConnected  = "browser_connected"
	EventBrowserLost       = "browser_lost"
	EventNodeConnected     = "node_connected"
	EventNodeLost          = "node_lost"
	EventAgent             = "agent_event"
	EventsLost             = "events_lost"
)

// Event is one message of GET /api/v1/events. Later releases add types.
type Event struct {
	Type     string    `json:"type" doc:"call, approval_requested, approval_closed, tab_navigated, tab_closed, browser_connected, browser_lost, node_lost, node_connected, agent_event or events_lost."`
	Time     time.Time `json:"time"`
	Node     string    `json:"node,omitempty" doc:"The other machine that it comes from."`
	Browser  string    `json:"browser,omitempty"`
	TabID    int       `json:"tabId,omitempty"`
	URL      string    `json:"url,omitempty"`
	Call     *Activity `json:"call,omitempty"`
	Approval *Approval `json:"approval,omitempty"`
	Decision string    `json:"decision,omitempty" doc:"Empty for a request that expired or was replaced."`
	Run      *RunEvent `json:"run,omitempty"`
	Lost     int       `json:"lost,omitempty" doc:"How many events this reader was too slow for."`
}
