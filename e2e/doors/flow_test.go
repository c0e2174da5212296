package doors

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func typeScriptShopper(t *testing.T, d *harness.Daemon, transport ...string) harness.Shopper {
	ctx, cancel := context.WithTimeout(context.Background(), 2*expect.Patience)
	cmd := exec.CommandContext(ctx, "node", append([]string{"testdata/doors/sdk-client.mjs"}, transport...)...)
	cmd.Env, cmd.Stderr = d.Env, os.Stderr
	stdin, err := cmd.StdinPipe()
	expect.OK(t, err)
	stdout, err := cmd.StdoutPipe()
	expect.OK(t, err)
	expect.OK(t, cmd.Start())
	t.Cleanup(func() {
		defer cancel()
		expect.OK(t, stdin.Close())
		expect.OK(t, cmd.Wait())
	})
	results := json.NewDecoder(stdout)
	return func(tool string, params args) string {
		t.Helper()
		expect.OK(t, json.NewEncoder(stdin).Encode(args{"name": tool, "arguments": params}))
		var result struct {
			IsError bool
			Content []struct{ Text string }
		}
		if err := results.Decode(&result); err != nil {
			t.Fatalf("the SDK's client ended (%v); has npm ci been run in e2e?", err)
		}
		if result.IsError || len(result.Content) == 0 {
			t.Fatalf("%s %v failed: %v", tool, params, result.Content)
		}
		return result.Content[0].Text
	}
}

func TestShoppingThroughEachDoor(t *testing.T) {
	t.Parallel()
	d := harness.SharedDaemon(t)
	for name, connect := range map[string]func(*testing.T) harness.Shopper{
		"curl": func(t *testing.T) harness.Shopper {
			c, _ := d.IssueKey(t)
			return harness.CurlShopper(t, d.URL, c.Key)
		},
		"CLI": func(t *testing.T) harness.Shopper {
			m := d.WithVariables("TABWIRE_SESSION=" + rand.Text())
			return harness.CLIShopper(t, func(words ...string) string { return m.CLI(t, words...) })
		},
		"TypeScript SDK on stdio": func(t *testing.T) harness.Shopper { return typeScriptShopper(t, d, "stdio", harness.Binary) },
		"TypeScript SDK on HTTP": func(t *testing.T) harness.Shopper {
			c, _ := d.IssueKey(t)
			return typeScriptShopper(t, d, "http", d.URL+"/mcp", c.Key)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			call := connect(t)
			harness.ShopThrough(t, harness.NewSite(t), call)
			call("tabs_close", args{})
		})
	}
}

func TestShoppingThroughTheGoClient(t *testing.T) {
	t.Parallel()
	s, c := harness.NewSite(t), harness.SharedDaemon(t).RestSession(t)
	find := func(text string) api.Target {
		return api.Target{Ref: harness.RefIn(t, harness.Do(t, c, api.Snapshot, api.SnapshotParams{}).Text, text)}
	}
	expect.Equal(t, harness.Do(t, c, api.Navigate, api.NavigateParams{URL: harness.ServeDoorShop(s)}).Status, http.StatusOK)
	expect.Equal(t, harness.Do(t, c, api.Type, api.TypeParams{Target: find(`"User"`), Text: "ada"}).Value, "ada")
	harness.Do(t, c, api.Type, api.TypeParams{Target: find(`"Password"`), Text: harness.ShopPassword, Submit: true})
	harness.Do(t, c, api.Type, api.TypeParams{Target: find(`searchbox "Search"`), Text: "tea", Submit: true})
	clicked := harness.Do(t, c, api.Click, api.ClickParams{Target: find(`button "Add teapot"`)})
	expect.Equal(t, clicked.Success && clicked.Trusted, harness.CurrentSetup != harness.OwnFirefox)
	s.Expect("ada has a teapot")
}
