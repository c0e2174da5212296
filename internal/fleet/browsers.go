package fleet

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/schema"
	"github.com/tabwire/tabwire/internal/browser"
)

const (
	// listLimit keeps a node that has frozen from holding up the list of all.
	listLimit = 3 * time.Second
	// askedAtOnce is how many nodes are asked for a free browser in each round.
	askedAtOnce = 8
)

func onNode(node string, b api.Browser) api.Browser {
	b.Node, b.Name = node, node+"/"+b.Name
	return b
}

func (c *routed) gather(ctx context.Context, nodes []string) (all api.BrowserListResult) {
	ctx, cancel := context.WithTimeout(ctx, listLimit)
	defer cancel()
	lists, failures := onEach(nodes, func(node string) (api.BrowserListResult, error) {
		at := destination{node: node}
		if node == c.to.node {
			at = c.to
		}
		return runThere(ctx, c, at, api.BrowserList, api.None{})
	})
	for i, node := range nodes {
		for _, b := range lists[i].Browsers {
			b.Current = b.Current && node == c.to.node
			all.Browsers = append(all.Browsers, onNode(node, b))
		}
		if failure := api.AsError(failures[i]); failure != nil {
			all.Unreachable = append(all.Unreachable, api.NodeFailure{Node: node, Code: failure.Code, Message: failure.Message})
		}
	}
	return all
}

func (c *routed) listBrowsers(ctx context.Context) (any, error) {
	own, err := runHere[api.BrowserListResult](ctx, c, nil)
	if err != nil {
		return nil, err
	}
	for i, b := range own.Browsers {
		b.Current = b.Current && c.to.node == ""
		own.Browsers[i] = onNode(c.name(), b)
	}
	others := c.gather(ctx, c.others())
	return api.BrowserListResult{Browsers: append(own.Browsers, others.Browsers...), Unreachable: others.Unreachable}, nil
}

// useOn has the node that owns the browser decide, so no two sessions are given the same free one.
func (c *routed) useOn(ctx context.Context, node string, p api.BrowserUseParams) (used api.Browser, err error) {
	if node == "" {
		used, err = runHere[api.Browser](ctx, c, p)
	} else {
		used, err = runThere(ctx, c, destination{node: node}, api.BrowserUse, p)
	}
	if err == nil {
		err = c.pinSession(ctx, destination{node, used.Name})
	}
	if node == "" {
		node = c.name()
	}
	return onNode(node, used), err
}

func (c *routed) useNamed(ctx context.Context, to destination, p api.BrowserUseParams) (any, error) {
	p.Name = to.browser
	if to.node != "" && to.browser == "" {
		list, err := runThere(ctx, c, to, api.BrowserList, api.None{})
		at := slices.IndexFunc(list.Browsers, func(b api.Browser) bool { return b.Current })
		if at < 0 {
			return nil, cmp.Or[error](err, api.Errorf(api.CodeNoBrowser, "The usual browser of %q is not connected.", to.node).WithHint("browser.list names those that are."))
		}
		p.Name = list.Browsers[at].Name
	}
	return c.useOn(ctx, to.node, p)
}

// useBrowser looks for a free one where the session is, then here, and then on a few other nodes at a time.
func (c *routed) useBrowser(ctx context.Context) (any, error) {
	var p api.BrowserUseParams
	if err := schema.Decode(c.call.Params, &p); err != nil {
		return nil, err
	}
	if p.Profile != "" || p.Temporary {
		return c.useOn(ctx, c.to.node, p)
	} else if to := c.destinationOf(p.Name); p.Name != "" || p.Labels == nil || c.call.Session == "" {
		return c.useNamed(ctx, to, p)
	}
	for _, node := range slices.Compact([]string{c.to.node, ""}) {
		if used, err := c.useOn(ctx, node, p); err == nil {
			return used, nil
		}
	}
	nodes, unreachable := c.others(), 0
	rand.Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
	for some := range slices.Chunk(nodes, askedAtOnce) {
		found := c.gather(ctx, some)
		unreachable += len(found.Unreachable)
		for _, b := range found.Browsers {
			if b.Taken || !browser.HasLabels(b.Labels, p.Labels) {
				continue
			}
			// Another session may have been quicker.
			if used, err := c.useOn(ctx, b.Node, p); err == nil {
				return used, nil
			}
		}
	}
	if unreachable > 0 {
		return nil, browser.NoneFree(p.Labels).WithHint("%d of the nodes did not answer. browser.list says why.", unreachable)
	}
	return nil, browser.NoneFree(p.Labels)
}
