package e2e

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func typeScriptShopper(t *testing.T, d *daemon, transport ...string) shopper {
	ctx, cancel := context.WithTimeout(context.Background(), 2*expect.Patience)
	cmd := exec.CommandContext(ctx, "node", append([]string{"testdata/doors/sdk-client.mjs"}, transport...)...)
	cmd.Env, cmd.Stderr = d.env, os.Stderr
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
	d := shared(t)
	for name, connect := range map[string]func(*testing.T) shopper{
		"curl": func(t *testing.T) shopper {
			c, _ := d.issueKey(t)
			return curlShopper(t, d.URL, c.Key)
		},
		"CLI": func(t *testing.T) shopper {
			m := d.withVariables("TABWIRE_SESSION=" + rand.Text())
			return cliShopper(t, func(words ...string) string { return m.cli(t, words...) })
		},
		"TypeScript SDK on stdio": func(t *testing.T) shopper { return typeScriptShopper(t, d, "stdio", binary) },
		"TypeScript SDK on HTTP": func(t *testing.T) shopper {
			c, _ := d.issueKey(t)
			return typeScriptShopper(t, d, "http", d.URL+"/mcp", c.Key)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			call := connect(t)
			shopThrough(t, newSite(t), call)
			call("tabs_close", args{})
		})
	}
}

func TestShoppingThroughTheGoClient(t *testing.T) {
	t.Parallel()
	s, c := newSite(t), shared(t).restSession(t)
	find := func(text string) api.Target {
		return api.Target{Ref: refIn(t, do(t, c, api.Snapshot, api.SnapshotParams{}).Text, text)}
	}
	expect.Equal(t, do(t, c, api.Navigate, api.NavigateParams{URL: serveDoorShop(s)}).Status, http.StatusOK)
	expect.Equal(t, do(t, c, api.Type, api.TypeParams{Target: find(`"User"`), Text: "ada"}).Value, "ada")
	do(t, c, api.Type, api.TypeParams{Target: find(`"Password"`), Text: shopPassword, Submit: true})
	do(t, c, api.Type, api.TypeParams{Target: find(`searchbox "Search"`), Text: "tea", Submit: true})
	clicked := do(t, c, api.Click, api.ClickParams{Target: find(`button "Add teapot"`)})
	expect.Equal(t, clicked.Success && clicked.Trusted, current != ownFirefox)
	s.expect("ada has a teapot")
}
