package wire

import "github.com/tabwire/tabwire/api"

// Line is one node of a page. One without a role is text.
type Line struct {
	Depth   int      `json:"depth"`
	Role    string   `json:"role,omitempty"`
	Name    string   `json:"name,omitempty"`
	Ref     int      `json:"ref,omitempty"`
	Value   string   `json:"value,omitempty"`
	States  []string `json:"states,omitempty"`
	Options []string `json:"options,omitempty"`
	URL     string   `json:"url,omitempty"`
	// Placeholder is an empty field's hint, and Error the browser's objection to its value.
	Placeholder string `json:"placeholder,omitempty"`
	Error       string `json:"error,omitempty"`
	// Context is the text of the row or card that the node is in.
	Context string `json:"context,omitempty"`
	// Hints are words for find that a snapshot does not show, such as a field's type.
	Hints string `json:"hints,omitempty"`
	// Screen is how many viewport heights below the viewport's top the node is.
	Screen int `json:"screen,omitempty"`
}

// WalkParams say what part of a page to read.
type WalkParams struct {
	Target *api.Target `json:"target,omitempty"`
	// Limit is the number of characters after which the walk stops.
	Limit int `json:"limit"`
	// Screens keeps a page that is over the limit to so many viewport heights, and outlines the rest.
	Screens int `json:"screens,omitempty"`
	// Windowed does so without first trying to read all of it.
	Windowed      bool `json:"windowed,omitempty"`
	Interactive   bool `json:"interactive,omitempty"`
	IncludeHidden bool `json:"includeHidden,omitempty"`
	URLs          bool `json:"urls,omitempty"`
	// Search gives every line a ref, its context and its hints.
	Search bool `json:"search,omitempty"`
}

// View is a page, or a part of it, as lines.
type View struct {
	api.Navigation
	Lines []Line `json:"lines"`
	// Partial says that lines are missing.
	Partial bool   `json:"partial,omitempty"`
	Outline []Line `json:"outline,omitempty"`
	// Unseen counts the pieces of text that were left out because a person cannot see them.
	Unseen int `json:"unseen,omitempty"`
}

// Change is one region of a page, before and after.
type Change struct {
	Before []Line `json:"before"`
	After  []Line `json:"after"`
}

// Report is what an action caused. Go renders Regions and View into the Effects' text.
type Report struct {
	api.Effects
	Regions []Change `json:"regions,omitempty"`
	View    *View    `json:"view,omitempty"`
	// IsUnconfirmed says that the input went in and its effect was not seen. A note says what to check.
	IsUnconfirmed bool               `json:"isUnconfirmed,omitempty"`
	Trusted       bool               `json:"trusted"`
	Value         string             `json:"value,omitempty"`
	Fields        []api.FieldOutcome `json:"fields,omitempty"`
	Point         *api.Point         `json:"point,omitempty"`
	Scroll        *ScrollPosition    `json:"scroll,omitempty"`
	Matched       *Line              `json:"matched,omitempty"`
}

// ScrollPosition is how far something is scrolled, and how far it can be.
type ScrollPosition struct {
	X    int `json:"x"`
	Y    int `json:"y"`
	MaxX int `json:"maxX"`
	MaxY int `json:"maxY"`
}

// In Markup these two noncharacters stand for white space that the page shows, and that HTML would collapse.
const (
	KeptSpace = "\ufdd0"
	KeptTab   = "\ufdd1"
)

// Markup is the visible part of a page as plain HTML.
type Markup struct {
	api.Navigation
	HTML   string `json:"html"`
	Unseen int    `json:"unseen,omitempty"`
}

// Key is a key of a US keyboard, as keyboard events describe it.
type Key struct {
	Key     string `json:"key"`
	Code    string `json:"code"`
	KeyCode int    `json:"keyCode"`
	Text    string `json:"text,omitempty"`
	// Modifiers is a bit set: Alt 1, Control 2, Meta 4, Shift 8.
	Modifiers int `json:"modifiers,omitempty"`
	HoldMs    int `json:"holdMs,omitempty"`
}

// FileData is a file to upload.
type FileData struct {
	// Name is a path for a file of a folder.
	Name     string `json:"name"`
	MimeType string `json:"mimeType"`
	Data     []byte `json:"data"`
}

// Found says how an element can be found again, on another day.
type Found struct {
	Given api.Target `json:"given"`
	Role  string     `json:"role,omitempty"`
	Name  string     `json:"name,omitempty"`
	// Lasting is the name without the count that stands beside it, if there is one.
	Lasting string `json:"lasting,omitempty"`
	// Selector is for an element that its name does not tell from others.
	Selector string `json:"selector,omitempty"`
	// Within tells its row or section from others, if that is needed, and Row has all the texts that could.
	Within string   `json:"within,omitempty"`
	Row    []string `json:"row,omitempty"`
	// NameAt is as in api.Places, and RowAt has a WithinAt for each text of Row.
	NameAt string   `json:"nameAt,omitempty"`
	RowAt  []string `json:"rowAt,omitempty"`
	// IsLost says that nothing lasting tells it from others.
	IsLost bool `json:"isLost,omitempty"`
}

// TableParams are the parameters of ReadTable.
type TableParams struct {
	Target *api.Target `json:"target,omitempty"`
	// Again is the Place of a table that was read before.
	Again   string `json:"again,omitempty"`
	Rows    string `json:"rows,omitempty"`
	Next    string `json:"next,omitempty"`
	MaxRows int    `json:"maxRows"`
	// Patience is how long the page may scroll for rows, in milliseconds. The extension sets it.
	Patience float64 `json:"patience,omitempty"`
}

// Table is what a table, a grid or a list holds on one page.
type Table struct {
	Columns []string   `json:"columns"`
	Rows    [][]string `json:"rows"`
	// Keys tell the columns of a list apart, which has other ones from page to page.
	Keys   []string         `json:"keys,omitempty"`
	Place  string           `json:"place"`
	Chosen *api.ChosenTable `json:"chosen,omitempty"`
	// Missing says why the page has more rows than these.
	Missing string `json:"missing,omitempty"`
	// Total is how many rows the table says that it has, on all pages.
	Total  int      `json:"total,omitempty"`
	Notes  []string `json:"notes,omitempty"`
	IsBusy bool     `json:"isBusy,omitempty"`
	// Next is the ref of the control that was asked for, unless it is disabled or not there.
	Next int `json:"next,omitempty"`
	// Onward and Back name the controls that lead to other pages.
	Onward string `json:"onward,omitempty"`
	Back   string `json:"back,omitempty"`
	// IsLast says that the control that was asked for is disabled.
	IsLast bool `json:"isLast,omitempty"`
}

// Recording is what the person has done by hand, for a routine.
type Recording struct {
	Session string     `json:"session"`
	Steps   []HandStep `json:"steps" empty:"ok" max:"200"`
}

// HandStep is one step of a Recording.
type HandStep struct {
	api.Step
	Found []Found `json:"found,omitempty"`
	URL   string  `json:"url"`
	TabID int     `json:"tabId"`
	// IsPassword says that the text was for a secret field, and was not recorded.
	IsPassword bool `json:"isPassword,omitempty"`
}

// Replayed is how a routine has ended that the person ran in the side panel.
type Replayed struct {
	// Problem is why it stopped, and StoppedAt the number of that step, if it came as far as one.
	Problem   string `json:"problem,omitempty"`
	StoppedAt int    `json:"stoppedAt,omitempty"`
	// Read is what its reads gave.
	Read  string `json:"read,omitempty"`
	TabID int    `json:"tabId,omitempty"`
}
