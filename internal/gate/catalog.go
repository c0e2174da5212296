package gate

import (
	"context"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/schema"
	"github.com/tabwire/tabwire/internal/base/words"
)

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
