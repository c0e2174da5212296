package commands

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/browser"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/render/snapshot"
)

// Timeouts, in milliseconds.
const (
	actionTimeout = 5000
	longTimeout   = 30_000
	// overtime covers what the extension adds to a deadline, to report on input that it has given.
	overtime = 10_000
)

// handle is one call's hold on a browser, and on one of its tabs unless tabID is 0.
type handle struct {
	tools   *Tools
	call    *gate.Call
	link    *browser.Link
	tabID   int
	timeout int
	// rounds is how many times over the operation may use its timeout.
	rounds int
	// isNamed says that the caller named the tab, which becomes current once it is known to exist.
	isNamed bool
	files   []string
	// approved lists what the person has approved for this call.
	approved []string
}

// use says how a call treats its tab.
type use int

const (
	toRead use = iota
	toAct
)

func (t *Tools) browser(ctx context.Context, call *gate.Call) (*handle, error) {
	link, err := t.hub.Link(ctx, call.SessionID(), call.Browser)
	return &handle{tools: t, call: call, link: link, timeout: actionTimeout}, err
}

// tab finds the tab that a call means, and leases it for an action.
func (t *Tools) tab(ctx context.Context, call *gate.Call, p api.Page, how use, defaultTimeout int) (*handle, error) {
	h, err := t.browser(ctx, call)
	if err != nil {
		return nil, err
	}
	session := call.SessionID()
	current, read := t.hub.Tabs(session, h.link)
	// An action goes to the active tab that the session read, even if the person has switched tabs since.
	if how == toRead {
		read = 0
	}
	if h.tabID, h.isNamed = cmp.Or(p.TabID, current, read), p.TabID != 0; h.tabID == 0 {
		active, err := run(ctx, h, wire.GetTab, api.None{})
		if err != nil {
			return nil, err
		}
		h.tabID = active.ID
		t.hub.SetRead(session, h.link, active.ID)
	}
	h.timeout = cmp.Or(p.Timeout, defaultTimeout)
	if how == toAct {
		return h, t.hub.Lease(session, h.link, h.tabID, p.Takeover)
	}
	t.hub.Renew(session, h.link, h.tabID)
	return h, nil
}

func (h *handle) key() browser.TabKey { return browser.TabKey{Run: h.link.Run, ID: h.tabID} }

// who names the caller for the person.
func (h *handle) who() string {
	return strings.TrimSuffix(h.call.Principal.Name+" · "+h.call.Session, " · ")
}

// run has the extension carry out an operation.
func run[P, R any](ctx context.Context, h *handle, op wire.Op[P, R], params P) (result R, err error) {
	patience := time.Duration(h.timeout*max(h.rounds, 1)+overtime) * time.Millisecond
	for {
		request := wire.Request{Op: op.Name, TabID: h.tabID, Timeout: h.timeout, Files: h.files, Params: params, Who: h.who()}
		if request.Rules, err = h.rules(ctx, op.Name); err != nil {
			return result, err
		}
		reply, err := h.link.Call(ctx, request, patience)
		if err != nil {
			return result, err
		}
		if op.Name != wire.Navigate.Name {
			h.visit(reply.URL)
		}
		h.call.URL = cmp.Or(h.call.URL, reply.URL)
		if h.isNamed && (reply.Error == nil || reply.Error.Code != api.CodeNoTab && reply.Error.Code != api.CodeForbidden) {
			h.tools.hub.SetCurrent(h.call.SessionID(), h.link, h.tabID)
		}
		// A key must not keep others from a tab that it may not use itself.
		if reply.Error != nil && reply.Error.Code == api.CodeForbidden && !request.Rules.OwnsTab && !h.call.Principal.Sites.Permit(reply.URL) {
			h.tools.hub.Release(h.call.SessionID(), h.link, h.tabID)
		}
		switch {
		case reply.Error == nil:
			err = json.Unmarshal(reply.Result, &result)
			return result, err
		case reply.Error.File != "" && len(h.files) < 3:
			// The extension stopped at a local file before doing anything, and asks whether it may go on.
			if err := h.allowFile(reply.Error.File); err != nil {
				return result, err
			}
		case reply.Error.Ask != nil && len(h.approved) < maxApprovals:
			if err := h.approve(ctx, request, *reply.Error.Ask); err != nil {
				return result, err
			}
		default:
			return result, errorOf(reply.Error)
		}
	}
}

func errorOf(failure *wire.Failure) error {
	err := &api.Error{Code: failure.Code, Message: words.Visible(failure.Message), Hint: words.Visible(failure.Hint)}
	if len(failure.Candidates) > 0 {
		err.Hint += "\n" + strings.Join(snapshot.Render(failure.Candidates), "\n")
	}
	if failure.Report != nil {
		err.Result = &api.Partial{Effects: effectsOf(*failure.Report), Fields: failure.Report.Fields}
	}
	return err
}

// onTab runs one operation on the tab that a call means.
func onTab[P, R any](ctx context.Context, t *Tools, call *gate.Call, p api.Page, how use, op wire.Op[P, R], params P) (result R, err error) {
	h, err := t.tab(ctx, call, p, how, actionTimeout)
	if err != nil {
		return result, err
	}
	return run(ctx, h, op, params)
}

// direct is the handler of a command that is one operation on the browser.
func direct[P, R any](t *Tools, op wire.Op[P, R]) func(context.Context, *gate.Call, P) (R, error) {
	return func(ctx context.Context, call *gate.Call, params P) (result R, err error) {
		h, err := t.browser(ctx, call)
		if err != nil {
			return result, err
		}
		return run(ctx, h, op, params)
	}
}
