package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	json "github.com/go-json-experiment/json/v1"
	"github.com/jellydator/ttlcache/v3"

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
	// timePerInput is added for each of a run of keys, lines or points.
	timePerInput = 50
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
	// leases says that the session holds the tab.
	leases bool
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
	// An action was meant for the popup, unless the caller has been told that it has closed.
	if closed, opener := t.hub.LeaveClosedPopup(session, h.link); closed != 0 && p.TabID == 0 {
		if how == toAct {
			return nil, api.Errorf(api.CodeNoTab, "Tab %d has closed, so nothing was done.", closed).
				WithHint("The session is back in tab %d, which opened it. The next call goes there.", opener)
		}
		call.Tree.Meanwhile.Notes = append(call.Tree.Meanwhile.Notes, fmt.Sprintf("Tab %d has closed. The session is back in tab %d, which opened it.", closed, opener))
	}
	current, read := t.hub.Tabs(session, h.link)
	if err := h.needOwn(cmp.Or(p.TabID, current)); err != nil {
		return nil, err
	}
	// An action goes to the active tab that the session read, even if the person has switched tabs since.
	if how == toRead {
		read = 0
	}
	if h.tabID, h.isNamed = cmp.Or(p.TabID, current, read), p.TabID != 0; h.tabID == browser.LostTab || h.isNamed && how == toAct && t.hub.HasStaleIDs(session, h.link) {
		return nil, api.Errorf(api.CodeNoTab, "The browser has restarted, and this session's tab is gone. Nothing was done.").
			WithHint("Open the page again with navigate. Tabs have new ids, which tab.list (get_tabs) shows.")
	} else if h.tabID == 0 {
		active, err := run(ctx, h, wire.GetTab, api.None{})
		if err != nil {
			return nil, err
		}
		h.tabID = active.ID
		t.hub.SetRead(session, h.link, active.ID)
	}
	h.timeout = cmp.Or(p.Timeout, defaultTimeout)
	if how == toAct {
		h.leases = session.Name != ""
		return h, t.hub.Lease(session, h.link, h.tabID, p.Takeover)
	}
	t.hub.Renew(session, h.link, h.tabID)
	return h, nil
}

func (h *handle) needOwn(tabID int) error {
	if !h.call.Principal.KeepsToOwnTabs || h.tools.hub.HasMade(h.call.SessionID(), h.link, tabID) {
		return nil
	}
	return api.Errorf(api.CodeNoTab, "The person keeps this task to the tabs that it opens itself.").WithHint("Open the page with navigate, without a tabId.")
}

func (h *handle) key() browser.TabKey { return browser.TabKey{Run: h.link.Run, ID: h.tabID} }

// who names the caller for the person.
func (h *handle) who() string {
	return strings.TrimSuffix(h.call.Principal.Name+" · "+h.call.Session, " · ")
}

// run has the extension carry out an operation.
func run[P, R any](ctx context.Context, h *handle, op wire.Op[P, R], params P) (result R, err error) {
	request := wire.Request{Op: op.Name, TabID: h.tabID, Timeout: h.timeout, Files: h.files, Params: params, Who: h.who(), Strict: h.call.Strict}
	if h.leases {
		request.Session = h.call.SessionID().String()
	}
	request.TakesEffects = h.tools.hub.IsFreeFor(h.call.SessionID(), h.link, h.tabID)
	if request.Rules, err = h.rules(ctx, op.Traits); err != nil {
		return result, err
	}
	if op.OnPage && !op.Reads {
		h.tools.actors.Set(h.key(), actor{h.call.Principal, h.call.Session}, ttlcache.DefaultTTL)
	}
	var refusal error
	patience := time.Duration(h.timeout*max(h.rounds, 1)+overtime) * time.Millisecond
	reply, err := h.link.Call(ctx, request, patience, func(running context.Context, message wire.Message) wire.Decision {
		h.note(message, op.Traits)
		switch value, err := h.answer(running, *message.Question); {
		case err == nil:
			return wire.Decision{Verdict: wire.Allow, Value: value}
		case errors.Is(err, gate.ErrRecheck):
			return wire.Decision{Verdict: wire.Recheck}
		case running.Err() == nil:
			refusal = err
		}
		return wire.Decision{Verdict: wire.Deny}
	})
	if err != nil {
		return result, err
	}
	h.note(reply, op.Traits)
	if reply.Error == nil {
		err = json.Unmarshal(reply.Result, &result)
		return result, err
	}
	// A key must not keep others from a tab that it may not use itself.
	if reply.Error.Code == api.CodeForbidden && !request.Rules.OwnsTab && !h.call.Principal.Sites.Permit(reply.URL) {
		h.tools.hub.Release(h.call.SessionID(), h.link, h.tabID)
	}
	if missing := reply.Error.Missing; missing != "" && len(reply.Error.Candidates) == 0 {
		if reply.Error.Candidates = h.nearMatches(ctx, missing); len(reply.Error.Candidates) > 0 {
			reply.Error.Hint += " Near it:"
		}
	}
	return result, errorOf(reply.Error, api.AsError(refusal))
}

// note takes what an operation's question or reply tells of its tab.
func (h *handle) note(message wire.Message, op wire.Traits) {
	if !op.Leaves {
		h.visit(message.URL)
	}
	h.call.URL = cmp.Or(h.call.URL, message.URL)
	h.call.Tree.Secrets = append(h.call.Tree.Secrets, message.Secrets...)
	h.call.NoteFound(message.Found)
	h.call.TabID = cmp.Or(h.tabID, h.call.TabID)
	if message.Meanwhile != nil {
		h.call.Tree.Meanwhile.Add(*message.Meanwhile)
	}
	if failure := message.Error; h.isNamed && (failure == nil || failure.Code != api.CodeNoTab && failure.Code != api.CodeForbidden) {
		h.isNamed = false
		h.tools.hub.SetCurrent(h.call.SessionID(), h.link, h.tabID)
	}
}

// errorOf words a failure. If the daemon's own refusal has caused it, that says why.
func errorOf(failure *wire.Failure, refusal *api.Error) error {
	err := cmp.Or(refusal, &api.Error{Code: failure.Code, Message: words.Visible(failure.Message), Hint: words.Visible(failure.Hint)})
	err.Outcome = failure.Outcome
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
