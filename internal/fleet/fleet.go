// Package fleet lets daemons use each other's browsers. It forwards whole calls, each with a key that the other node has
// issued, and is the door by which such calls come in.
package fleet

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/time/rate"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/config"
	"github.com/tabwire/tabwire/internal/base/home"
	"github.com/tabwire/tabwire/internal/browser"
	"github.com/tabwire/tabwire/internal/fleet/nats"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/policy/access"
)

// Fleet does nothing until it has joined.
type Fleet struct {
	Gate          *gate.Gate
	Authenticator *access.Authenticator
	Hub           *browser.Hub
	Home          home.Dir
	Log           *slog.Logger

	joining sync.Mutex
	node    atomic.Pointer[nats.Node]
	// feeds has a *feed for each that another node follows.
	feeds sync.Map
	// unauthenticated keeps calls without a valid key from flooding the audit record.
	unauthenticated *rate.Limiter
}

// Register adds the fleet's command, and has the gate ask it where each call goes.
func (f *Fleet) Register() {
	gate.Handle(f.Gate.Catalog, api.FleetNodes, f.listNodes)
	f.Gate.Route = f.route
	f.unauthenticated = rate.NewLimiter(1, 100)
}

// Join takes the settings of config.toml, with the given ones in their place. It lasts as long as the context.
// A node that has not got on to NATS can be given other settings.
func (f *Fleet) Join(ctx context.Context, given config.Fleet) error {
	f.joining.Lock()
	defer f.joining.Unlock()
	settings, joined := f.Gate.Config.Settings().Fleet, f.node.Load()
	if joined != nil {
		settings = joined.Settings
	}
	settings, err := settings.With(given)
	isOn := joined != nil && joined.Problem() == ""
	switch {
	case err != nil:
		return err
	case settings.NATS == "" && given.Node != "":
		return errors.New("--node needs --nats, the address of a NATS server")
	case isOn && (joined.Settings.NATS != settings.NATS || joined.Settings.Node != settings.Node):
		return fmt.Errorf("the daemon that is running has joined as %q already. End it first with: tabwire stop", joined.Settings.Node)
	}
	f.Hub.SetLabels(settings.Labels)
	if !isOn && settings.NATS != "" {
		f.Leave()
		node := &nats.Node{Settings: settings, Admit: f.admit, Log: f.Log}
		node.Start(ctx)
		f.node.Store(node)
	}
	return nil
}

// Leave is for when the daemon stops.
func (f *Fleet) Leave() {
	if node := f.node.Load(); node != nil {
		node.Close()
	}
}

// Status is nil for a daemon that is in no fleet.
func (f *Fleet) Status() *api.FleetStatus {
	node := f.node.Load()
	if node == nil {
		return nil
	}
	problem := node.Problem()
	return &api.FleetStatus{Node: node.Settings.Node, Connected: problem == "", Problem: problem}
}

func (f *Fleet) name() string { return f.node.Load().Settings.Node }

// others are the nodes for which this one has a key.
func (f *Fleet) others() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f.keys())), func(node string) bool { return node == f.name() })
}

func (f *Fleet) listNodes(_ context.Context, call *gate.Call, _ api.None) (api.FleetNodesResult, error) {
	node := f.node.Load()
	if node == nil || call.Principal.ForwardedFor != "" {
		return api.FleetNodesResult{Nodes: []api.Node{}}, nil
	}
	nodes, err := node.Discover()
	keys := f.keys()
	for i, found := range nodes {
		nodes[i].IsSelf, nodes[i].HasKey = found.Name == f.name(), keys[found.Name] != ""
	}
	slices.SortFunc(nodes, func(a, b api.Node) int { return strings.Compare(a.Name, b.Name) })
	return api.FleetNodesResult{Nodes: append([]api.Node{}, nodes...)}, err
}

// keys are those that other nodes have issued for this one. A pool can grow without a restart.
func (f *Fleet) keys() map[string]string {
	_ = f.Gate.Config.Check() // the gate refuses calls while the file is broken
	return f.Gate.Config.Settings().Fleet.Keys
}
