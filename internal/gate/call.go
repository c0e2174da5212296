package gate

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/schema"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/browser"
	"github.com/tabwire/tabwire/internal/policy/access"
)

// Call is one command on its way from a door to its handler.
type Call struct {
	api.Request
	Principal access.Principal
	// Depth counts the calls that this one is a step of.
	Depth int
	// Tree is shared with those calls. The gate sets it.
	Tree *CallTree
	// The handler sets these for the audit record: the page that the call concerned, and what was decided.
	URL, Note string
	// OnText, if a door sets it, hears a model's reply as it comes.
	OnText func(piece string)
	// Visited lists the pages that the reply draws on.
	Visited []string
}

// CallTree is a call from a door, with all its steps. They run one after another.
type CallTree struct {
	Began    time.Time
	Steps    int
	Warnings []string
	// Visited are the origins that the steps' replies draw on.
	Visited []string
}

const maxWarnings = 10

// Warn adds a warning, once.
func (w *CallTree) Warn(warning string) {
	if len(w.Warnings) < maxWarnings && !slices.Contains(w.Warnings, warning) {
		w.Warnings = append(w.Warnings, warning)
	}
}

// SessionID is the call's session, among its caller's.
func (c *Call) SessionID() browser.SessionID {
	return browser.SessionID{Key: c.Principal.Identity(), Name: c.Session}
}

// Step is a call that this one makes, with the same rights.
func (c *Call) Step(command string, params json.RawMessage) *Call {
	step := &Call{Request: c.Request, Principal: c.Principal, Depth: c.Depth + 1, Tree: c.Tree}
	step.Command, step.Params, step.CanAsk, step.Answer = command, params, false, nil
	return step
}

// Dispatcher runs calls. The gate is the only one.
type Dispatcher interface {
	Dispatch(ctx context.Context, call *Call) api.Response
}

// Do is for a door that makes a call of its own for its caller.
func Do[P, R any](ctx context.Context, dispatcher Dispatcher, principal access.Principal, def api.Def[P, R], params P) (result R, err error) {
	encoded, err := json.Marshal(params)
	if err != nil {
		return result, err
	}
	response := dispatcher.Dispatch(ctx, &Call{Request: api.Request{Command: def.Name, Params: encoded}, Principal: principal})
	if response.Error != nil {
		return result, response.Error
	}
	err = json.Unmarshal(response.Result, &result)
	return result, err
}

// Run carries out a call whose parameters have been decoded.
type Run func(ctx context.Context) (any, error)

// Entry is a command with its handler.
type Entry struct {
	api.Command
	Decode func(call *Call) (Run, error)
}

// Catalog maps names and tool names to commands. It is filled at start-up, and only read afterwards.
type Catalog map[string]Entry

// Handle adds a command.
func Handle[P, R any](catalog Catalog, def api.Def[P, R], handler func(context.Context, *Call, P) (R, error)) {
	entry := Entry{def.Command, func(call *Call) (Run, error) {
		var params P
		if err := schema.Decode(call.Params, &params); err != nil {
			return nil, err
		}
		return func(ctx context.Context) (any, error) { return handler(ctx, call, params) }, nil
	}}
	catalog[def.Name], catalog[def.Tool] = entry, entry
}

// Extras are the commands that come and go while the daemon runs.
type Extras interface {
	// Find returns an Entry without a name for an unknown command, with the names that there are.
	Find(ctx context.Context, name string) (entry Entry, known []string, err error)
}

// Find looks a command up. Extras may be nil.
func (c Catalog) Find(ctx context.Context, name string, extras Extras) (entry Entry, err error) {
	var names []string
	if entry = c[name]; entry.Name == "" && extras != nil {
		entry, names, err = extras.Find(ctx, name)
	}
	if entry.Name != "" || err != nil {
		return entry, err
	}
	for _, known := range api.Commands() {
		names = append(names, known.Name, known.Tool)
	}
	return Entry{}, api.Errorf(api.CodeUnknownCommand, "There is no command %s. Did you mean %q?", words.Quote(name), words.Nearest(name, names)).
		WithHint("tabwire --help and /api/v1/openapi.json list them.")
}

// IsRetryable reports the failure of a call that did nothing, and is meant to be sent again.
func IsRetryable(failure *api.Error) bool {
	if failure == nil || failure.Code != api.CodeRateLimited && failure.Code != api.CodeConfirmationPending {
		return false
	}
	if failure.Result == nil {
		return true
	}
	steps := failure.Result.Steps
	return len(steps) == 1 && !steps[0].OK && steps[0].Command != api.Batch.Name
}
