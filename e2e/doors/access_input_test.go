package doors

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const listTabsBody = `{"command": "tab.list"}`

func TestBadInputIsExplainedAndTheDaemonServesOn(t *testing.T) {
	t.Parallel()
	s, d := harness.NewSite(t), harness.SharedDaemon(t)
	c := d.RestSession(t)
	closed := harness.Do(t, c, api.TabCreate, api.TabCreateParams{URL: s.Page("")}).ID
	harness.Do(t, c, api.TabClose, harness.TabNumbered(closed))
	harness.Do(t, c, api.Navigate, api.NavigateParams{URL: s.Page("<h1>Still here</h1>")})
	s.Mux.HandleFunc("/hang-up", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	call := func(command, params string) string {
		return fmt.Sprintf(`{"command": %q, "params": %s, "session": %q}`, command, params, c.Session)
	}
	for _, bad := range []struct {
		name, body string
		status     int
		code       api.Code
		mentions   string
	}{
		{"malformed JSON", `{"command": `, 400, api.CodeBadRequest, "JSON"},
		{"empty body", ``, 400, api.CodeBadRequest, ""},
		{"no command", `{}`, 400, api.CodeBadRequest, "command"},
		{"wrong type", call("click", `{"selector": "h1", "clickCount": "twice"}`), 400, api.CodeBadRequest, "clickCount"},
		{"params that are no object", call("click", `[1]`), 400, api.CodeBadRequest, "object"},
		{"missing parameter", call("navigate", `{}`), 400, api.CodeBadRequest, "url"},
		{"unknown command", call("snapshoot", `{}`), 404, api.CodeUnknownCommand, "snapshot"},
		{"unknown parameter", call("snapshot", `{"tabID_": 1}`), 400, api.CodeBadRequest, "tabId"},
		{"bad selector", call("click", `{"selector": "h1[["}`), 400, api.CodeBadRequest, "h1[["},
		{"selector without a match", call("click", `{"selector": "#none", "timeout": 1000}`), 422, api.CodeNotFound, "#none"},
		{"bad URL", call("navigate", `{"url": "http://[oops"}`), 400, api.CodeBadRequest, "oops"},
		{"closed tab", call("snapshot", fmt.Sprintf(`{"tabId": %d}`, closed)), 422, api.CodeNoTab, fmt.Sprint(closed)},
		{"body over the limit", strings.Repeat(" ", 32<<20) + listTabsBody, 413, api.CodeTooLarge, "32 MiB"},
	} {
		t.Run(bad.name, func(t *testing.T) {
			response, reply := d.Post(t, harness.CommandRoute, d.Key, []byte(bad.body))
			expect.Contains(t, harness.WantRefusal(t, response, reply, bad.status, bad.code), bad.mentions)
			expect.Contains(t, harness.Do(t, c, api.Snapshot, api.SnapshotParams{}).Text, "Still here")
		})
	}
	response, reply := d.Post(t, harness.CommandRoute, d.Key, []byte(call("navigate", harness.JSONText(t, args{"url": s.Origin + "/hang-up"}))))
	harness.WantRefusal(t, response, reply, 422, api.CodeNavigationFailed)
}

func TestEveryRouteRefusesStrangersAndWebPages(t *testing.T) {
	t.Parallel()
	d := harness.SharedDaemon(t)
	for _, bad := range []struct {
		name, key string
		headers   []string
		status    int
		code      api.Code
		mentions  string
	}{
		{"missing key", "", nil, 401, api.CodeUnauthorized, "Authorization: Bearer"},
		{"wrong key", "bby_" + strings.Repeat("0", 32), nil, 401, api.CodeUnauthorized, "not known"},
		{"foreign Host", d.Key, []string{"Host", "rebound.example"}, 403, api.CodeForbidden, "rebound.example"},
		{"foreign Origin", d.Key, []string{"Origin", "https://page.example"}, 403, api.CodeForbidden, "page.example"},
		{"opaque Origin", d.Key, []string{"Origin", "null"}, 403, api.CodeForbidden, "null"},
	} {
		t.Run(bad.name, func(t *testing.T) {
			for _, route := range []string{harness.CommandRoute, "/api/v1/keys", "/api/v1/status", "/api/v1/openapi.json", "/mcp"} {
				response, reply := d.Post(t, route, bad.key, []byte(listTabsBody), bad.headers...)
				expect.Contains(t, harness.WantRefusal(t, response, reply, bad.status, bad.code), bad.mentions)
			}
		})
	}
	response, reply := d.Post(t, "/link", "", nil, "Origin", "https://page.example")
	harness.WantRefusal(t, response, reply, 403, api.CodeForbidden)
	harness.Do(t, d.Owner(""), api.TabList, api.None{})
}

func TestABrokenConfigIsNamedWithItsLine(t *testing.T) {
	t.Parallel()
	for config, mentions := range map[string]string{
		"\n[safety\n":                   "line 2",
		"[safety]\nevaluate = \"no\"\n": "true or false",
		"[safety]\nevalute = false\n":   "safety.evaluate",
	} {
		m := harness.NewMachine(t, config)
		expect.Contains(t, m.CLIFailure(t, harness.UpHeadless...), "bad_config", "config.toml, line 2", mentions)
		expect.Contains(t, m.CLIFailure(t, "tab", "list"), "bad_config", "config.toml, line 2", mentions)
	}
}
