package fleet

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/schema"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/fleet/nats"
	"github.com/tabwire/tabwire/internal/gate"
)

// place is a browser. Without a node it is on this one, and without a name it is the node's usual one.
type place struct{ node, browser string }

func (p place) String() string { return p.node + "/" + p.browser }

// placeOf reads NODE/NAME. A browser here may have a slash in its own name.
func (f *Fleet) placeOf(name string) place {
	node, browser, hasNode := strings.Cut(name, "/")
	if node = strings.ToLower(node); !hasNode || f.Hub.Knows(name) {
		return place{browser: name}
	} else if node == f.name() {
		node = ""
	}
	return place{node, browser}
}

// route returns nil for a call that this node runs itself. A forwarded call is never forwarded again.
func (f *Fleet) route(ctx context.Context, call *gate.Call, entry gate.Entry) (gate.Run, error) {
	if call.Principal.ForwardedFor != "" || call.Principal.IsPage() {
		return nil, nil
	}
	stay, err := f.stayOf(ctx, call)
	if err != nil {
		return nil, err
	}
	c, isNamed := &routed{Fleet: f, call: call, entry: entry, stay: stay}, call.Browser != ""
	if f.node.Load() == nil {
		return nil, c.needAtHome(ctx)
	}
	if c.to = f.placeOf(cmp.Or(call.Browser, stay.Browser)); c.to.node == "" {
		call.Browser = c.to.browser
	}
	switch {
	case entry.Name == api.BrowserList.Name:
		return c.listBrowsers, nil
	case entry.Name == api.BrowserUse.Name:
		return c.useBrowser, nil
	case entry.Name == api.SessionEnd.Name:
		return c.endSession, nil
	case c.to.node == "" && (call.Browser == "" || f.Hub.Knows(call.Browser)):
		return nil, c.stayOn(ctx, c.to)
	case c.to.node == "":
	case entry.Scope == api.ScopeAdmin && isNamed:
		return func(ctx context.Context) (any, error) { return f.forward(ctx, call, c.to) }, nil
	case entry.Scope == api.ScopeAgents:
		// A run has a session of its own.
		call.Browser = c.to.String()
	case entry.Name == "" || needsOnlyABrowser(call.Command, call.Params):
		return c.forwardAndStay, nil
	}
	return nil, nil
}

// needAtHome keeps a session that was on another node's browser from getting one here unasked.
func (c *routed) needAtHome(ctx context.Context) error {
	switch {
	case c.stay.Browser == "":
	case c.Hub.Knows(c.call.Browser) || c.entry.Name == api.BrowserUse.Name || c.entry.Name == api.SessionEnd.Name:
		return c.stayOn(ctx, place{})
	case needsOnlyABrowser(c.call.Command, c.call.Params) || c.entry.Name == api.AgentRun.Name:
		return api.Errorf(api.CodeBrowserLost, "Nothing was sent, because the session is on %s and this daemon has not joined NATS.", words.Quote(c.stay.Browser)).
			WithHint("Run tabwire serve with --nats, or choose a browser here with browser.use.")
	}
	return nil
}

// needsOnlyABrowser is false for what uses this node's files, models, plugins or sessions. The steps of such a call are routed one by one.
func needsOnlyABrowser(name string, params json.RawMessage) bool {
	c, isBuiltIn := api.Lookup(name)
	if c.Name == api.Batch.Name {
		var batch api.BatchParams
		return schema.Decode(params, &batch) == nil && !slices.ContainsFunc(batch.Steps, func(step api.Step) bool { return !needsOnlyABrowser(step.Command, step.Params) })
	}
	return isBuiltIn && !slices.Contains([]api.Scope{api.ScopeAdmin, api.ScopeAgents, api.ScopeFiles}, c.Scope) &&
		!slices.Contains([]string{api.BrowserList.Name, api.BrowserUse.Name, api.SessionEnd.Name, api.FleetNodes.Name}, c.Name)
}

// routed is a call, with where its session is and where it goes itself.
type routed struct {
	*Fleet
	call  *gate.Call
	entry gate.Entry
	stay  store.Stay
	to    place
}

func (f *Fleet) stayOf(ctx context.Context, call *gate.Call) (store.Stay, error) {
	if call.Session == "" {
		return store.Stay{}, nil
	}
	return f.Gate.Store.Stay(ctx, call.Principal.Name, call.Session)
}

// stayOn keeps the session on a browser, as naming one does on a single machine.
func (c *routed) stayOn(ctx context.Context, to place) error {
	before := c.stay
	if c.stay.Browser = ""; to.node != "" {
		c.stay.Browser, c.stay.Nodes = to.String(), slices.Compact(slices.Sorted(slices.Values(append(c.stay.Nodes, to.node))))
	}
	if c.call.Session == "" || c.stay.Browser == before.Browser && !before.IsAging {
		return nil
	}
	return c.Gate.Store.SaveStay(context.WithoutCancel(ctx), c.call.Principal.Name, c.call.Session, c.stay)
}

func (c *routed) forwardAndStay(ctx context.Context) (any, error) {
	result, err := c.forward(ctx, c.call, c.to)
	// A name that is wrong must not move the session, and a failure on a page must not leave it behind.
	if failure := api.AsError(err); err == nil || c.call.URL != "" || failure.Result != nil && len(failure.Result.Steps) > 1 ||
		failure.Code == api.CodeBrowserLost && !nats.WasNotSent(failure) {
		if failure := c.stayOn(ctx, c.to); failure != nil {
			c.Log.Error("session not saved", "session", c.call.Session, "error", failure)
		}
	}
	return result, err
}

// endSession ends it on every node that it has been on. One that is away ends it when it has gone idle.
func (c *routed) endSession(ctx context.Context) (any, error) {
	ended, err := runHere[api.SessionEndResult](ctx, c, nil)
	if err != nil || c.stay.Nodes == nil {
		return ended, err
	}
	there, failures := onEach(c.stay.Nodes, func(node string) (api.SessionEndResult, error) {
		return runThere(context.WithoutCancel(ctx), c, place{node: node}, api.SessionEnd, api.None{})
	})
	for i, node := range c.stay.Nodes {
		if ended.Closed, ended.Kept = append(ended.Closed, there[i].Closed...), append(ended.Kept, there[i].Kept...); failures[i] != nil {
			c.call.Whole.Warn("The session's tabs on the node " + node + " were not closed: " + api.AsError(failures[i]).Message)
		}
	}
	return ended, c.Gate.Store.DeleteStay(context.WithoutCancel(ctx), c.call.Principal.Name, c.call.Session)
}
