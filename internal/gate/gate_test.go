package gate

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/netip"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/config"
	"github.com/tabwire/tabwire/internal/base/events"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/dev/expect"
	"github.com/tabwire/tabwire/internal/policy/access"
)

func newGate(t testing.TB) *Gate {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "db"))
	expect.OK(t, err)
	t.Cleanup(func() { _ = db.Close() })
	settings, err := config.Follow(filepath.Join(t.TempDir(), "config.toml"))
	expect.OK(t, err)
	return &Gate{Config: settings, Catalog: Catalog{}, Store: db, Events: new(events.Bus), Log: slog.New(slog.DiscardHandler)}
}

func TestAKeysRunningCallsAreLimited(t *testing.T) {
	g, release := newGate(t), make(chan struct{})
	var entered, done sync.WaitGroup
	Handle(g.Catalog, api.TabList, func(context.Context, *Call, api.None) (none api.TabListResult, _ error) {
		entered.Done()
		<-release
		return none, nil
	})
	list := func(p access.Principal) api.Response {
		return g.Dispatch(t.Context(), &Call{Request: api.Request{Command: api.TabList.Name}, Principal: p})
	}
	entered.Add(maxInFlight)
	for range maxInFlight {
		done.Go(func() { list(access.LocalAgent()) })
	}
	entered.Wait()
	expect.Failure(t, list(access.LocalAgent()).Error, api.CodeRateLimited, "at once")
	close(release)
	done.Wait()
	entered.Add(1)
	expect.Equal(t, list(access.LocalAgent()).OK, true)
}

// All that the daemon does around a read's handler: the key, site rules, decoding, screening and the audit record.
func BenchmarkRead(b *testing.B) {
	const lines = "heading \"Brass desk lamp\" level=2\n\"In stock. It ships in two days, and you can return it within thirty.\"\nbutton \"Add to basket\" [e12]\n"
	for name, size := range map[string]int{"small page": 2000, "default budget": 20_000} {
		b.Run(name, func(b *testing.B) {
			g, text := newGate(b), strings.Repeat(lines, size/len(lines))
			Handle(g.Catalog, api.Snapshot, func(_ context.Context, call *Call, _ api.SnapshotParams) (api.TextResult, error) {
				call.URL, call.Visited = "https://shop.example.com/lamps", []string{"https://shop.example.com/lamps"}
				return api.TextResult{Text: text, URL: call.URL}, nil
			})
			made, err := access.ManageKeys(b.Context(), g.Store, api.KeyRequest{Action: "generate", Name: "bench", Rate: new(0), Sites: []string{"example.com"}})
			expect.OK(b, err)
			keys := access.Authenticator{Store: g.Store, Sites: g.Config.Limits}
			request := api.Request{Command: api.Snapshot.Name, Params: json.RawMessage(`{"filter":"all"}`), Session: "bench"}
			for b.Loop() {
				principal, err := keys.Authenticate(b.Context(), made.Key, netip.IPv6Loopback())
				if err != nil || !g.Dispatch(b.Context(), &Call{Request: request, Principal: principal}).OK {
					b.Fatal("the read failed", err)
				}
			}
		})
	}
}
