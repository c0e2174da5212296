package top

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"image"
	"image/png"
	"slices"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
)

const (
	// ownSession marks the dashboard's calls in the audit record. Reading takes no lease.
	ownSession  = "tabwire-top"
	callLimit   = 20 * time.Second
	statusLimit = 6 * time.Second
	maxCalls    = 500
	maxConsole  = 200
	// pictureSide has a pixel for each cell of the widest terminals.
	pictureSide = 480
)

var (
	errBrowserGone = errors.New("its browser is not connected")
	errPaused      = errors.New("agents are paused in this browser, which keeps top out too")
)

// link makes the calls of one connection to the daemon.
type link struct {
	// alive ends with the connection, and takes the calls under way with it.
	alive  context.Context
	daemon client.Client
}

func newLink(alive context.Context, daemon *client.Client) *link {
	l := &link{alive, *daemon}
	l.daemon.Session = ownSession
	return l
}

func (l *link) status() (api.Status, error) {
	ctx, cancel := context.WithTimeout(l.alive, statusLimit)
	defer cancel()
	return l.daemon.Status(ctx)
}

func call[P, R any](l *link, browser string, command api.Def[P, R], params P) (R, error) {
	ctx, cancel := context.WithTimeout(l.alive, callLimit)
	defer cancel()
	daemon := l.daemon
	daemon.Browser = browser
	return client.Do(ctx, &daemon, command, params)
}

// callBrowser makes sure of the browser first, since a call to a managed one that has quit would start it.
func callBrowser[P, R any](l *link, browser string, command api.Def[P, R], params P) (result R, err error) {
	status, err := l.status()
	at := slices.IndexFunc(status.Browsers, func(b api.Browser) bool { return b.Name == browser })
	switch {
	case err != nil:
		return result, err
	case at < 0:
		return result, errBrowserGone
	case status.Browsers[at].Paused:
		return result, errPaused
	}
	return call(l, browser, command, params)
}

// backlog is what happened before the connection. Only a key with the admin scope is told.
type backlog struct {
	isAdmin  bool
	keyName  string
	requests []api.Approval
	calls    []api.Activity
}

func (l *link) readPast() (backlog, error) {
	ctx, cancel := context.WithTimeout(l.alive, callLimit)
	defer cancel()
	response, err := l.daemon.Send(ctx, api.Request{Command: api.ApprovalList.Name})
	switch {
	case err != nil:
		return backlog{}, err
	case response.Error != nil && response.Error.Code == api.CodeForbidden:
		return backlog{}, nil
	case response.Error != nil:
		return backlog{}, response.Error
	}
	var open api.ApprovalListResult
	if err := json.Unmarshal(response.Result, &open); err != nil {
		return backlog{}, err
	}
	record, err := call(l, "", api.ActivityList, api.ActivityListParams{Limit: maxCalls})
	earlier := backlog{isAdmin: true, requests: open.Approvals, calls: record.Calls}
	// No command tells a key its name, but the record of its last call has it.
	if at := slices.IndexFunc(record.Calls, func(c api.Activity) bool { return c.CallID == response.ID }); at >= 0 {
		earlier.keyName = record.Calls[at].Key
	}
	return earlier, err
}

type tabKey struct {
	browser string
	id      int
}

type tab struct {
	api.Tab
	browser string
}

func (t tab) key() tabKey { return tabKey{t.browser, t.ID} }

// listing is the tabs of the browsers that gave them, and why any did not.
type listing struct {
	from *link
	tabs []tab
	err  error
}

func (l *link) listTabs(browsers []api.Browser) listing {
	list := listing{from: l}
	for _, browser := range browsers {
		result, err := callBrowser(l, browser.Name, api.TabList, api.None{})
		if err != nil {
			list.err = err
		}
		for _, one := range result.Tabs {
			list.tabs = append(list.tabs, tab{one, browser.Name})
		}
	}
	return list
}

// preview is one look at a tab.
type preview struct {
	from                   *link
	of                     tabKey
	at                     time.Time
	picture                image.Image
	console                []api.ConsoleMessage
	pictureErr, consoleErr error
}

func (l *link) look(of tabKey) preview {
	seen, page := preview{from: l, of: of, at: time.Now()}, api.Page{TabID: of.id}
	shot, err := callBrowser(l, of.browser, api.Screenshot, api.ScreenshotParams{Format: "png", MaxSide: pictureSide, Page: page})
	seen.pictureErr = err
	if err == nil {
		seen.picture, seen.pictureErr = png.Decode(bytes.NewReader(shot.Data))
	}
	log, err := callBrowser(l, of.browser, api.ConsoleRead, api.ConsoleReadParams{Limit: maxConsole, Page: page})
	seen.console, seen.consoleErr = log.Messages, err
	return seen
}

type answered struct {
	request  api.Approval
	decision string
	err      error
}

func (l *link) answer(request api.Approval, decision string) answered {
	_, err := call(l, "", api.ApprovalResolve, api.Answer{ID: request.ID, Decision: decision})
	return answered{request, decision, err}
}
