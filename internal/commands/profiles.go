package commands

import (
	"context"
	"slices"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/sites"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/policy/access"
)

// profileFor gives the browser's name for a profile or, without one, for the session's temporary one.
func (t *Tools) profileFor(ctx context.Context, call *gate.Call, typed string) (name string, err error) {
	if err = call.Principal.Need(api.ScopeAct); err == nil && typed != "" {
		name, err = access.HeldName(typed)
	}
	if call.Note = name; err != nil {
		return "", err
	}
	return t.hub.UseProfile(ctx, call.SessionID(), name)
}

func (t *Tools) listProfiles(ctx context.Context, call *gate.Call, _ api.None) (api.ProfileListResult, error) {
	profiles, err := t.hub.Profiles(ctx, call.Principal)
	return api.ProfileListResult{Profiles: profiles}, err
}

func (t *Tools) describeProfile(ctx context.Context, call *gate.Call, name string) (api.Profile, error) {
	profiles, err := t.hub.Profiles(ctx, call.Principal)
	if at := slices.IndexFunc(profiles, func(p api.Profile) bool { return p.Name == name }); at >= 0 {
		return profiles[at], err
	}
	return api.Profile{Name: name}, err
}

func (t *Tools) openProfile(ctx context.Context, call *gate.Call, p api.ProfileOpenParams) (profile api.Profile, err error) {
	if p.URL != "" {
		if p.URL, err = sites.WebURL(p.URL); err != nil {
			return profile, err
		}
	}
	if call.Browser, err = t.profileFor(ctx, call, p.Name); err != nil {
		return profile, err
	} else if err := t.hub.WantWindow(call.Browser); err != nil {
		return profile, err
	}
	h, err := t.browser(ctx, call)
	if err == nil && p.URL != "" {
		_, err = run(ctx, h, wire.ShowPage, api.NavigateParams{URL: p.URL})
	}
	if err != nil {
		return profile, err
	}
	return t.describeProfile(ctx, call, call.Browser)
}

func (t *Tools) shareProfile(ctx context.Context, call *gate.Call, p api.ProfileShareParams) (profile api.Profile, err error) {
	keys, err := access.Holders(ctx, t.gate.Store, p.Keys)
	if err == nil {
		call.Note, err = access.HeldName(p.Name)
	}
	if err == nil {
		err = t.hub.ShareProfile(ctx, call.Note, keys)
	}
	if err != nil {
		return profile, err
	}
	return t.describeProfile(ctx, call, call.Note)
}

func (t *Tools) removeProfile(ctx context.Context, call *gate.Call, p api.NameParams) (_ api.Done, err error) {
	if call.Note, err = access.HeldName(p.Name); err == nil {
		err = t.hub.RemoveProfile(ctx, call.Note)
	}
	return api.Done{Success: true}, err
}
