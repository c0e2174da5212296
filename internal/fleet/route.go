package fleet

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/command"
	"github.com/tabwire/tabwire/internal/schema"
	"github.com/tabwire/tabwire/internal/store"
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
func (f *Fleet) route(ctx context.Context, call *command.Call, entry command.Entry) (command.Run, error) {
	if f.node.Load() == nil || call.Principal.IsForwarded || call.Principal.IsPage() {
		return nil, nil
	}
	stay, err := f.stayOf(ctx, call)
	to, isNamed := f.placeOf(stay.Browser), call.Browser != ""
	if isNamed {
		if to = f.placeOf(call.Browser); to.node == "" {
			call.Browser = to.browser
		}
	}
	c := &routed{f, call, entry, stay, to}
	switch {
	case err != nil:
		return nil, err
	case entry.Name == api.BrowserList.Name:
		return c.listBrowsers, nil
	case entry.Name == api.BrowserUse.Name:
		return c.useBrowser, nil
	case entry.Name == api.SessionEnd.Name:
		return c.endSession, nil
	case entry.Scope == api.ScopeAdmin && isNamed && to.node != "":
		return func(ctx context.Context) (any, error) { return f.forward(ctx, call, to) }, nil
	case !needsOnlyABrowser(call.Command, call.Params) && (entry.Name != "" || to.node == ""):
		return nil, nil
	case to.node == "":
		return nil, c.stayOn(ctx, to)
	}
	return c.forwardAndStay, nil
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
	call  *command.Call
	entry command.Entry
	stay  store.Stay
	to    place
}

func (f *Fleet) stayOf(ctx context.Context, call *command.Call) (store.Stay, error) {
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
	if err == nil || c.call.URL != "" {
		if failure := c.stayOn(ctx, c.to); failure != nil {
			c.Log.Error("session not saved", "session", c.call.Session, "error", failure)
		}
	}
	return result, err
}

// runHere runs the call's own handler, with other parameters if any are given.
func runHere[R any](ctx context.Context, c *routed, params any) (result R, err error) {
	call := *c.call
	if c.to.node != "" {
		call.Browser = ""
	}
	if params != nil {
		call.Params, _ = json.Marshal(params) // it holds only strings
	}
	run, err := c.entry.Decode(&call)
	if err != nil {
		return result, err
	}
	untyped, err := run(ctx)
	result, _ = untyped.(R)
	return result, err
}

// runThere runs a command on another node, in the call's session. It leaves the call as it is, so several may run at once.
func runThere[P, R any](ctx context.Context, c *routed, at place, def api.Def[P, R], params P) (result R, err error) {
	request := c.request(c.call, at)
	request.Command = def.Name
	request.Params, _ = json.Marshal(params) // it holds only strings
	got, err := c.send(ctx, at.node, c.call.Principal, message{Call: request})
	if err == nil {
		err = json.Unmarshal(got.Result, &result)
	}
	return result, err
}

// endSession ends it on every node that it has been on. One that is away ends it when it has gone idle.
func (c *routed) endSession(ctx context.Context) (any, error) {
	ended, err := runHere[api.SessionEndResult](ctx, c, nil)
	if err != nil || c.stay.Nodes == nil {
		return ended, err
	}
	for _, node := range c.stay.Nodes {
		there, failure := runThere(ctx, c, place{node: node}, api.SessionEnd, api.None{})
		if ended.Closed, ended.Kept = append(ended.Closed, there.Closed...), append(ended.Kept, there.Kept...); failure != nil {
			c.call.Whole.Warn("The session's tabs on the node " + node + " were not closed: " + api.AsError(failure).Message)
		}
	}
	return ended, c.Gate.Store.DeleteStay(context.WithoutCancel(ctx), c.call.Principal.Name, c.call.Session)
}
