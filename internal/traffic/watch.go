package traffic

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/gate/permissions"
)

const (
	maxWatches = 100
	// openTimeout is in milliseconds.
	openTimeout = 30_000
)

func (o *Observer) watch(ctx context.Context, call *gate.Call, p api.TrafficWatchParams) (result api.WatchedSite, err error) {
	watch := store.Watch{IsOn: true, KeepsCredentials: p.Credentials, Preset: strings.ToLower(p.Preset)}
	if _, isKnown := presets()[watch.Preset]; !isKnown && p.Preset != "" {
		return result, api.Errorf(api.CodeBadRequest, "There is no preset %s.", words.Quote(p.Preset)).WithHint("There are: %s.", strings.Join(presetNames(), ", "))
	}
	if watch.SiteKey, err = o.keyOf(ctx, call, p.Site); err != nil {
		return result, err
	}
	for name, known := range presets() {
		if known.Origin == watch.Site || strings.EqualFold(name, p.Site) {
			watch.Preset = cmp.Or(watch.Preset, name)
		}
	}
	for _, typed := range p.APIs {
		origin, err := originOf(typed)
		if err == nil {
			err = call.Principal.NeedSite(origin)
		}
		if err != nil {
			return result, err
		}
		if origin != watch.Site && !slices.Contains(watch.APIs, origin) {
			watch.APIs = append(watch.APIs, origin)
		}
	}
	link, err := o.hub.Link(ctx, call.SessionID(), call.Browser)
	if err != nil {
		return result, err
	}
	s, err := o.set(ctx, o.completed(watch, call.Params))
	if err != nil {
		return result, err
	}
	if err := o.tell(ctx, link); err != nil {
		return result, err
	}
	_ = o.flush(ctx, link) // it brings the site's tabs, unless the person has paused
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.describe(call, s), nil
}

// completed leaves as it was what the parameters do not name.
func (o *Observer) completed(watch store.Watch, params json.RawMessage) store.Watch {
	var given struct{ Credentials, APIs any }
	_ = json.Unmarshal(params, &given) // the gate has decoded them
	o.mu.Lock()
	defer o.mu.Unlock()
	before := cmp.Or(o.sites[watch.SiteKey], newSite(store.Watch{})).Watch
	if given.Credentials == nil {
		watch.KeepsCredentials = before.KeepsCredentials
	}
	if given.APIs == nil {
		watch.APIs = before.APIs
	}
	watch.Preset = cmp.Or(watch.Preset, before.Preset)
	return watch
}

func (o *Observer) set(ctx context.Context, watch store.Watch) (*site, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.sites[watch.SiteKey] == nil && len(o.sitesOf(watch.Profile)) == maxWatches {
		return nil, api.Errorf(api.CodeTooLarge, "A browser has at most %d sites.", maxWatches).WithHint("Remove one with traffic.unwatch and forget.")
	}
	s := cmp.Or(o.sites[watch.SiteKey], newSite(store.Watch{}))
	wasOn := s.IsOn
	err := o.change(ctx, s, watch)
	if err == nil && !wasOn {
		o.greet(s)
	}
	return s, err
}

// change gives a site its new watch, and deletes what that no longer covers.
func (o *Observer) change(ctx context.Context, s *site, watch store.Watch) error {
	var kept []string
	if watch.KeepsCredentials {
		kept = append([]string{watch.Site}, watch.APIs...)
	}
	if err := o.store.EraseCredentials(ctx, watch.SiteKey, kept); err != nil {
		return err
	}
	for _, a := range s.accounts {
		maps.DeleteFunc(a.logins, func(origin string, _ store.TrafficRecord) bool { return !slices.Contains(kept, origin) })
	}
	if err := o.store.SaveWatch(ctx, watch); err != nil {
		return err
	}
	s.Watch, o.sites[watch.SiteKey] = watch, s
	s.others = slices.DeleteFunc(s.others, func(origin string) bool { return !watch.IsOn || slices.Contains(watch.APIs, origin) })
	return nil
}

func (o *Observer) unwatch(ctx context.Context, call *gate.Call, p api.TrafficUnwatchParams) (api.Done, error) {
	key, err := o.keyOf(ctx, call, p.Site)
	if err == nil {
		call.Undo, err = o.stop(ctx, key, p.Forget)
	}
	return api.Done{Success: err == nil}, err
}

// stop can be undone, with all that was learnt and kept of the site.
func (o *Observer) stop(ctx context.Context, key store.SiteKey, forget bool) (permissions.Undo, error) {
	// A browser that is closed is told when it is back.
	tell := func(ctx context.Context, err error) error {
		if _, link := o.hub.Find(key.Profile); err == nil && link != nil {
			return o.tell(ctx, link)
		}
		return err
	}
	o.mu.Lock()
	before := cmp.Or(o.sites[key], newSite(store.Watch{})).Watch
	o.mu.Unlock()
	records, err := o.store.TrafficRecords(ctx, key)
	if err == nil {
		err = o.unset(ctx, key, forget)
	}
	return func(ctx context.Context) error { return tell(ctx, o.restore(ctx, before, records)) }, tell(ctx, err)
}

func (o *Observer) restore(ctx context.Context, watch store.Watch, records []store.TrafficRecord) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	err := o.store.SaveWatch(ctx, watch)
	for _, record := range records {
		err = cmp.Or(err, o.store.SaveTrafficRecord(record))
	}
	return cmp.Or(err, o.load(ctx, watch))
}

// Permissions lists the sites that are watched.
func (o *Observer) Permissions(context.Context) (entries []permissions.Entry, _ error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, s := range o.sitesOf("") {
		key := s.SiteKey
		name, _ := o.hub.Find(key.Profile)
		p := api.Permission{Kind: "watch", Browser: name, Site: key.Site, Text: "Its traffic is recorded"}
		if len(s.APIs) > 0 {
			p.Text += ", also to " + strings.Join(s.APIs, ", ")
		}
		if s.KeepsCredentials {
			p.Text += ", and its credentials are kept"
		}
		if s.IsOn {
			entries = append(entries, permissions.Entry{Permission: p, Revoke: func(ctx context.Context) (permissions.Undo, error) { return o.stop(ctx, key, false) }})
		}
	}
	return entries, nil
}

func (o *Observer) unset(ctx context.Context, key store.SiteKey, forget bool) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	s := o.sites[key]
	if s == nil {
		return o.unwatched(api.CodeNotFound, key)
	}
	if err := o.change(ctx, s, store.Watch{SiteKey: key, Preset: s.Preset, APIs: s.APIs}); err != nil {
		return err
	}
	o.abandon(s)
	hasEndpoints := false
	for _, a := range s.accounts {
		a.tabs, a.streams, a.events = nil, recent[*exchange]{}, recent[api.TrafficEvent]{dropped: a.events.dropped + len(a.events.items)}
		hasEndpoints = hasEndpoints || len(a.endpoints) > 0
	}
	if hasEndpoints && !forget {
		return nil
	}
	delete(o.sites, key)
	return o.store.RemoveWatch(ctx, key)
}

func (o *Observer) list(_ context.Context, call *gate.Call, _ api.None) (api.TrafficListResult, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	result := api.TrafficListResult{Sites: []api.WatchedSite{}}
	for _, s := range o.sitesOf("") {
		if call.Principal.Sites.Permit(s.Site) {
			result.Sites = append(result.Sites, o.describe(call, s))
		}
	}
	return result, nil
}

func (o *Observer) describe(call *gate.Call, s *site) api.WatchedSite {
	name, link := o.hub.Find(s.Profile)
	permitted := func(origins []string) []string {
		return slices.DeleteFunc(slices.Clone(origins), func(origin string) bool { return !call.Principal.Sites.Permit(origin) })
	}
	described := api.WatchedSite{
		Site: s.Site, Platform: s.platform(), Browser: name, Watching: s.IsOn, Connected: link != nil,
		Credentials: s.KeepsCredentials, APIs: permitted(s.APIs), Others: permitted(s.others), Lost: s.lost,
	}
	for _, a := range s.allAccounts() {
		described.Accounts = append(described.Accounts, a.state())
	}
	return described
}

func (o *Observer) open(ctx context.Context, call *gate.Call, p api.TrafficOpenParams) (tab api.SiteTab, err error) {
	key, err := o.keyOf(ctx, call, p.Site)
	if err != nil {
		return tab, err
	}
	if p.Account, err = o.accountToOpen(key, p.Account.Account); err != nil {
		return tab, err
	}
	link, err := o.hub.Link(ctx, call.SessionID(), call.Browser)
	if err != nil {
		return tab, err
	}
	return ask(ctx, link, wire.OpenSite, p, openTimeout)
}

// accountToOpen also takes a container in which the site has not been seen yet.
func (o *Observer) accountToOpen(key store.SiteKey, name string) (api.Account, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	s := o.sites[key]
	if s == nil || !s.IsOn {
		return api.Account{}, o.unwatched(api.CodeNotFound, key)
	}
	if strings.HasPrefix(name, "container-") {
		return api.Account{Site: key.Site, Account: name}, nil
	}
	a, err := s.choose(name)
	if err != nil {
		return api.Account{}, err
	}
	return api.Account{Site: key.Site, Account: a.name}, nil
}
