package wire

import (
	"reflect"

	"github.com/tabwire/tabwire/api"
)

// Op is an operation of the extension's, with its parameter and result types.
type Op[P, R any] struct{ Name string }

// Signature describes an Op for the TypeScript generator.
type Signature struct {
	Name           string
	Params, Result reflect.Type
}

// Signatures lists every Op.
var Signatures []Signature

func op[P, R any](name string) Op[P, R] {
	Signatures = append(Signatures, Signature{name, reflect.TypeFor[P](), reflect.TypeFor[R]()})
	return Op[P, R]{name}
}

// Operations on one tab's page. They run in the order in which they were sent.
var (
	Navigate     = op[api.NavigateParams, Report]("navigate")
	Walk         = op[WalkParams, View]("walk")
	ReadMarkup   = op[MarkupParams, Markup]("markup")
	Query        = op[api.QueryParams, api.QueryResult]("query")
	Wait         = op[api.WaitParams, Report]("wait")
	Evaluate     = op[api.EvaluateParams, api.EvaluateResult]("evaluate")
	Click        = op[ClickParams, Report]("click")
	Hover        = op[api.Target, Report]("hover")
	Drag         = op[DragParams, Report]("drag")
	Scroll       = op[api.ScrollParams, Report]("scroll")
	Type         = op[TypeParams, Report]("type")
	Press        = op[PressParams, Report]("press")
	Fill         = op[FillParams, Report]("fill")
	Upload       = op[UploadParams, Report]("upload")
	Paste        = op[PasteParams, Report]("paste")
	ReadyPaste   = op[PasteParams, api.Navigation]("readyPaste")
	AwaitPaste   = op[api.None, Report]("awaitPaste")
	AnswerDialog = op[api.DialogHandleParams, Report]("answerDialog")
	Screenshot   = op[api.ScreenshotParams, api.ScreenshotResult]("screenshot")
	PDF          = op[api.PagePDFParams, api.Media]("pdf")
	SetViewport  = op[api.ViewportSetParams, api.Viewport]("setViewport")
	ReadConsole  = op[api.ConsoleReadParams, api.ConsoleReadResult]("readConsole")
	HandOver     = op[api.None, api.Tab]("handOver")
	Resume       = op[api.None, Report]("resume")
	ReadNetwork  = op[api.NetworkReadParams, api.NetworkReadResult]("readNetwork")
)

// Operations on the browser. They wait for no page.
var (
	Status          = op[api.None, BrowserStatus]("status")
	ListWindows     = op[api.None, api.WindowListResult]("listWindows")
	CreateWindow    = op[api.WindowCreateParams, api.Window]("createWindow")
	CloseWindow     = op[api.WindowParams, api.Done]("closeWindow")
	FocusWindow     = op[api.WindowParams, api.Window]("focusWindow")
	GetTab          = op[api.None, api.Tab]("getTab")
	CreateTab       = op[CreateTabParams, api.Tab]("createTab")
	UpdateTab       = op[api.TabUpdateParams, api.Tab]("updateTab")
	CloseTab        = op[api.None, api.Done]("closeTab")
	TidyTabs        = op[TidyParams, api.SessionEndResult]("tidyTabs")
	GetCookies      = op[api.CookieGetParams, api.CookiesResult]("getCookies")
	SetCookie       = op[api.CookieSetParams, api.CookiesResult]("setCookie")
	SearchHistory   = op[api.SearchParams, api.HistorySearchResult]("searchHistory")
	ListVisits      = op[api.HistoryVisitsParams, api.HistoryVisitsResult]("listVisits")
	SearchBookmarks = op[api.SearchParams, api.BookmarksResult]("searchBookmarks")
	GetBookmark     = op[api.BookmarkGetParams, api.Bookmark]("getBookmark")
	CreateBookmark  = op[api.BookmarkCreateParams, api.Bookmark]("createBookmark")
	SearchDownloads = op[api.SearchParams, api.DownloadsResult]("searchDownloads")
	StartDownload   = op[api.DownloadStartParams, api.Download]("startDownload")
)

// MarkupParams are the parameters of ReadMarkup.
type MarkupParams struct {
	Target *api.Target `json:"target,omitempty"`
}

// ClickParams are the parameters of Click.
type ClickParams struct {
	Target    api.Target `json:"target"`
	Button    string     `json:"button" enum:"left,right,middle"`
	Count     int        `json:"count"`
	Modifiers int        `json:"modifiers"`
}

// DragParams are the parameters of Drag.
type DragParams struct {
	From api.Target `json:"from"`
	To   api.Target `json:"to"`
}

// TypeParams are the parameters of Type. Without a target it types into the focused element.
type TypeParams struct {
	Target *api.Target `json:"target,omitempty"`
	Text   string      `json:"text"`
	// Keys spell Text. One with no Key is text that no keyboard has, and is inserted whole.
	Keys   []Key `json:"keys"`
	Clear  bool  `json:"clear"`
	Submit bool  `json:"submit"`
}

// PressParams are the parameters of Press.
type PressParams struct {
	Target *api.Target `json:"target,omitempty"`
	Key    Key         `json:"key"`
}

// FillParams are the parameters of Fill.
type FillParams struct {
	Fields []FillField `json:"fields"`
}

// FillField is one field of a Fill.
type FillField struct {
	Label  string     `json:"label"`
	Target api.Target `json:"target"`
	Value  string     `json:"value"`
	// Keys spell Value, for a field that takes only keystrokes.
	Keys []Key `json:"keys"`
	// Expect refuses a field of another kind.
	Expect string `json:"expect,omitempty" enum:"choice,toggle"`
}

// UploadParams are the parameters of Upload.
type UploadParams struct {
	Target api.Target `json:"target"`
	Files  []FileData `json:"files"`
}

// CreateTabParams are the parameters of CreateTab, which opens a blank tab.
type CreateTabParams struct {
	Active   bool   `json:"active"`
	WindowID int    `json:"windowId,omitempty"`
	Group    string `json:"group,omitempty"`
}

// TidyParams are the parameters of TidyTabs.
type TidyParams struct {
	Tabs []int `json:"tabs"`
}

// PasteParams are the parameters of Paste and ReadyPaste. Without a target, the focused element is meant.
type PasteParams struct {
	Target *api.Target `json:"target,omitempty"`
	// Content is what the session wrote, and all that the page may get.
	Content *Clipboard `json:"content,omitempty"`
}

// Clipboard is an image, or HTML, text or both.
type Clipboard struct {
	Text string `json:"text,omitempty"`
	HTML string `json:"html,omitempty"`
	PNG  []byte `json:"png,omitempty"`
}

// BrowserStatus is the result of Status, which works while agents are paused.
type BrowserStatus struct {
	Tabs       int  `json:"tabs"`
	Paused     bool `json:"paused"`
	SharedOnly bool `json:"sharedOnly"`
}
