package fleet

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/gate"
)

// destination is a browser. Without a node it is on this one, and without a name it is the node's usual one.
type destination struct{ node, browser string }

func (p destination) String() string { return p.node + "/" + p.browser }

// destinationOf reads NODE/NAME. A browser here may have a slash in its own name.
func (f *Fleet) destinationOf(name string) destination {
	node, browser, hasNode := strings.Cut(name, "/")
	node = strings.ToLower(node)
	if !hasNode || f.Hub.Knows(name) {
		return destination{browser: name}
	} else if node == f.name() {
		node = ""
	}
	return destination{node, browser}
}

// route returns nil for a call that this node runs itself. A forwarded call is never forwarded again.
func (f *Fleet) route(ctx context.Context, call *gate.Call, entry gate.Entry) (gate.Run, error) {
	if call.Principal.ForwardedFor != "" || call.Principal.IsPage() {
		return nil, nil
	}
	remote, err := f.remoteSessionOf(ctx, call)
	if err != nil {
		return nil, err
	}
	c, isNamed := &routed{Fleet: f, call: call, entry: entry, session: remote}, call.Browser != ""
	if f.node.Load() == nil {
		return nil, c.needLocalSession(ctx)
	}
	if c.to = f.destinationOf(cmp.Or(call.Browser, remote.Browser)); c.to.node == "" {
		call.Browser = c.to.browser
	}
	switch {
	case c.handlers()[entry.Name] != nil:
		return c.handlers()[entry.Name], nil
	case c.to.node == "" && (call.Browser == "" || f.Hub.Knows(call.Browser)):
		return nil, c.pinSession(ctx, c.to)
	case c.to.node == "":
	case entry.Scope == api.ScopeAdmin && isNamed:
		return func(ctx context.Context) (any, error) { return f.forward(ctx, call, c.to) }, nil
	case entry.Scope == api.ScopeAgents:
		// A run has a session of its own.
		call.Browser = c.to.String()
	case entry.Name == "" || needsOnlyABrowser(call.Request):
		return c.forwardAndPin, nil
	}
	return nil, nil
}

// handlers take the place of those that know only this node.
func (c *routed) handlers() map[string]gate.Run {
	return map[string]gate.Run{api.BrowserList.Name: c.listBrowsers, api.BrowserUse.Name: c.useBrowser, api.SessionEnd.Name: c.endSession}
}

// needLocalSession keeps a session that was on another node's browser from getting one here unasked.
func (c *routed) needLocalSession(ctx context.Context) error {
	switch {
	case c.session.Browser == "":
	case c.Hub.Knows(c.call.Browser) || c.entry.Is(api.SpansNodes) && !c.entry.ReadOnly:
		return c.pinSession(ctx, destination{})
	case needsOnlyABrowser(c.call.Request) || c.entry.Is(api.StartsRun):
		return api.Errorf(api.CodeBrowserLost, "Nothing was sent, because the session is on %s and this daemon has not joined NATS.", words.Quote(c.session.Browser)).
			WithHint("Run tabwire serve with --nats, or choose a browser here with browser.use.")
	}
	return nil
}

// needsOnlyABrowser is false for what uses this node's files, models, plugins or sessions. The steps of such a call are routed one by one.
func needsOnlyABrowser(request api.Request) bool {
	return !gate.Includes(request, func(c api.Command) bool {
		return c.Name == "" || c.Is(api.SpansNodes) || slices.Contains([]api.Scope{api.ScopeAdmin, api.ScopeAgents, api.ScopeFiles}, c.Scope)
	})
}

// routed is a call, with where its session is and where it goes itself.
type routed struct {
	*Fleet
	call    *gate.Call
	entry   gate.Entry
	session store.RemoteSession
	to      destination
}

func (f *Fleet) remoteSessionOf(ctx context.Context, call *gate.Call) (store.RemoteSession, error) {
	if call.Session == "" {
		return store.RemoteSession{}, nil
	}
	return f.Gate.Store.RemoteSession(ctx, call.Principal.Name, call.Session)
}

// pinSession stores the browser that the session's later calls go to if they name none.
func (c *routed) pinSession(ctx context.Context, to destination) error {
	before := c.session
	c.session.Browser = ""
	if to.node != "" {
		c.session.Browser, c.session.Nodes = to.String(), slices.Compact(slices.Sorted(slices.Values(append(c.session.Nodes, to.node))))
	}
	if c.call.Session == "" || c.session.Browser == before.Browser && !before.IsAging {
		return nil
	}
	return c.Gate.Store.SaveRemoteSession(context.WithoutCancel(ctx), c.call.Principal.Name, c.call.Session, c.session)
}

func (c *routed) forwardAndPin(ctx context.Context) (any, error) {
	result, err := c.forward(ctx, c.call, c.to)
	// A name that is wrong must not move the session, and a failure on a page must not leave it behind.
	if failure := api.AsError(err); err == nil || c.call.URL != "" || failure.Result != nil && len(failure.Result.Steps) > 1 ||
		failure.Code == api.CodeBrowserLost && failure.Outcome != api.OutcomeNotDone {
		if failure := c.pinSession(ctx, c.to); failure != nil {
			c.Log.Error("session not saved", "session", c.call.Session, "error", failure)
		}
	}
	return result, err
}

// endSession ends it on every node that it has been on. One that is away ends it when it has gone idle.
func (c *routed) endSession(ctx context.Context) (any, error) {
	ended, err := runHere[api.SessionEndResult](ctx, c, nil)
	if err != nil || c.session.Nodes == nil {
		return ended, err
	}
	there, failures := onEach(c.session.Nodes, func(node string) (api.SessionEndResult, error) {
		return runThere(context.WithoutCancel(ctx), c, destination{node: node}, api.SessionEnd, api.None{})
	})
	for i, node := range c.session.Nodes {
		ended.Closed, ended.Kept = append(ended.Closed, there[i].Closed...), append(ended.Kept, there[i].Kept...)
		if failures[i] != nil {
			c.call.Tree.Warn("The session's tabs on the node " + node + " were not closed: " + api.AsError(failures[i]).Message)
		}
	}
	return ended, c.Gate.Store.DeleteRemoteSession(context.WithoutCancel(ctx), c.call.Principal.Name, c.call.Session)
}
