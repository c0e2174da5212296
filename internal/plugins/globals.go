package plugins

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/tabwire/tabwire/api"
)

const maxQueued = 10_000

// context is the ctx that a script's function is given.
func (t *task) context(settings json.RawMessage) goja.Value {
	ctx := t.vm.NewObject()
	for name, value := range map[string]any{
		"send": t.enqueue, "log": t.print, "settings": t.valueOf(settings), "markdown": markdownToHTML, "frontMatter": frontMatter,
		"parseHtml": func(markup string) goja.Value { return t.valueOf(treeOf(markup)) },
	} {
		_ = ctx.Set(name, value) // a new object takes any property
	}
	return ctx
}

func (s *script) addGlobals() error {
	console := map[string]any{"log": s.print, "info": s.print, "warn": s.print, "error": s.print, "debug": s.print}
	var lastID int64
	return errors.Join(s.vm.Set("console", console), s.vm.Set("setTimeout", func(callback goja.Callable, milliseconds float64, args ...goja.Value) int64 {
		lastID++
		s.current.setTimeout(lastID, time.Duration(min(milliseconds, 1e9)*float64(time.Millisecond)), func() error {
			_, err := callback(goja.Undefined(), args...)
			return err
		})
		return lastID
	}), s.vm.Set("clearTimeout", func(id int64) { s.current.clearTimeout(id) }))
}

func (s *script) print(values ...goja.Value) {
	parts := make([]string, len(values))
	for i, value := range values {
		if parts[i] = value.String(); parts[i] == "[object Object]" {
			if encoded, err := s.help("stringify", value); err == nil {
				parts[i] = encoded.String()
			}
		}
	}
	s.log.print(strings.Join(parts, " "))
}

// timer belongs to the task whose turn set it. Calls can share promises, so it outlasts that task while another goes on.
type timer struct {
	*time.Timer
	owner *task
}

func (t *task) setTimeout(id int64, delay time.Duration, callback func() error) {
	if len(t.timers) >= maxQueued {
		panic(t.vm.NewTypeError("A plugin has at most %d timers.", maxQueued))
	}
	t.lastSeen = t.newError()
	t.expected++
	set := &timer{owner: t}
	t.timers[id], set.Timer = set, time.AfterFunc(delay, func() {
		for hasRun := false; !hasRun; {
			t.mu.Lock()
			owner, isSet := set.owner, t.timers[id] != nil
			t.mu.Unlock()
			if !isSet {
				return
			}
			owner.step(func() error {
				hasRun = true
				if t.clearTimeout(id) {
					return callback()
				}
				return nil
			})
		}
	})
}

func (t *task) clearTimeout(id int64) (wasSet bool) {
	set, wasSet := t.timers[id]
	if wasSet {
		set.Stop()
		delete(t.timers, id)
		t.expected--
	}
	return wasSet
}

func (t *task) enqueue(command string, params goja.Value) *goja.Promise {
	encoded, err := t.help("stringify", cmp.Or(params, goja.Undefined()))
	if err != nil {
		panic(err)
	}
	promise, resolve, reject := t.vm.NewPromise()
	s := queuedSend{Step: api.Step{Command: command}, failure: t.newError(), resolve: resolve, reject: reject}
	if !goja.IsUndefined(encoded) {
		s.Params = json.RawMessage(encoded.String())
	}
	var refusal *api.Error
	t.lastSeen = s.failure
	switch {
	case t.send == nil:
		refusal = api.Errorf(api.CodeForbidden, "The ctx of init has no caller to send as.").WithHint("Use the ctx that execute is given.")
	case t.isOver:
		refusal = api.Errorf(api.CodeForbidden, "This ctx belongs to a call that has ended.").WithHint("Use the ctx that execute is given.")
	case len(t.queue) >= maxQueued:
		panic(t.vm.NewTypeError("A command has at most %d sends. Is this an endless loop?", maxQueued))
	default:
		t.queue = append(t.queue, s)
		t.expected++
		t.signal()
		return promise
	}
	if err := reject(t.describing(s.failure, refusal)); err != nil {
		panic(err)
	}
	return promise
}
