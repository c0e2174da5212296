package traffic

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/gate"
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
	s, err := o.set(ctx, watch)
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
		err = o.unset(ctx, key, p.Forget)
	}
	// A browser that is closed is told when it is back.
	if _, link := o.hub.Find(key.Profile); err == nil && link != nil {
		err = o.tell(ctx, link)
	}
	return api.Done{Success: err == nil}, err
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
