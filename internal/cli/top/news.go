package top

import (
	"reflect"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/tabwire/tabwire/api"
)

func (m *model) hear(news tea.Msg) {
	switch news := news.(type) {
	case connected:
		m.link, m.offline, m.status, m.backlog = news.link, nil, news.status, news.backlog
		m.calls = slices.DeleteFunc(m.calls, m.isOwn)
		m.listPace, m.lookPace = throttle{}, throttle{}
		m.refresh()
	case disconnected:
		m.link, m.offline, m.status, m.requests, m.listing = nil, news.why, api.Status{}, nil, listing{}
		m.deselect()
	case api.Status:
		if !reflect.DeepEqual(news.Browsers, m.status.Browsers) {
			m.refresh()
		} else if news.Tabs != m.status.Tabs {
			m.relist()
		}
		m.status = news
		// When a browser comes back, the tab's number may be another tab's.
		if !slices.ContainsFunc(news.Browsers, func(b api.Browser) bool { return b.Name == m.selected.browser }) {
			m.deselect()
		}
	case api.Event:
		m.hearEvent(news)
	}
}

func (m *model) hearEvent(event api.Event) {
	switch {
	case event.Call != nil:
		m.hearCall(*event.Call)
	case event.Approval != nil:
		isSame := func(a api.Approval) bool { return a.ID == event.Approval.ID }
		if event.Type == api.EventApprovalClosed {
			m.requests = slices.DeleteFunc(m.requests, isSame)
		} else if event.Type == api.EventApprovalRequested && !slices.ContainsFunc(m.requests, isSame) {
			m.requests = append(m.requests, *event.Approval)
		}
	case event.Type == api.EventTabNavigated || event.Type == api.EventTabClosed:
		m.relist()
		if m.selected == (tabKey{event.Browser, event.TabID}) {
			m.lookPace.want(m.floor())
		}
	}
}

func (m *model) hearCall(c api.Activity) {
	if m.isOwn(c) {
		return
	}
	// The past has a call that was under way then, as "started".
	if at := slices.IndexFunc(m.calls, func(known api.Activity) bool { return known.CallID == c.CallID }); at >= 0 {
		m.calls[at] = c
	} else if m.calls = append(m.calls, c); len(m.calls) > maxCalls {
		m.calls = m.calls[1:]
		m.cursors[callsPane].dropFirst()
	}
	// Two dashboards must not keep each other fetching.
	if isDashboards(c) {
		return
	}
	if command, _ := api.Lookup(c.Command); !command.ReadOnly {
		m.relist()
	}
	// A record names no tab, so its site has to do.
	if t, isOpen := m.selectedTab(); isOpen && c.Site != "" && strings.HasPrefix(t.URL+"/", strings.TrimSuffix(c.Site, "/")+"/") {
		m.lookPace.want(m.floor())
	}
}

func isDashboards(c api.Activity) bool {
	command, _ := api.Lookup(c.Command)
	return c.Session == ownSession && command.ReadOnly && (command.Scope == api.ScopeRead || command.Scope == api.ScopeAdmin)
}

// isOwn checks the key too, or an agent could hide by naming its session so. A key without admin hears of no other.
func (m *model) isOwn(c api.Activity) bool {
	return isDashboards(c) && (!m.isAdmin || c.Key == m.keyName)
}
