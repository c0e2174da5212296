package plugins

import (
	"cmp"
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/pipe"
	"github.com/tabwire/tabwire/internal/gate"
)

const (
	// runLimit includes the time that a run waits for the person.
	runLimit   = 15 * time.Minute
	maxSends   = 10_000
	maxWaiting = 100
	maxResult  = 32 << 20
)

// run is one execution of a command. It outlasts its call while a send waits for the person, and the
// same call sent again goes on with it. Starting anew would repeat all that came before.
type run struct {
	ctx   context.Context
	stop  context.CancelCauseFunc
	sends chan *send
	// current is the send that has not been answered.
	current *send
	count   int

	// done closes once result and err are set.
	done   chan struct{}
	result json.RawMessage
	err    error
}

type send struct {
	api.Step
	reply chan api.Response
}

// subject is what makes a call the same as an earlier one.
type subject struct{ key, session, browser, workingDir, command, params string }

type waitingRuns struct {
	mu   sync.Mutex
	runs map[subject]*run
}

func (w *waitingRuns) take(s subject) *run {
	w.mu.Lock()
	defer w.mu.Unlock()
	r := w.runs[s]
	delete(w.runs, s)
	return r
}

func (w *waitingRuns) keep(s subject, r *run) (isKept bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.runs == nil {
		w.runs = map[subject]*run{}
	}
	for other, old := range w.runs {
		if old.ctx.Err() != nil {
			delete(w.runs, other)
		}
	}
	if isKept = w.runs[s] == nil && len(w.runs) < maxWaiting; isKept {
		w.runs[s] = r
	}
	return isKept
}

func (h *Host) entryOf(p *plugin, c *pluginCommand) gate.Entry {
	return gate.Entry{Command: api.Command{Name: c.Name, Tool: c.Tool, Summary: c.Description}, Decode: func(call *gate.Call) (gate.Run, error) {
		params, err := c.params.check(call.Params)
		return func(ctx context.Context) (any, error) {
			same := subject{call.Principal.Name, call.Session, call.Browser, call.WorkingDir, c.Name, string(params)}
			r := h.waiting.take(same)
			if r == nil || r.ctx.Err() != nil {
				settings, err := readSettings(h.dir, p.name)
				if err != nil {
					return nil, err
				}
				r = h.start(p, pipe.Start{Command: c.key, Params: params, Settings: settings})
			}
			return h.serve(ctx, call, same, r)
		}, err
	}}
}

func (h *Host) start(p *plugin, start pipe.Start) *run {
	r := &run{sends: make(chan *send), done: make(chan struct{})}
	r.ctx, r.stop = context.WithCancelCause(h.ctx)
	limit := time.AfterFunc(runLimit, func() { r.stop(api.Errorf(api.CodeTimeout, "It was stopped after %.0f minutes.", runLimit.Minutes())) })
	go func() {
		defer close(r.done)
		defer r.stop(nil)
		defer limit.Stop()
		r.result, r.err = p.execute(r.ctx, start, r.send)
	}()
	return r
}

func (r *run) send(step api.Step) (api.Response, bool) {
	s := &send{step, make(chan api.Response, 1)}
	for offer := r.sends; ; offer = nil {
		select {
		case offer <- s:
		case response := <-s.reply:
			return response, true
		case <-r.ctx.Done():
			return api.Response{}, false
		}
	}
}

// serve passes the run's sends through the gate as steps of this call.
func (h *Host) serve(ctx context.Context, call *gate.Call, same subject, r *run) (json.RawMessage, error) {
	defer context.AfterFunc(ctx, func() { r.stop(api.Errorf(api.CodeTimeout, "It was stopped, since its caller has gone.")) })()
	for {
		if r.current == nil {
			select {
			case r.current = <-r.sends:
			case <-r.done:
				return r.outcome()
			}
			if r.count++; r.count >= maxSends {
				return r.end(api.Errorf(api.CodeTooLarge, "It was stopped at %d sends, as if in an endless loop.", maxSends))
			}
		}
		response := h.gate.Dispatch(ctx, call.Step(r.current.Command, r.current.Params))
		// A batch that has done some of its steps cannot simply be sent again.
		if failure := response.Error; failure != nil && failure.Code == api.CodeConfirmationPending && gate.IsRetryable(failure) {
			if !h.waiting.keep(same, r) {
				return r.end(api.Errorf(api.CodeRateLimited, "It was stopped before %s: the same call, or %d others, already wait for the person.", r.current.Command, maxWaiting))
			}
			failure.Hint, failure.Result = failure.Hint+" The plugin goes on from where it waits.", nil
			return nil, failure
		}
		r.current.reply <- response
		r.current = nil
	}
}

func (r *run) end(cause error) (json.RawMessage, error) {
	r.stop(cause)
	<-r.done
	return r.outcome()
}

func (r *run) outcome() (json.RawMessage, error) {
	if r.err == nil && len(r.result) > maxResult {
		return nil, api.Errorf(api.CodeTooLarge, "The plugin's result is over %d MiB.", maxResult>>20).WithHint("Have it return less.")
	} else if r.err == nil {
		return r.result, nil
	}
	failure := *api.AsError(r.err)
	if failure.Code.HTTPStatus() == api.CodeInternal.HTTPStatus() {
		failure.Code = api.CodeScriptError
	}
	if r.count > 0 && gate.IsRetryable(&failure) {
		failure.Result = &api.Partial{}
	}
	failure.Hint = cmp.Or(failure.Hint, "What the plugin had done until then is not undone.")
	return nil, &failure
}
