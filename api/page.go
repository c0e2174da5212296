package api

import (
	"cmp"
	"slices"
)

// Page holds the parameters that every command on a page takes.
type Page struct {
	TabID    int  `json:"tabId,omitempty" min:"0" doc:"Default: the session's current tab, else the active tab."`
	Timeout  int  `json:"timeout,omitempty" min:"0" max:"600000" mcp:"-" doc:"Milliseconds. Default: 30000 for navigate, wait and reading a whole page, else 5000."`
	Takeover bool `json:"takeover,omitempty" mcp:"-" doc:"Take the tab although another session has leased it."`
}

// Target names an element in one way: by ref, by selector, by role and name, or by position.
type Target struct {
	Ref      string   `json:"ref,omitempty" doc:"A ref from a snapshot, such as e12."`
	Selector string   `json:"selector,omitempty" doc:"CSS, matched through shadow roots and frames. The first visible match counts."`
	Role     string   `json:"role,omitempty" doc:"An ARIA role, with name."`
	Name     string   `json:"name,omitempty" doc:"An accessible name or, without role, any visible text."`
	Within   string   `json:"within,omitempty" doc:"Text of the row, card, dialog or section that holds the element."`
	X        *float64 `json:"x,omitempty" doc:"CSS pixels from the viewport's left edge, with y."`
	Y        *float64 `json:"y,omitempty" doc:"CSS pixels from the viewport's top edge, with x."`
}

// Effects is what an action caused, and whatever else happened in its tab since the last reply.
type Effects struct {
	Changes        string       `json:"changes,omitempty" doc:"Snapshot lines that were added (+), removed (-) or changed (~)."`
	Navigation     *Navigation  `json:"navigation,omitempty"`
	Snapshot       string       `json:"snapshot,omitempty" doc:"A short snapshot of a newly loaded page."`
	Frames         []Navigation `json:"frames,omitempty" doc:"Frames of the page that have loaded another."`
	Messages       []string     `json:"messages,omitempty" doc:"Alerts and toasts that the page has shown, and that are not elsewhere in the reply."`
	NewTabs        []Tab        `json:"newTabs,omitempty"`
	Dialog         *Dialog      `json:"dialog,omitempty" doc:"Blocks the tab until dialog.handle answers it."`
	Downloads      []Download   `json:"downloads,omitempty"`
	ConsoleErrors  []string     `json:"consoleErrors,omitempty" mask:"text"`
	FailedRequests []string     `json:"failedRequests,omitempty" mask:"text"`
	InForce        string       `json:"inForce,omitempty" doc:"What the tab emulates, and its routes."`
	Notes          []string     `json:"notes,omitempty" mask:"text" doc:"Such as requests that are still running."`
}

// Add takes in what has happened later.
func (e *Effects) Add(later Effects) {
	e.Navigation = cmp.Or(later.Navigation, e.Navigation)
	e.Frames, e.Messages = slices.Concat(e.Frames, later.Frames), slices.Concat(e.Messages, later.Messages)
	e.NewTabs, e.Downloads = slices.Concat(e.NewTabs, later.NewTabs), slices.Concat(e.Downloads, later.Downloads)
	e.ConsoleErrors, e.FailedRequests = slices.Concat(e.ConsoleErrors, later.ConsoleErrors), slices.Concat(e.FailedRequests, later.FailedRequests)
	e.InForce = later.InForce
	e.Notes = slices.Concat(e.Notes, later.Notes)
}

// Navigation is where a tab went.
type Navigation struct {
	URL    string `json:"url" mask:"address"`
	Title  string `json:"title" mask:"address"`
	Status int    `json:"status,omitempty" doc:"The HTTP status, where there is one."`
}

// Dialog is an open alert, confirm, prompt or leave-page question.
type Dialog struct {
	Type    string `json:"type" enum:"alert,confirm,prompt,beforeunload"`
	Message string `json:"message"`
	Default string `json:"default,omitempty"`
}

// ActionResult is the reply to an action that was carried out.
type ActionResult struct {
	Success bool    `json:"success"`
	Outcome Outcome `json:"outcome,omitempty" enum:"done,unconfirmed" doc:"unconfirmed: the page got the input, but its effect could not be seen. The notes say what to check."`
	Trusted bool    `json:"trusted" doc:"Whether the page got real input events, not scripted ones."`
	TabID   int     `json:"tabId"`
	Effects
}

// Done is the result of a command that has nothing more to say.
type Done struct {
	Success bool `json:"success"`
}

// None is the parameters of a command that takes none.
type None struct{}
