// Package plugins loads the commands that people add, and runs them as their callers.
package plugins

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/gate"
)

const (
	scanEvery = time.Second
	// listPatience is how long a list waits for files that are being loaded.
	listPatience = time.Second
)

// Host holds the plugins of one folder, and the bundled ones.
type Host struct {
	dir  string
	gate gate.Dispatcher
	log  *slog.Logger
	// ctx ends with the daemon.
	ctx context.Context

	mu sync.Mutex
	// sources are in the order in which they have claimed their names.
	sources []*source
	// changed closes when a load ends.
	changed chan struct{}
}

// Start loads the folder's plugins, and follows it until the context ends.
func Start(ctx context.Context, dir string, dispatcher gate.Dispatcher, log *slog.Logger) *Host {
	h := &Host{dir: dir, gate: dispatcher, log: log, ctx: ctx, sources: bundledSources(), changed: make(chan struct{})}
	go func() {
		for tick := time.Tick(scanEvery); ctx.Err() == nil; {
			h.mu.Lock()
			h.scan()
			h.mu.Unlock()
			select {
			case <-tick:
			case <-ctx.Done():
			}
		}
	}()
	return h
}

// await looks at the folder, and then calls isDone under the lock after each load, until it agrees or nothing is loading.
func (h *Host) await(ctx context.Context, wanted func(*source) bool, isDone func() bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.scan()
	for _, s := range h.sources {
		if s.isBundled && s.plugin == nil && s.problem == "" && wanted(s) {
			h.load(s)
		}
	}
	for looks := len(h.sources); !isDone() && ctx.Err() == nil && slices.ContainsFunc(h.sources, func(s *source) bool { return s.isLoading }); looks-- {
		changed := h.changed
		h.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		}
		// A load that was under way may have read a file that has been saved since.
		h.mu.Lock()
		if looks > 0 {
			h.scan()
		}
	}
}

// List describes every plugin, also those that have failed to load.
func (h *Host) List(ctx context.Context) (list api.PluginList) {
	ctx, cancel := context.WithTimeout(ctx, listPatience)
	defer cancel()
	h.await(ctx, func(*source) bool { return true }, func() bool {
		list.Plugins = nil
		for _, s := range h.sources {
			list.Plugins = append(list.Plugins, s.describe())
		}
		return false
	})
	slices.SortStableFunc(list.Plugins, func(a, b api.Plugin) int { return strings.Compare(a.Name, b.Name) })
	return list
}

// Find looks a command up by its name or its tool name. For an unknown one, it returns the names that there are.
func (h *Host) Find(ctx context.Context, name string) (entry gate.Entry, known []string, err error) {
	mayHave := func(s *source) bool {
		return strings.HasPrefix(name, s.name+".") || strings.HasPrefix(name, s.name+"_")
	}
	h.await(ctx, mayHave, func() bool {
		known, err = nil, nil
		for _, s := range h.sources {
			if s.isLoading && mayHave(s) {
				return false
			}
			if s.problem != "" && mayHave(s) && err == nil {
				err = api.Errorf(api.CodeScriptError, "The plugin %s is not loaded. %s", s.name, s.problem).WithHint("Correct the file. It is loaded when it is saved.")
			}
			for _, c := range s.commands() {
				if c.Name == name || c.Tool == name {
					entry, err = h.entryOf(s.plugin, c), nil
					return true
				}
				known = append(known, c.Name)
			}
		}
		return false
	})
	return entry, known, err
}
