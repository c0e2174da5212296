package commands

import (
	"context"
	"slices"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/version"
	"github.com/tabwire/tabwire/internal/browser"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/policy/access"
)

func describeBrowser(link *browser.Link) api.Browser {
	return api.Browser{Name: link.Name, Product: link.Product, Managed: link.Managed}
}

func (t *Tools) listBrowsers(ctx context.Context, call *gate.Call, _ api.None) (api.BrowserListResult, error) {
	// The session's own browser may be closed, and the list is how it finds another.
	own, err := t.hub.Link(ctx, call.SessionID(), call.Browser)
	if err != nil && !isCode(err, api.CodeNoBrowser) {
		return api.BrowserListResult{}, err
	}
	browsers, taken := []api.Browser{}, t.hub.Taken(call.SessionID())
	for _, link := range t.hub.Reachable(ctx, call.SessionID()) {
		described := describeBrowser(link)
		described.Current, described.Labels, described.Taken = link == own, t.hub.Labels(link), taken[link.Profile]
		browsers = append(browsers, described)
	}
	return api.BrowserListResult{Browsers: browsers}, nil
}

func (t *Tools) useBrowser(ctx context.Context, call *gate.Call, p api.BrowserUseParams) (api.Browser, error) {
	if call.Session == "" {
		return api.Browser{}, api.Errorf(api.CodeBadRequest, "Only a session can keep a choice of browser.").WithHint(`Send "session" with the request, or "browser" with each one.`)
	}
	if ways := slices.DeleteFunc([]bool{p.Name != "", p.Labels != nil, p.Profile != "", p.Temporary}, func(isGiven bool) bool { return !isGiven }); len(ways) != 1 {
		return api.Browser{}, api.Errorf(api.CodeBadRequest, "Give one of name, labels, profile and temporary.").WithHint("browser.list shows names and labels, and profile.list the profiles.")
	}
	var link *browser.Link
	var err error
	if p.Profile != "" || p.Temporary {
		if p.Name, err = t.profileFor(ctx, call, p.Profile); err != nil {
			return api.Browser{}, err
		}
	}
	if p.Name == "" {
		link, err = t.hub.Claim(call.SessionID(), p.Labels)
	} else {
		link, err = t.hub.Link(ctx, call.SessionID(), p.Name)
	}
	if err != nil {
		return api.Browser{}, err
	}
	t.hub.Use(call.SessionID(), link)
	described := describeBrowser(link)
	described.Current, described.Labels = true, t.hub.Labels(link)
	return described, nil
}

func (t *Tools) endSession(ctx context.Context, call *gate.Call, _ api.None) (api.SessionEndResult, error) {
	t.gate.EndSession(call)
	return t.end(ctx, call.SessionID())
}

func (t *Tools) end(ctx context.Context, session browser.SessionID) (result api.SessionEndResult, err error) {
	t.approvals.EndSession(session)
	browserRun, tabs := t.hub.End(session)
	if t.hub.EndTemporary(ctx, session, browserRun) {
		return api.SessionEndResult{Closed: append([]int{}, tabs...), Kept: []int{}}, nil
	}
	result = api.SessionEndResult{Closed: []int{}, Kept: append([]int{}, tabs...)}
	for _, link := range t.hub.Connected() {
		if link.Run != browserRun {
			continue
		}
		tidy := func(ctx context.Context) (api.SessionEndResult, error) {
			return run(ctx, t.own(link), wire.TidyTabs, wire.TidyParams{Tabs: tabs})
		}
		later := func() { _, _ = tidy(context.WithoutCancel(ctx)) } // a tab that cannot be closed is left to the person
		if len(tabs) > 0 && !link.PutOff(later) {
			result, err = tidy(ctx)
		}
		release := wire.Request{Op: wire.Release.Name, Session: session.String(), Timeout: actionTimeout}
		_, _ = link.Call(ctx, release, overtime*time.Millisecond, nil) // or else its tabs are let go when they are idle
	}
	return result, err
}

// own is a handle for what the daemon does on its own account.
func (t *Tools) own(link *browser.Link) *handle {
	return &handle{tools: t, call: &gate.Call{Tree: new(gate.CallTree)}, link: link, timeout: actionTimeout}
}

// Tidy ends the sessions whose agents went away without a word, and drops what nobody came back for.
func (t *Tools) Tidy(ctx context.Context, now time.Time) {
	for _, session := range t.hub.Idle(now) {
		_, _ = t.end(ctx, session) // a tab that cannot be closed is left to the person
	}
	t.actors.DeleteExpired()
	t.marks.DeleteExpired()
	t.readings.DeleteExpired()
	t.baselines.DeleteExpired()
	t.recordings.DeleteExpired()
	t.clipboards.DeleteExpired()
}

// Status asks each browser for its tabs, so it lists only those that answer now.
func (t *Tools) Status(ctx context.Context, principal access.Principal) api.Status {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	status := api.Status{Browsers: []api.Browser{}, Version: version.Number}
	for _, link := range t.hub.Reachable(ctx, browser.SessionID{Key: principal.Identity()}) {
		h := t.own(link)
		h.call.Principal = principal
		if result, err := run(ctx, h, wire.Status, api.None{}); err == nil {
			described := describeBrowser(link)
			described.Paused, described.SharedOnly = result.Paused, result.SharedOnly
			status.Connected, status.Browsers, status.Tabs = true, append(status.Browsers, described), status.Tabs+result.Tabs
		}
	}
	return status
}
