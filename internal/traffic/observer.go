// Package traffic records what the pages of watched sites ask their servers, and calls those servers from the person's tab.
package traffic

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/browser"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/gate/approval"
)

// The log is renewed only when the daemon starts, so a busy site must not fill it.
const (
	logEvery = time.Second
	logBurst = 1000
)

// Observer holds what has been seen of each watched site.
type Observer struct {
	hub       *browser.Hub
	approvals *approval.Approvals
	store     *store.Store
	vault     vault
	log       *slog.Logger
	logLimit  *rate.Limiter

	// telling keeps the lists of watches in order on their way to a browser.
	telling sync.Mutex

	// mu guards the rest, and all that is reached through sites.
	mu      sync.Mutex
	sites   map[store.SiteKey]*site
	cursors map[string]wire.TrafficCursor
	// changed closes, and is replaced, whenever reports have been taken in.
	changed chan struct{}
}

// New loads the watches and endpoints of earlier runs. secret is what credentials are stored under.
func New(ctx context.Context, hub *browser.Hub, approvals *approval.Approvals, db *store.Store, secret string, log *slog.Logger) (*Observer, error) {
	o := &Observer{
		hub: hub, approvals: approvals, store: db, vault: newVault(secret), log: log, logLimit: rate.NewLimiter(rate.Every(logEvery), logBurst),
		sites: map[store.SiteKey]*site{}, cursors: map[string]wire.TrafficCursor{}, changed: make(chan struct{}),
	}
	watches, err := db.Watches(ctx)
	for _, watch := range watches {
		if err == nil {
			err = o.load(ctx, watch)
		}
	}
	return o, err
}

func (o *Observer) load(ctx context.Context, watch store.Watch) error {
	o.sites[watch.SiteKey] = newSite(watch)
	return o.sites[watch.SiteKey].load(ctx, o.store)
}

// Register adds the traffic commands to the catalog.
func (o *Observer) Register(catalog gate.Catalog) {
	gate.Handle(catalog, api.TrafficWatch, o.watch)
	gate.Handle(catalog, api.TrafficUnwatch, o.unwatch)
	gate.Handle(catalog, api.TrafficList, o.list)
	gate.Handle(catalog, api.TrafficOpen, o.open)
	gate.Handle(catalog, api.TrafficEndpoints, o.endpoints)
	gate.Handle(catalog, api.TrafficOpenAPI, o.openAPI)
	gate.Handle(catalog, api.TrafficEvents, o.events)
	gate.Handle(catalog, api.TrafficStreams, o.streams)
	gate.Handle(catalog, api.TrafficRequest, o.request)
	gate.Handle(catalog, api.TrafficCredentials, o.credentials)
}

func (o *Observer) announceChange() {
	close(o.changed)
	o.changed = make(chan struct{})
}

// await returns once the condition holds or the context ends. The caller holds mu, which is let go meanwhile.
func (o *Observer) await(ctx context.Context, holds func() bool) {
	for !holds() && ctx.Err() == nil {
		changed := o.changed
		o.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		}
		o.mu.Lock()
	}
}
