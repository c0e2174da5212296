package fleet

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/tabwire/tabwire/api"
)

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
func runThere[P, R any](ctx context.Context, c *routed, at destination, def api.Def[P, R], params P) (result R, err error) {
	request := c.request(c.call, at)
	request.Command = def.Name
	request.Params, _ = json.Marshal(params) // it holds only strings
	got, err := c.send(ctx, at.node, c.call.Principal, message{Call: request})
	if err == nil {
		err = json.Unmarshal(got.Result, &result)
	}
	return result, err
}

// onEach asks the nodes at once.
func onEach[R any](nodes []string, ask func(node string) (R, error)) ([]R, []error) {
	results, failures := make([]R, len(nodes)), make([]error, len(nodes))
	var asking sync.WaitGroup
	for i, node := range nodes {
		asking.Go(func() { results[i], failures[i] = ask(node) })
	}
	asking.Wait()
	return results, failures
}
