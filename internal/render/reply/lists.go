package reply

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/render/snapshot"
)

// maxBody is how much of a body is shown as text. The JSON result has more.
const maxBody = 8000

func (w *writer) listResult(result any) bool {
	switch r := result.(type) {
	case api.Tab:
		w.tabs("", r)
	case api.TabCreateResult:
		w.tabs("", r.Tab)
		w.effects(r.Effects)
	case api.TabListResult:
		w.tabs("", r.Tabs...)
	case api.Window:
		w.windows(r)
	case api.WindowListResult:
		w.windows(r.Windows...)
	case api.Browser:
		w.browsers(r)
	case api.BrowserListResult:
		w.browsers(r.Browsers...)
		for _, failure := range r.Unreachable {
			w.own("%s/ is not listed: %s", failure.Node, failure.Message)
		}
	case api.FleetNodesResult:
		for _, node := range r.Nodes {
			w.own("%s (%s)%s%s", node.Name, node.Version, suffixIf(node.IsSelf, "this node"), suffixIf(!node.IsSelf && !node.HasKey, "no key"))
		}
	case api.QueryResult:
		w.elements(r)
	case api.ConsoleReadResult:
		for _, message := range r.Messages {
			w.line("%s %s%s", message.Level, snapshot.Quote(message.Text), suffixIf(message.Source != "", words.Visible(message.Source)))
		}
		w.capture(len(r.Messages), r.Capture)
	case api.NetworkReadResult:
		for _, request := range r.Requests {
			w.request(request)
		}
		w.capture(len(r.Requests), r.Capture)
	case api.Download:
		w.line("%s", describeDownload(r))
	case api.DownloadsResult:
		for _, download := range r.Downloads {
			w.line("%s from %s", describeDownload(download), download.URL)
		}
	case api.HistorySearchResult:
		for _, item := range r.Items {
			w.line("%s %s, %s", item.LastVisit, snapshot.Place(api.Navigation{URL: item.URL, Title: item.Title}), words.Count(item.VisitCount, "visit"))
		}
	case api.HistoryVisitsResult:
		for _, visit := range r.Visits {
			w.line("%s %s", visit.Time, visit.Transition)
		}
	case api.Bookmark:
		w.bookmarks(r)
	case api.BookmarksResult:
		w.bookmarks(r.Bookmarks...)
	case api.ClipboardWriteResult:
		w.own("ok")
		w.effects(api.Effects{Notes: r.Notes})
	case api.SessionEndResult:
		w.own("Closed %s%s.", words.Count(len(r.Closed), "tab"), suffixIf(len(r.Kept) > 0, fmt.Sprintf("and kept %v", r.Kept)))
	default:
		return false
	}
	return true
}

func suffixIf(isSet bool, text string) string {
	if isSet {
		return " " + text
	}
	return ""
}

func (w *writer) tabs(indent string, tabs ...api.Tab) {
	for _, tab := range tabs {
		w.line("%s%s%s%s%s%s", indent, snapshot.Header(tab.ID, api.Navigation{URL: tab.URL, Title: tab.Title}), suffixIf(tab.Active, "active"),
			suffixIf(tab.Status != "complete", tab.Status), suffixIf(tab.Current, "current"), suffixIf(tab.Session != "" && !tab.Current, "leased to "+strconv.Quote(tab.Session)))
	}
}

func (w *writer) windows(windows ...api.Window) {
	for _, window := range windows {
		w.line("window %d %dx%d %s%s", window.ID, window.Width, window.Height, window.State, suffixIf(window.Focused, "focused"))
		w.tabs("  ", window.Tabs...)
	}
}

func (w *writer) browsers(browsers ...api.Browser) {
	for _, browser := range browsers {
		w.own("%s (%s)%s%s%s", browser.Name, browser.Product, suffixIf(browser.Current, "current"),
			suffixIf(browser.Node != "" && browser.Taken, "taken"), suffixIf(browser.Node != "", "labels="+strings.Join(browser.Labels, ",")))
	}
}

func (w *writer) bookmarks(bookmarks ...api.Bookmark) {
	for _, bookmark := range bookmarks {
		w.line("id=%s %s", bookmark.ID, snapshot.Place(api.Navigation{URL: cmp.Or(bookmark.URL, "(folder)"), Title: bookmark.Title}))
	}
}

func (w *writer) elements(r api.QueryResult) {
	for _, element := range r.Elements {
		text := fmt.Sprintf("<%s>%s [%s]%s", element.Tag, suffixIf(element.Text != "", snapshot.Quote(element.Text)), element.Ref, suffixIf(!element.Visible, "hidden"))
		for _, name := range slices.Sorted(maps.Keys(element.Attrs)) {
			text += fmt.Sprintf(" %s=%s", name, snapshot.Quote(words.Clip(element.Attrs[name], 300)))
		}
		w.line("%s", text)
	}
	if more := r.Total - len(r.Elements); more > 0 {
		w.own("(%d more: raise limit)", more)
	}
}

func (w *writer) request(r api.NetworkRequest) {
	outcome := cmp.Or(r.Error, "pending")
	if r.Status != 0 {
		outcome = strconv.Itoa(r.Status) + suffixIf(r.Error != "", r.Error)
	} else if r.Type == "worker" {
		// Chromium does not tell the page's debugger how it was answered.
		outcome = cmp.Or(r.Error, "sent")
	}
	w.line("id=%d %s %s %s %s %dms", r.ID, r.Method, outcome, words.Clip(r.URL, 300), r.Type, r.Duration)
	w.message(">", r.RequestHeaders, r.RequestBody)
	w.message("<", r.ResponseHeaders, r.ResponseBody)
	if t := r.Timing; t != nil {
		w.line("dns %.0f ms, connect %.0f ms, wait %.0f ms, %d bytes", t.DNS, t.Connect, t.Wait, r.Size)
	}
	for _, frame := range r.Frames {
		w.line("%s %s", map[bool]string{true: ">", false: "<"}[frame.Sent], snapshot.Quote(frame.Text))
	}
	w.line("%s", r.BodyNote)
}

func (w *writer) message(mark string, headers map[string]string, body string) {
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		w.line("%s %s: %s", mark, name, words.Clip(words.Visible(headers[name]), 500))
	}
	if body != "" {
		w.line("%s body: %s", mark, words.Clip(words.Visible(body), maxBody))
	}
}

func (w *writer) capture(shown int, capture api.Capture) {
	w.own("(%d shown%s; capture began %s)", shown, suffixIf(capture.Omitted > 0, fmt.Sprintf("and %d older left out", capture.Omitted)), capture.Since)
}
