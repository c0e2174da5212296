package top

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tabwire/tabwire/api"
)

// list is what a pane holds.
type list struct {
	title  string
	length int
	row    func(at, width int) row
	// empty stands in for the rows while there are none.
	empty span
}

func (m *model) list(p pane) list {
	return [paneCount]func() list{m.tabList, m.requestList, m.consoleList, m.callList}[p]()
}

func (m *model) tabList() list {
	l := list{title: "Tabs", length: len(m.listing.tabs), row: m.tabRow}
	switch {
	case m.link == nil:
	case len(m.status.Browsers) == 0:
		l.empty = span{"No browser is connected.", faint}
	case m.listing.err != nil:
		l.empty = problem(m.listing.err)
		if l.length > 0 {
			l.title += " (not of every browser)"
		}
	case m.listing.from != nil:
		l.empty = span{"No tab that this key may see.", faint}
	}
	return l
}

func (m *model) tabRow(at, width int) row {
	t := m.listing.tabs[at]
	mark, notes := span{"  ", plain}, ""
	if t.key() == m.selected {
		mark = span{"● ", accent}
	}
	if t.Session != "" {
		notes += " [" + t.Session + "]"
	}
	if len(m.status.Browsers) > 1 {
		notes += " " + t.browser
	}
	notes = cut(notes, width/3)
	title, address := t.Title, withoutScheme(t.URL)
	if title == "" || title == address {
		title, address = address, ""
	}
	return row{mark, {cut(title, width-2-widthOf(notes)), plain}, {notes, good}, {" " + address, faint}}
}

func (m *model) requestList() list {
	l := list{title: "Requests", length: len(m.requests), row: func(at, _ int) row {
		a := m.requests[at]
		return row{{a.Kind + " ", warning}, {withoutScheme(a.Origin) + " ", bold}, {a.Key + " ", faint}, {a.Action, plain}}
	}}
	switch {
	case m.link == nil:
	case m.isAdmin:
		l.empty = span{"Nothing waits for you.", faint}
	default:
		l.title += " (this key's new ones)"
		l.empty = span{"This key may not list or answer them without admin.", faint}
	}
	return l
}

func (m *model) consoleList() list {
	l := list{title: "Console", length: len(m.sight.console), row: func(at, _ int) row {
		message := m.sight.console[at]
		look := levelStyle(message.Level)
		return row{{clock(time.UnixMilli(message.Time)) + " ", faint}, {column(message.Level, 8), look}, {message.Text, look}}
	}}
	if m.sight.consoleErr != nil {
		l.empty = problem(m.sight.consoleErr)
	} else if m.sight.from != nil {
		l.empty = span{"Nothing since Tabwire attached to this tab.", faint}
	}
	return l
}

func (m *model) callList() list {
	l := list{title: "Calls", length: len(m.calls), row: m.callRow}
	switch {
	case m.link == nil:
	case m.isAdmin:
		l.empty = span{"No calls yet.", faint}
	default:
		l.title += " (this key's new ones)"
		l.empty = span{"This key may not see earlier calls, or those of other keys, without admin.", faint}
	}
	return l
}

func (m *model) callRow(at, width int) row {
	c := m.calls[at]
	outcome, took := bad, fmt.Sprint(c.Duration, " ms")
	switch c.Outcome {
	case "ok":
		outcome = good
	case "started":
		outcome, took = warning, ""
	case string(api.CodeConfirmationPending):
		outcome = warning
	}
	return row{
		{clock(c.Time) + " ", faint},
		{column(strings.TrimSuffix(c.Key+"/"+c.Session, "/"), min(width/6, 24)) + " ", plain},
		{column(c.Command, 16), bold},
		{fmt.Sprintf("%9s ", took), faint},
		{fmt.Sprintf("%-*s ", min(width/8, 12), c.Outcome), outcome},
		{withoutScheme(c.Site) + " ", plain},
		{c.Note, warning},
	}
}

func (m *model) previewBox(room size) box {
	b, note := box{title: "Preview"}, span{"Looking…", faint}
	t, isOpen := m.selectedTab()
	if isOpen {
		b.title = t.URL
	}
	switch {
	case m.link == nil:
		note = m.whyOffline()
	case m.selected == tabKey{}:
		note.text = "Choose a tab and press Enter to watch it."
	case m.listing.from == nil:
	case !isOpen && m.listing.err != nil:
		note = problem(m.listing.err)
	case !isOpen:
		note.text = "The tab has closed, or this key no longer sees it."
	case t.Status == "unloaded":
		note.text = "The browser has unloaded this tab, and a look would load it again."
	case m.sight.pictureErr != nil:
		note = problem(m.sight.pictureErr)
	case m.sight.picture != nil:
		b.lines, b.corner = m.drawn.of(m.sight.picture, room, m.hasColor), span{clock(m.sight.at), faint}
		return b
	}
	b.lines = fitAll(wrap(room.width, note), room)
	return b
}

func problem(err error) span {
	failure, isFailure := errors.AsType[*api.Error](err)
	switch {
	case !isFailure:
		return span{"Not shown: " + err.Error() + ".", warning}
	case failure.Code == api.CodeForbidden:
		return span{"This key may not see this. " + failure.Message, warning}
	}
	// The hint is for an agent.
	return span{failure.Message, warning}
}

func levelStyle(level string) style {
	switch level {
	case "error":
		return bad
	case "warning":
		return warning
	case "debug":
		return faint
	}
	return plain
}

func clock(at time.Time) string { return at.Local().Format(time.TimeOnly) }

func withoutScheme(url string) string {
	return strings.TrimPrefix(strings.TrimPrefix(url, "https://"), "http://")
}
