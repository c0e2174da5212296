package plugins

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dop251/goja"

	"github.com/tabwire/tabwire/api"
)

// idleLimit is how long a command may go on without a send.
const idleLimit = time.Minute

// task is one call of a script's function, until its promise has settled. Its fields are under the engine's lock.
type task struct {
	*script
	key string
	// send is nil for init.
	send sender
	wake chan struct{}

	queue []queuedSend
	// unhandled are rejected promises that nothing has caught.
	unhandled []*goja.Promise
	// lastSeen is an error that was made where the script last began to wait.
	lastSeen goja.Value

	result json.RawMessage
	err    error
	isOver bool
}

type queuedSend struct {
	api.Step
	// failure was made at the send, so that it has that line.
	failure         *goja.Object
	resolve, reject func(any) error
}

func (s *script) newTask(key string, send sender) *task {
	return &task{script: s, key: key, send: send, wake: make(chan struct{}, 1)}
}

// step gives the task a turn. What stops the turn ends the task.
func (t *task) step(work func() error) {
	err := t.turn(t, func() error {
		if isLive := !t.isOver && t.err == nil; isLive {
			return work()
		}
		return nil
	})
	if err != nil {
		t.fail(func() error { return t.explain(err) })
	}
	t.signal()
}

// fail words the error in a turn, since what was thrown can have getters.
func (t *task) fail(explain func() error) {
	err := t.turn(t, func() error {
		if t.err == nil {
			t.err = fmt.Errorf("%s: it failed with a value that cannot be shown", t.placeOf(t.key))
			t.err = explain()
		}
		return nil
	})
	if err != nil {
		t.log.print(t.err.Error())
	}
}

func (t *task) signal() {
	select {
	case t.wake <- struct{}{}:
	default:
	}
}

func (t *task) run(ctx context.Context, call func() (goja.Value, error)) (json.RawMessage, error) {
	t.mu.Lock()
	t.live = append(t.live, t)
	t.mu.Unlock()
	defer t.end()
	t.step(func() error {
		value, err := call()
		if err == nil {
			_, err = t.help("settle", value, t.vm.ToValue(t.succeeded), t.vm.ToValue(t.failed))
		}
		return err
	})
	for idle := time.NewTimer(idleLimit); ; {
		next, isDone := t.next()
		switch {
		case isDone:
			return t.result, t.err
		case next != nil:
			if !t.deliver(*next) {
				t.stopFor(context.Cause(ctx))
			}
			idle.Reset(idleLimit)
			continue
		}
		select {
		case <-t.wake:
		case <-idle.C:
			t.stopFor(api.Errorf(api.CodeTimeout, "it was stopped after %v without a send, as if in an endless loop", idleLimit))
		case <-ctx.Done():
			t.stopFor(context.Cause(ctx))
		}
	}
}

func (t *task) stopFor(cause error) {
	t.fail(func() error { return located(t.placeIn(t.lastSeen), cause) })
}

func (t *task) succeeded(encoded goja.Value) {
	t.result = json.RawMessage(`{"success":true}`)
	if !goja.IsUndefined(encoded) {
		t.result = json.RawMessage(encoded.String())
	}
	t.signal()
}

func (t *task) failed(thrown goja.Value) {
	if t.err == nil {
		t.err = t.explainThrown(thrown)
	}
	t.signal()
}

// next gives the send that is due. Those that nothing awaits are carried out too, and their failure counts.
func (t *task) next() (due *queuedSend, isDone bool) {
	t.mu.Lock()
	isStuck, hasResult, unhandled := t.expected == 0, t.result != nil, slices.Clone(t.unhandled)
	if isDone = t.err != nil; !isDone && len(t.queue) > 0 {
		due, t.queue = &t.queue[0], t.queue[1:]
	}
	t.mu.Unlock()
	switch {
	case isDone || due != nil:
		return due, isDone
	case len(unhandled) > 0 && (hasResult || isStuck):
		t.fail(func() error { return t.explainThrown(unhandled[0].Result()) })
	case isStuck && !hasResult:
		t.stopFor(errors.New("it waits for a promise that nothing will settle"))
	}
	if isDone = hasResult || isStuck; isDone {
		t.end()
	}
	return nil, isDone
}

func (t *task) deliver(s queuedSend) (isAnswered bool) {
	response, isAnswered := t.send(s.Step)
	defer func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.expected--
	}()
	if isAnswered {
		t.step(func() error {
			if response.Error == nil {
				return s.resolve(t.valueOf(response.Result))
			}
			return s.reject(t.describing(s.failure, response.Error))
		})
	}
	return isAnswered
}

func (t *task) trackRejection(promise *goja.Promise, what goja.PromiseRejectionOperation) {
	if what == goja.PromiseRejectionReject {
		t.unhandled = append(t.unhandled, promise)
	} else {
		t.unhandled = slices.DeleteFunc(t.unhandled, func(other *goja.Promise) bool { return other == promise })
	}
}

// end hands the task's timers to another, or stops them.
func (t *task) end() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.live = slices.DeleteFunc(t.live, func(other *task) bool { return other == t })
	for id, set := range t.timers {
		if set.owner == t && len(t.live) > 0 {
			set.owner = t.live[0]
		} else if set.owner == t {
			t.clearTimeout(id)
		}
	}
	t.expected -= len(t.queue)
	t.isOver, t.queue = true, nil
}
