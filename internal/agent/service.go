// Package agent gives tasks to a model, which works through the gate as whoever has asked.
package agent

import (
	"context"
	"log/slog"
	"sync"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/agent/providers"
	"github.com/tabwire/tabwire/internal/base/events"
	"github.com/tabwire/tabwire/internal/base/home"
	"github.com/tabwire/tabwire/internal/base/keystore"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/browser"
	"github.com/tabwire/tabwire/internal/gate"
)

// Service holds the agents and their runs.
type Service struct {
	Gate      gate.Dispatcher
	Store     *store.Store
	Home      home.Dir
	Keys      *keystore.Store
	Providers *providers.Set
	Plugins   func(context.Context) api.PluginList
	Tools     func(ctx context.Context, servers ...string) (api.ToolListResult, error)
	// AfterReading asks the person about an action, if the caller has read a site that is not trusted.
	AfterReading func(ctx context.Context, call *gate.Call, action, details string) error
	// BrowserOf names the browser that a session has chosen, if any.
	BrowserOf func(browser.SessionID) string
	Events    *events.Bus
	Log       *slog.Logger

	// ctx ends with the daemon.
	ctx     context.Context
	running sync.WaitGroup

	mu     sync.Mutex
	agents map[string]*registered
	// live has the runs that go on, and those that have just ended.
	live  map[string]*run
	queue queue
}

// Start loads the stored agents, and adds the commands to the catalog. Runs end with the context.
func (s *Service) Start(ctx context.Context, catalog gate.Catalog) error {
	s.ctx, s.agents, s.live = ctx, map[string]*registered{}, map[string]*run{}
	stored, err := store.Definitions[*registered](ctx, s.Store, store.KindAgent)
	if err != nil {
		return err
	}
	for _, a := range stored {
		s.agents[a.ID] = a
	}
	gate.Handle(catalog, api.AgentRun, s.runTask)
	gate.Handle(catalog, api.AgentInvoke, s.invoke)
	gate.Handle(catalog, api.AgentEvents, s.events)
	gate.Handle(catalog, api.AgentRuns, s.runs)
	gate.Handle(catalog, api.AgentStop, s.stop)
	gate.Handle(catalog, api.AgentForget, s.forget)
	gate.Handle(catalog, api.AgentRegister, s.register)
	gate.Handle(catalog, api.AgentUnregister, s.unregister)
	gate.Handle(catalog, api.AgentList, s.list)
	gate.Handle(catalog, api.AgentSend, s.send)
	gate.Handle(catalog, api.AgentExport, s.export)
	gate.Handle(catalog, api.AgentImport, s.importFile)
	gate.Handle(catalog, api.AgentConnect, s.connect)
	return nil
}

// Wait returns once the runs have saved their ends, after the context has ended.
func (s *Service) Wait() { s.running.Wait() }
