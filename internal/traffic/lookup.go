package traffic

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/sites"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/policy/access"
)

// originOf reads a site as people type it, and gives it as a browser spells it.
func originOf(typed string) (string, error) {
	name := strings.ToLower(strings.TrimSpace(typed))
	if known, isPreset := presets()[name]; isPreset {
		return known.Origin, nil
	}
	bad := api.Errorf(api.CodeBadRequest, "%s is not a site.", words.Quote(typed)).
		WithHint("Give one origin, such as https://example.com, or a preset: %s.", strings.Join(presetNames(), ", "))
	if !strings.ContainsAny(name, ".:") && name != "localhost" {
		return "", bad
	}
	address, err := sites.WebURL(typed)
	if err != nil {
		return "", err
	}
	spelt, err := sites.Normalize(sites.Origin(address))
	if err != nil || len(spelt) != 1 || strings.Contains(spelt[0], "*") {
		return "", bad
	}
	return spelt[0], nil
}

// sitesOf lists a profile's sites, or for "" all of them.
func (o *Observer) sitesOf(profile string) []*site {
	all := slices.DeleteFunc(slices.Collect(maps.Values(o.sites)), func(s *site) bool { return profile != "" && s.Profile != profile })
	slices.SortFunc(all, func(a, b *site) int { return cmp.Or(cmp.Compare(a.Site, b.Site), cmp.Compare(a.Profile, b.Profile)) })
	return all
}

// keyOf names the site that a call means in its browser, watched or not.
func (o *Observer) keyOf(ctx context.Context, call *gate.Call, typed string) (key store.SiteKey, err error) {
	if key.Site, err = originOf(typed); err != nil {
		return key, err
	}
	if key.Profile, err = o.hub.Profile(ctx, call.SessionID(), call.Browser); err != nil {
		return key, err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	// A preset's name also means the site that was given that preset.
	for _, s := range o.sitesOf(key.Profile) {
		if o.sites[key] == nil && strings.EqualFold(s.Preset, typed) {
			key = s.SiteKey
		}
	}
	call.URL = key.Site
	return key, call.Principal.NeedSite(key.Site)
}

// reading runs read on an account, with mu held, once all that the browser has seen so far is in.
func (o *Observer) reading(ctx context.Context, call *gate.Call, p api.Account, read func(*account) error) error {
	key, err := o.keyOf(ctx, call, p.Site)
	// The controller page asks every second, and goes on doing so during a pause.
	if _, link := o.hub.Find(key.Profile); err == nil && link != nil && call.Principal.Name != access.PersonName {
		err = o.flush(ctx, link)
	}
	if err != nil {
		return err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.sites[key] == nil {
		return o.unwatched(api.CodeNotFound, key)
	}
	a, err := o.sites[key].choose(p.Account)
	if err != nil {
		return err
	}
	call.Visited = append(call.Visited, key.Site)
	return read(a)
}

func (o *Observer) unwatched(code api.Code, key store.SiteKey) error {
	hint := fmt.Sprintf("The person turns that on in the extension, under Watched sites, or with: tabwire traffic watch %s --owner", key.Site)
	for _, s := range o.sitesOf("") {
		if name, _ := o.hub.Find(s.Profile); s.Site == key.Site && s.IsOn {
			hint = fmt.Sprintf("It is in the browser %q. Choose that with browser.use, or --browser.", name)
		}
	}
	return api.Errorf(code, "%s is not watched in this browser.", key.Site).WithHint("%s", hint)
}

// choose returns the named account, else the default one, else the only one that is in use.
func (s *site) choose(name string) (*account, error) {
	var inUse []string
	for _, a := range s.allAccounts() {
		if a.isInUse() {
			inUse = append(inUse, a.name)
		}
	}
	switch {
	case name != "" && s.accounts[name] == nil:
		return nil, api.Errorf(api.CodeNotFound, "%s has no account %s.", s.Site, words.Quote(name)).WithHint("traffic.list names its accounts.")
	case name != "":
		return s.accounts[name], nil
	case len(inUse) > 1 && inUse[0] != defaultAccount:
		return nil, api.Errorf(api.CodeAmbiguous, "%s is used in several containers.", s.Site).WithHint("Give account: %s.", strings.Join(inUse, " or "))
	}
	return s.accounts[append(inUse, defaultAccount)[0]], nil
}
