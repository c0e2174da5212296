package traffic

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/traffic/endpoints"
)

// defaultAccount is a profile's own login, outside any container.
const defaultAccount = "default"

// site is one origin in one browser profile.
type site struct {
	store.Watch
	accounts map[string]*account
	// others are the origins that it calls, and that are not recorded.
	others []string
	lost   int
}

// account is one login to a site.
type account struct {
	site *site
	name string
	tabs []int

	endpoints map[string]*endpoints.Endpoint
	unsaved   map[*endpoints.Endpoint]bool
	// logins are sealed, by origin.
	logins map[string]store.TrafficRecord

	open    map[string]*exchange
	streams recent[*exchange]
	events  recent[api.TrafficEvent]
}

func newSite(watch store.Watch) *site {
	s := &site{Watch: watch, accounts: map[string]*account{}}
	s.account(defaultAccount)
	return s
}

func (s *site) account(name string) *account {
	if s.accounts[name] == nil {
		s.accounts[name] = &account{
			site: s, name: name, endpoints: map[string]*endpoints.Endpoint{}, unsaved: map[*endpoints.Endpoint]bool{},
			logins: map[string]store.TrafficRecord{}, open: map[string]*exchange{},
		}
	}
	return s.accounts[name]
}

// allAccounts has the default one first.
func (s *site) allAccounts() []*account {
	all := []*account{s.accounts[defaultAccount]}
	for _, name := range slices.Sorted(maps.Keys(s.accounts)) {
		if name != defaultAccount {
			all = append(all, s.accounts[name])
		}
	}
	return all
}

func (s *site) origins() []string { return append([]string{s.Site}, s.APIs...) }

func (s *site) platform() string { return cmp.Or(s.Preset, s.Site) }

func (s *site) forExtension() wire.Watch {
	known := presets()[s.Preset]
	return wire.Watch{
		Site: s.Site, Origins: s.origins(), Start: s.Site + cmp.Or(known.Start, "/"),
		Credentials: s.KeepsCredentials, Headers: known.Headers, Fields: known.Fields,
	}
}

func (s *site) load(ctx context.Context, db *store.Store) error {
	records, err := db.TrafficRecords(ctx, s.SiteKey)
	for _, record := range records {
		if a := s.account(record.Account); record.Kind == store.KindCredentials {
			a.logins[record.Name] = record
		} else if err == nil {
			a.endpoints[record.Name] = new(endpoints.Endpoint)
			err = json.Unmarshal(record.Content, a.endpoints[record.Name])
		}
	}
	return err
}

func (a *account) record(kind, name string, time int64, content []byte) store.TrafficRecord {
	return store.TrafficRecord{SiteKey: a.site.SiteKey, Account: a.name, Kind: kind, Name: name, Time: time, Content: content}
}

func (a *account) isInUse() bool { return len(a.tabs)+len(a.endpoints)+len(a.logins) > 0 }

func (a *account) state() api.AccountState {
	state := api.AccountState{Account: a.name, Tabs: append([]int{}, a.tabs...), EndpointCount: len(a.endpoints)}
	for _, login := range a.logins {
		state.LastCredentialAt = max(state.LastCredentialAt, login.Time)
	}
	return state
}

// recent keeps the newest of something.
type recent[T any] struct {
	items []T
	// size is that of the items in bytes. dropped counts those that are no longer kept.
	size, dropped int
}

func (r *recent[T]) trim(maxCount, maxSize int, sizeOf func(T) int) {
	for len(r.items) > maxCount || r.size > maxSize && len(r.items) > 1 {
		r.size, r.dropped = r.size-sizeOf(r.items[0]), r.dropped+1
		clear(r.items[:1])
		r.items = r.items[1:]
	}
}
