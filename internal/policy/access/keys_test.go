package access

import (
	"net/netip"
	"regexp"
	"testing"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestAKeyRequestIsReadAsPeopleWriteIt(t *testing.T) {
	now, folder := time.Unix(1e9, 0), t.TempDir()
	got, err := describe(api.KeyRequest{Name: " desk "}, now)
	expect.OK(t, err)
	expect.Equal(t, got, api.Key{Name: "desk", Scopes: defaultScopes, Rate: 60, Created: now})

	got, err = describe(api.KeyRequest{
		Name: "desk", Scopes: []api.Scope{"Read, act"}, Files: []string{folder}, Rate: new(0), Expires: " 1.5D",
		AllowIP: []string{"192.0.2.7/24, ::ffff:198.51.100.1", "2001:db8::1"},
	}, now)
	expect.OK(t, err)
	expect.Equal(t, got, api.Key{
		Name: "desk", Scopes: []api.Scope{api.ScopeRead, api.ScopeAct, api.ScopeFiles}, Files: []string{folder}, Created: now,
		Expires: now.Add(36 * time.Hour), AllowIP: []string{"192.0.2.0/24", "198.51.100.1/32", "2001:db8::1/128"},
	})
}

func TestAMistakenKeyRequestIsRefused(t *testing.T) {
	for want, request := range map[string]api.KeyRequest{
		"needs a name":           {Name: " "},
		"printable":              {Name: "a\nb"},
		"built-in":               {Name: "Owner"},
		"negative":               {Name: "a", Rate: new(-1)},
		`Did you mean "cookies"`: {Name: "a", Scopes: []api.Scope{"cookie"}},
		"no address":             {Name: "a", AllowIP: []string{"192.0.2.0/33"}},
		"not a folder":           {Name: "a", Files: []string{"."}},
		`"30" is no lifetime`:    {Name: "a", Expires: "30"},
		`"-1d" is no lifetime`:   {Name: "a", Expires: "-1d"},
		`"NaNd" is no lifetime`:  {Name: "a", Expires: "NaNd"},

		"list of scopes is blank":    {Name: "a", Scopes: []api.Scope{""}},
		"list of addresses is blank": {Name: "a", AllowIP: []string{" "}},
	} {
		t.Run(want, func(t *testing.T) {
			_, err := describe(request, time.Now())
			expect.Failure(t, err, api.CodeBadRequest, want)
		})
	}
}

func TestANameIsFreeAgainOnceItsKeyIsRevoked(t *testing.T) {
	a := newAuthenticator(t)
	manage := func(action, name string) (api.KeyResponse, error) {
		return ManageKeys(t.Context(), a.Store, api.KeyRequest{Action: action, Name: name})
	}
	first := issue(t, a, api.KeyRequest{Name: "desk"})
	expect.Equal(t, regexp.MustCompile(`^bby_[0-9a-f]{32}$`).MatchString(first), true)
	_, err := manage("generate", "DESK")
	expect.Failure(t, err, api.CodeBadRequest, "exists already")
	_, err = manage("revoke", "desk")
	expect.OK(t, err)
	_, err = manage("revoke", "desk")
	expect.Failure(t, err, api.CodeNotFound)

	_, err = a.Authenticate(t.Context(), issue(t, a, api.KeyRequest{Name: "desk"}), loopback)
	expect.OK(t, err)
	_, err = a.Authenticate(t.Context(), first, loopback)
	expect.Failure(t, err, api.CodeUnauthorized, "revoked")
	listed, err := manage("list", "")
	expect.OK(t, err)
	expect.Equal(t, len(listed.Keys), 1)
	expect.Equal(t, listed.Keys[0].LastUsed.IsZero(), false)
}

func FuzzKeyRequest(f *testing.F) {
	f.Add("read,act", "192.0.2.1 2001:db8::/32", "30d")
	f.Add("ADMIN", "fe80::1%eth0", "1e9d")
	f.Fuzz(func(t *testing.T, scopes, addresses, expires string) {
		now := time.Now()
		key, err := describe(api.KeyRequest{Name: "a", Scopes: []api.Scope{api.Scope(scopes)}, AllowIP: []string{addresses}, Expires: expires}, now)
		if err != nil {
			expect.Failure(t, err, api.CodeBadRequest)
			return
		}
		expect.Equal(t, key.Expires.After(now), expires != "")
		for _, scope := range key.Scopes {
			expect.OK(t, Owner().Need(scope))
		}
		first, err := netip.ParsePrefix(key.AllowIP[0])
		expect.OK(t, err)
		expect.OK(t, usable(key, true, first.Addr(), now))
	})
}
