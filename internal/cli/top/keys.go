package top

import tea "charm.land/bubbletea/v2"

// farthest is a move past the end of any list.
const farthest = 1 << 30

func (m *model) press(key string) tea.Cmd {
	switch {
	case key == "q" || key == "ctrl+c":
		return tea.Quit
	case key == "ctrl+z":
		return tea.Suspend
	case m.isCramped():
	case m.reader != nil:
		return m.pressInReader(key)
	case key == "r":
		m.refresh()
	case key == "z" || m.isZoomed && key == "esc":
		m.isZoomed = !m.isZoomed
	case len(key) == 1 && key[0] >= '1' && key[0] < '1'+byte(paneCount):
		m.focus, m.isZoomed = pane(key[0]-'1'), false
	case m.isZoomed:
	case key == "tab":
		m.focus = (m.focus + 1) % paneCount
	case key == "shift+tab":
		m.focus = (m.focus + paneCount - 1) % paneCount
	case key == "esc":
		m.deselect()
	case key == "enter":
		m.open()
	default:
		m.cursors[m.focus].move(moveOf(key, arrange(m.width, m.height).panes[m.focus].inner().height), m.list(m.focus).length)
	}
	return nil
}

func moveOf(key string, page int) int {
	switch key {
	case "up", "k":
		return -1
	case "down", "j":
		return 1
	case "pgup":
		return -page
	case "pgdown", "space":
		return page
	case "home", "g":
		return -farthest
	case "end", "G":
		return farthest
	}
	return 0
}

// open acts on the row under the cursor.
func (m *model) open() {
	at := m.cursors[m.focus].index(m.list(m.focus).length)
	switch {
	case at < 0:
	case m.focus == tabsPane:
		m.selectTab(m.listing.tabs[at].key())
	case m.focus == requestsPane:
		m.reader = requestReader(m.requests[at], m.now())
	case m.focus == consolePane:
		m.reader = consoleReader(m.sight.console[at])
	case m.focus == callsPane:
		m.reader = callReader(m.calls[at])
	}
}

func (m *model) pressInReader(key string) tea.Cmd {
	r := m.reader
	decision := r.decisionOf(key)
	switch {
	case key == "esc":
		m.reader = nil
	case decision == "":
		r.top = max(0, r.top+moveOf(key, m.body().inner().height))
	case m.whyUnanswerable() != "":
	case !r.isArmed:
		// A key that is held down, or typing that was meant for elsewhere, never gets through.
		r.steadySince = m.now()
	default:
		l := m.link
		m.reader = nil
		return func() tea.Msg { return l.answer(*r.request, decision) }
	}
	return nil
}

func (m *model) keyHelp() row {
	switch {
	case m.reader != nil:
		return m.readerHelp()
	case m.isZoomed:
		return keyRow("esc", "back", "r", "refresh", "q", "quit")
	case m.focus == tabsPane:
		return keyRow("tab", "pane", "↑↓", "move", "enter", "watch", "esc", "unwatch", "r", "refresh", "z", "zoom", "q", "quit")
	case m.focus == requestsPane:
		return keyRow("tab", "pane", "↑↓", "move", "enter", "read and answer", "r", "refresh", "z", "zoom", "q", "quit")
	}
	return keyRow("tab", "pane", "↑↓", "move", "enter", "read", "end", "follow", "r", "refresh", "z", "zoom", "q", "quit")
}

func (m *model) readerHelp() row {
	leave := keyRow("↑↓", "scroll", "esc", "back")
	switch request := m.reader.request; {
	case request == nil:
		return leave
	case m.whyUnanswerable() != "":
		return append(leave, span{m.whyUnanswerable(), warning})
	case !m.reader.isArmed:
		return leave
	case request.Kind == handoff:
		return append(leave, keyRow("y", "done", "n", "deny")...)
	}
	return append(leave, keyRow("y", "once", "A", "always for this key, site and kind", "n", "deny")...)
}

// keyRow takes keys, each followed by what it does.
func keyRow(pairs ...string) (help row) {
	for at := 0; at < len(pairs); at += 2 {
		help = append(help, span{" " + pairs[at], accent}, span{" " + pairs[at+1] + " ", plain})
	}
	return help
}
