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
