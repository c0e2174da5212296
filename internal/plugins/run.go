package plugins

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/pipe"
	"github.com/tabwire/tabwire/internal/gate"
)

const (
	// runLimit includes the time that a run waits for the person.
	runLimit  = 15 * time.Minute
	maxSends  = 10_000
	maxResult = 32 << 20
)

func (h *Host) entryOf(p *plugin, c *pluginCommand) gate.Entry {
	return gate.Entry{Command: api.Command{Name: c.Name, Tool: c.Tool, Summary: c.Description}, Decode: func(call *gate.Call) (gate.Run, error) {
		params, err := c.params.check(call.Params)
		if _, isProgram := p.code.(*program); isProgram {
			err = cmp.Or(call.Principal.NeedPrograms(), err)
		}
		return func(ctx context.Context) (any, error) {
			settings, err := readSettings(h.dir, p.name)
			if err != nil {
				return nil, err
			}
			return outcomeOf(h.run(ctx, call, p, pipe.Start{Command: c.key, Params: params, Settings: settings}))
		}, err
	}}
}

// run passes the plugin's sends through the gate as steps of the call.
func (h *Host) run(ctx context.Context, call *gate.Call, p *plugin, start pipe.Start) (json.RawMessage, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer context.AfterFunc(h.ctx, func() { stop(api.Errorf(api.CodeTimeout, "It was stopped with the daemon.")) })()
	ctx, cancel := context.WithTimeoutCause(ctx, runLimit, api.Errorf(api.CodeTimeout, "It was stopped after %.0f minutes.", runLimit.Minutes()))
	defer cancel()
	ctx = gate.WithProgress(ctx, func(pending *api.Error) {
		pending.Hint, pending.Result = pending.Hint+" The plugin goes on from where it waits.", nil
	})
	sends := 0
	return p.execute(ctx, start, func(step api.Step) (api.Response, bool) {
		if sends++; sends >= maxSends {
			stop(api.Errorf(api.CodeTooLarge, "It was stopped at %d sends, as if in an endless loop.", maxSends))
			return api.Response{}, false
		}
		return h.gate.Dispatch(ctx, call.Step(step.Command, step.Params)), ctx.Err() == nil
	})
}

func outcomeOf(result json.RawMessage, err error) (json.RawMessage, error) {
	if err == nil && len(result) > maxResult {
		return nil, api.Errorf(api.CodeTooLarge, "The plugin's result is over %d MiB.", maxResult>>20).WithHint("Have it return less.")
	} else if err == nil {
		return result, nil
	}
	failure := *api.AsError(err)
	if failure.Code.HTTPStatus() == api.CodeInternal.HTTPStatus() {
		failure.Code = api.CodeScriptError
	}
	// An outcome is of the one send that failed, and not of all that came before it.
	failure.Outcome = ""
	failure.Hint = cmp.Or(failure.Hint, "What the plugin had done until then is not undone.")
	return nil, &failure
}
