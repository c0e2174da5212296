package top

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/tabwire/tabwire/api"
)

const (
	tickInterval = 150 * time.Millisecond
	noticeTime   = 5 * time.Second
	// maxFollowUps bounds the fetches that wait for a page to load, which it may never do.
	maxFollowUps = 3
)

type pane int

const (
	tabsPane pane = iota
	requestsPane
	consolePane
	callsPane
	paneCount
)

type tick struct{}

type model struct {
	news feed
	now  func() time.Time

	// link is nil while there is no connection, and offline then says why.
	link    *link
	offline error
	status  api.Status
	backlog
	listing listing
	// selected is zero until the person chooses a tab.
	selected tabKey
	sight    preview

	listPace, lookPace throttle
	followUps          int
	isTicking          bool

	width, height int
	hasColor      bool
	focus         pane
	cursors       [paneCount]cursor
	reader        *reader
	isZoomed      bool
	drawn         drawing
	notice        span
	noticeEnds    time.Time
}

func newModel(news feed) *model {
	m := &model{news: news, now: time.Now}
	m.cursors[consolePane], m.cursors[callsPane] = logCursor, logCursor
	return m
}

func (m *model) Init() tea.Cmd { return m.news.next }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
		if m.reader != nil {
			m.reader.steadySince = m.now()
		}
	case tea.ColorProfileMsg:
		m.hasColor = msg.Profile >= colorprofile.ANSI
	case tea.KeyPressMsg:
		cmd = m.press(msg.String())
	case tick:
		m.isTicking = false
	case newsBatch:
		for _, one := range msg {
			m.hear(one)
		}
		cmd = m.news.next
	case listing:
		m.takeListing(msg)
	case preview:
		m.takeSight(msg)
	case answered:
		m.takeAnswer(msg)
	}
	return m, tea.Batch(cmd, m.fetch(), m.keepTime())
}

// keepTime ticks only while something waits on the clock.
func (m *model) keepTime() tea.Cmd {
	if !m.now().Before(m.noticeEnds) {
		m.notice = span{}
	}
	if m.reader != nil {
		m.reader.isArmed = m.now().Sub(m.reader.steadySince) >= armingTime
	}
	isWaiting := m.listPace.isWanted || m.lookPace.isWanted || m.notice.text != "" || m.reader != nil && !m.reader.isArmed
	if m.isTicking || !isWaiting {
		return nil
	}
	m.isTicking = true
	return tea.Tick(tickInterval, func(time.Time) tea.Msg { return tick{} })
}

func (m *model) fetch() tea.Cmd {
	l, browsers, selected := m.link, m.status.Browsers, m.selected
	if l == nil {
		m.listPace, m.lookPace = throttle{}, throttle{}
		return nil
	}
	if m.listPace.start(m.now()) {
		return func() tea.Msg { return l.listTabs(browsers) }
	}
	// A list under way may show that the tab is gone.
	if !m.listPace.isRunning && m.lookPace.start(m.now()) {
		// A look would make the browser load a tab that it has put away.
		if t, isOpen := m.selectedTab(); isOpen && t.Status != "unloaded" {
			return func() tea.Msg { return l.look(selected) }
		}
		m.lookPace.end(m.now())
	}
	return nil
}

func (m *model) floor() time.Duration {
	if m.isAdmin {
		return eventFloor
	}
	return sharedKeyFloor
}

func (m *model) relist() {
	m.listPace.want(m.floor())
	m.followUps = 0
}

func (m *model) refresh() {
	m.listPace.want(askedFloor)
	m.lookPace.want(askedFloor)
	m.followUps = 0
}

func (m *model) indexOf(key tabKey) int {
	return slices.IndexFunc(m.listing.tabs, func(t tab) bool { return t.key() == key })
}

func (m *model) selectedTab() (tab, bool) {
	if at := m.indexOf(m.selected); at >= 0 {
		return m.listing.tabs[at], true
	}
	return tab{}, false
}

func (m *model) selectTab(key tabKey) {
	if key != m.selected {
		m.selected, m.sight, m.cursors[consolePane] = key, preview{}, logCursor
	}
	m.refresh()
}

func (m *model) deselect() { m.selected, m.sight = tabKey{}, preview{} }

func (m *model) takeListing(list listing) {
	if list.from != m.link {
		return
	}
	m.listPace.end(m.now())
	before, _ := m.selectedTab()
	var underCursor tabKey
	if at := m.cursors[tabsPane].index(len(m.listing.tabs)); at >= 0 {
		underCursor = m.listing.tabs[at].key()
	}
	m.listing = list
	if at := m.indexOf(underCursor); at >= 0 {
		m.cursors[tabsPane].at = at
	}
	if after, isOpen := m.selectedTab(); !isOpen {
		m.sight = preview{}
	} else if after.URL != before.URL || after.Status != before.Status {
		m.lookPace.want(m.floor())
	}
	if m.followUps < maxFollowUps && slices.ContainsFunc(list.tabs, func(t tab) bool { return t.Status == "loading" }) {
		m.followUps++
		m.listPace.want(m.floor())
	}
}

func (m *model) takeSight(seen preview) {
	if seen.from != m.link {
		return
	}
	m.lookPace.end(m.now())
	if _, isOpen := m.selectedTab(); isOpen && seen.of == m.selected {
		m.sight = seen
	}
}

func (m *model) takeAnswer(a answered) {
	m.notice, m.noticeEnds = span{"Answered " + a.decision + ": " + a.request.Kind + " for " + a.request.Key, good}, m.now().Add(noticeTime)
	if a.err != nil {
		m.notice = span{"Not answered: " + a.err.Error(), bad}
	}
}
