package access

import (
	"net/netip"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/sites"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

var loopback = netip.IPv6Loopback()

func newAuthenticator(t *testing.T) *Authenticator {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "db"))
	expect.OK(t, err)
	t.Cleanup(func() { expect.OK(t, db.Close()) })
	return &Authenticator{Store: db, Sites: func() sites.Limits { return sites.Limits{} }, OwnerKey: "owner's", LocalKey: "local's"}
}

func issue(t *testing.T, a *Authenticator, request api.KeyRequest) string {
	t.Helper()
	request.Action = "generate"
	response, err := ManageKeys(t.Context(), a.Store, request)
	expect.OK(t, err)
	return response.Key
}

func TestAKeyGivesItsScopesFromItsAddresses(t *testing.T) {
	a := newAuthenticator(t)
	reader := issue(t, a, api.KeyRequest{Name: "reader", Scopes: []api.Scope{api.ScopeRead}, AllowIP: []string{"192.0.2.0/24", "fe80::/64"}})
	for _, c := range []struct {
		key, from string
		scope     api.Scope
		refusal   api.Code
	}{
		{a.OwnerKey, "192.0.2.1", api.ScopeAdmin, ""},
		{a.LocalKey, "127.0.0.1", api.ScopeFiles, ""},
		{a.LocalKey, "127.0.0.1", api.ScopeAdmin, api.CodeForbidden},
		{a.LocalKey, "192.0.2.1", api.ScopeRead, api.CodeForbidden},
		{reader, "192.0.2.1", api.ScopeRead, ""},
		{reader, "fe80::1%eth0", api.ScopeRead, ""},
		{reader, "192.0.2.1", api.ScopeAct, api.CodeForbidden},
		{reader, "127.0.0.1", api.ScopeRead, api.CodeForbidden},
		{reader[:len(reader)-1], "192.0.2.1", api.ScopeRead, api.CodeUnauthorized},
		{"", "127.0.0.1", api.ScopeRead, api.CodeUnauthorized},
	} {
		principal, err := a.Authenticate(t.Context(), c.key, netip.MustParseAddr(c.from))
		lack := principal.Need(c.scope)
		if (lack == nil) != (c.refusal == "") {
			t.Fatalf("%+v: %v, %v", c, err, lack)
		}
		if err != nil {
			expect.Failure(t, err, c.refusal)
		}
	}
}

func TestAKeyExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := newAuthenticator(t)
		key := issue(t, a, api.KeyRequest{Name: "desk", Expires: "30d"})
		time.Sleep(30*24*time.Hour - time.Second)
		_, err := a.Authenticate(t.Context(), key, loopback)
		expect.OK(t, err)
		time.Sleep(time.Second)
		_, err = a.Authenticate(t.Context(), key, loopback)
		expect.Failure(t, err, api.CodeUnauthorized, "expired")
	})
}

func TestEachKeyHasItsOwnRateAndIsToldHowLongToWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := newAuthenticator(t)
		spend := func(key string) error {
			principal, err := a.Authenticate(t.Context(), key, loopback)
			expect.OK(t, err)
			return principal.Spend()
		}
		limited := issue(t, a, api.KeyRequest{Name: "limited", Rate: new(7)})
		for range 7 {
			expect.OK(t, spend(limited))
		}
		refusal := spend(limited)
		expect.Failure(t, refusal, api.CodeRateLimited, "7 calls a minute")
		expect.OK(t, spend(issue(t, a, api.KeyRequest{Name: "other", Rate: new(7)})))

		time.Sleep(time.Duration(api.AsError(refusal).RetryAfter-1) * time.Second)
		expect.Failure(t, spend(limited), api.CodeRateLimited, "Wait 1 s")
		time.Sleep(time.Second)
		expect.OK(t, spend(limited))

		for _, key := range []string{a.OwnerKey, a.LocalKey, issue(t, a, api.KeyRequest{Name: "unlimited", Rate: new(0)})} {
			for range defaultRate + 1 {
				expect.OK(t, spend(key))
			}
		}
	})
}
