// Package agent gives tasks to a model, which works through the gate as whoever has asked.
package agent

import (
	"context"
	"log/slog"
	"sync"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/command"
	"github.com/tabwire/tabwire/internal/events"
	"github.com/tabwire/tabwire/internal/home"
	"github.com/tabwire/tabwire/internal/keystore"
	"github.com/tabwire/tabwire/internal/providers"
	"github.com/tabwire/tabwire/internal/store"
)

// Service holds the agents and their runs.
type Service struct {
	Gate      command.Dispatcher
	Store     *store.Store
	Home      home.Dir
	Keys      *keystore.Store
	Providers *providers.Set
	Plugins   func(context.Context) api.PluginList
	Tools     func(ctx context.Context, servers ...string) (api.ToolListResult, error)
	// AfterReading asks the person about an action, if the caller has read a site that is not trusted.
	AfterReading func(ctx context.Context, call *command.Call, action, details string) error
	// Withdraw takes back a request to the person.
	Withdraw func(approvalID string)
	Events   *events.Bus
	Log      *slog.Logger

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
func (s *Service) Start(ctx context.Context, catalog command.Catalog) error {
	s.ctx, s.agents, s.live = ctx, map[string]*registered{}, map[string]*run{}
	stored, err := store.Definitions[*registered](ctx, s.Store, store.KindAgent)
	if err != nil {
		return err
	}
	for _, a := range stored {
		s.agents[a.ID] = a
	}
	command.Handle(catalog, api.AgentRun, s.runTask)
	command.Handle(catalog, api.AgentInvoke, s.invoke)
	command.Handle(catalog, api.AgentEvents, s.events)
	command.Handle(catalog, api.AgentRuns, s.runs)
	command.Handle(catalog, api.AgentStop, s.stop)
	command.Handle(catalog, api.AgentForget, s.forget)
	command.Handle(catalog, api.AgentRegister, s.register)
	command.Handle(catalog, api.AgentUnregister, s.unregister)
	command.Handle(catalog, api.AgentList, s.list)
	command.Handle(catalog, api.AgentSend, s.send)
	command.Handle(catalog, api.AgentExport, s.export)
	command.Handle(catalog, api.AgentImport, s.importFile)
	command.Handle(catalog, api.AgentConnect, s.connect)
	return nil
}

// Wait returns once the runs have saved their ends, after the context has ended.
func (s *Service) Wait() { s.running.Wait() }
