package top

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/tabwire/tabwire/client"
)

func (m *model) View() tea.View {
	view := tea.NewView(strings.Join(m.screen(), "\n"))
	view.AltScreen = true
	return view
}

func (m *model) isCramped() bool { return m.width < minWidth || m.height < minHeight }

func (m *model) body() size { return size{m.width, m.height - barRows} }

func (m *model) screen() []string {
	var body []string
	switch {
	case m.isCramped():
		need := span{fmt.Sprintf("tabwire top needs %d×%d cells. q quits.", minWidth, minHeight), plain}
		return fitAll(wrap(max(2, m.width), need), size{m.width, m.height})
	case m.reader != nil:
		body = m.reader.draw(m.body())
	case m.isZoomed:
		body = m.previewBox(m.body().inner()).draw(m.body())
	default:
		body = m.dashboard()
	}
	footer := m.keyHelp()
	if m.notice.text != "" && m.reader == nil {
		footer = row{{" ", plain}, m.notice}
	}
	return slices.Concat([]string{m.statusRow().fit(m.width)}, body, []string{footer.fit(m.width)})
}

func (m *model) dashboard() []string {
	l := arrange(m.width, m.height)
	draw := func(p pane) []string { return m.listBox(p, l.panes[p].inner()).draw(l.panes[p]) }
	upper := beside(append(draw(tabsPane), draw(requestsPane)...), m.previewBox(l.preview.inner()).draw(l.preview))
	if l.isWide {
		return append(upper, beside(draw(consolePane), draw(callsPane))...)
	}
	return slices.Concat(upper, draw(consolePane), draw(callsPane))
}

func (m *model) listBox(p pane, room size) box {
	l, c := m.list(p), &m.cursors[p]
	b := box{title: fmt.Sprint(int(p)+1, " ", l.title), isFocused: p == m.focus}
	if l.length == 0 {
		b.lines = fitAll(wrap(room.width, l.empty), room)
		return b
	}
	top := c.scroll(l.length, room.height)
	for at := top; at < min(l.length, top+room.height); at++ {
		r := l.row(at, room.width)
		if b.isFocused && at == c.index(l.length) {
			r = r.highlighted(room.width)
		}
		b.lines = append(b.lines, r.fit(room.width))
	}
	if l.length > room.height {
		b.corner = span{fmt.Sprint(c.index(l.length)+1, "/", l.length), faint}
	}
	return b
}

// statusRow begins with what matters most, since a narrow terminal cuts its end.
func (m *model) statusRow() row {
	gap := span{"  ", plain}
	r := row{{" Tabwire", bold}, gap}
	if m.link == nil {
		return append(r, span{"○ not connected, trying again", bad})
	}
	r = append(r, span{"● connected", good}, gap)
	if len(m.requests) > 0 {
		r = append(r, span{fmt.Sprintf(" %d waiting ", len(m.requests)), alert}, gap)
	}
	if len(m.status.Browsers) == 0 {
		r = append(r, span{"no browser", warning}, gap)
	}
	for _, browser := range m.status.Browsers {
		r = append(r, span{browser.Name, plain})
		if browser.Paused {
			r = append(r, span{" ", plain}, span{" paused ", alert})
		} else if browser.SharedOnly {
			r = append(r, span{" (shared tabs only)", warning})
		}
		r = append(r, gap)
	}
	return append(r, span{withoutScheme(m.link.daemon.URL) + "  " + m.status.Version, faint})
}

func (m *model) whyOffline() span {
	switch {
	case m.offline == nil:
		return span{"Connecting…", faint}
	case errors.Is(m.offline, client.ErrNoDaemon):
		return span{"No daemon is running. One starts with an agent's first call, or with: tabwire up", warning}
	case errors.Is(m.offline, io.EOF) || errors.Is(m.offline, io.ErrUnexpectedEOF):
		return span{"The daemon closed the connection.", warning}
	}
	return span{"Not connected: " + m.offline.Error(), warning}
}
