package doors

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func listedKey(t *testing.T, d *harness.Daemon, name string) api.Key {
	t.Helper()
	var list api.KeyResponse
	expect.OK(t, json.Unmarshal([]byte(d.CLI(t, "keys", "list", "--json")), &list))
	at := slices.IndexFunc(list.Keys, func(key api.Key) bool { return key.Name == name })
	if at < 0 {
		t.Fatalf("no key is named %s", name)
	}
	return list.Keys[at]
}

func TestAKeyIsPrintedAloneAndStoredHashed(t *testing.T) {
	t.Parallel()
	d := harness.SharedDaemon(t)
	c, name := d.IssueKey(t)
	if !regexp.MustCompile(`^bby_[0-9a-f]{32}$`).MatchString(c.Key) {
		t.Fatalf("keygen printed %q", c.Key)
	}
	key := listedKey(t, d, name)
	expect.Equal(t, key.Rate, 60)
	expect.Equal(t, harness.JSONText(t, key.Scopes), `["read","act","evaluate","cookies","clipboard","downloads"]`)
	expect.Equal(t, key.LastUsed.IsZero(), true)
	expect.OK(t, harness.TryListingTabs(t, c))
	expect.Equal(t, listedKey(t, d, name).LastUsed.IsZero(), false)

	stored := d.OwnRecords(t) + d.CLI(t, "keys", "list")
	expect.Equal(t, strings.Contains(stored, name), true)
	expect.Equal(t, strings.Contains(stored, strings.TrimPrefix(c.Key, "bby_")), false)
	expect.Contains(t, d.CLIFailure(t, "keygen", "--name", name), "exists already")
}

func TestAKeyDoesOnlyWhatItsScopesAllow(t *testing.T) {
	t.Parallel()
	d := harness.SharedDaemon(t)
	c, _ := d.IssueKey(t, "--scopes", "read")
	expect.OK(t, harness.TryListingTabs(t, c))
	url := harness.NewSite(t).Page("")
	for scope, request := range map[string]args{
		"act":      {"command": "tab.create", "params": args{"url": url}},
		"cookies":  {"command": "cookie.get", "params": args{"url": url}},
		"history":  {"command": "history.search"},
		"evaluate": {"command": "batch", "params": args{"steps": []args{{"command": "evaluate", "params": args{"expression": "1"}}}}},
	} {
		response, reply := d.Post(t, harness.CommandRoute, c.Key, []byte(harness.JSONText(t, request)))
		expect.Contains(t, harness.WantRefusal(t, response, reply, http.StatusForbidden, api.CodeForbidden), scope)
	}
	harness.AgentOn(t, d.MCPOverHTTP(c.Key), "").Refused(api.CodeForbidden, "navigate", args{"url": url})
	_, err := c.Keys(t.Context(), api.KeyRequest{Action: "list"})
	expect.Contains(t, harness.WantFailure(t, err, api.CodeForbidden), "admin")
}

func TestAKeyWorksOnlyFromItsAddresses(t *testing.T) {
	t.Parallel()
	d := harness.SharedDaemon(t)
	near, _ := d.IssueKey(t, "--allow-ip", "192.0.2.0/24,127.0.0.1")
	expect.OK(t, harness.TryListingTabs(t, near))
	far, _ := d.IssueKey(t, "--allow-ip", "192.0.2.0/24")
	response, reply := d.Post(t, harness.CommandRoute, far.Key, []byte(listTabsBody), "X-Forwarded-For", "192.0.2.1")
	expect.Contains(t, harness.WantRefusal(t, response, reply, http.StatusForbidden, api.CodeForbidden), "127.0.0.1")
}

func TestAKeyExpires(t *testing.T) {
	t.Parallel()
	d := harness.SharedDaemon(t)
	lasting, _ := d.IssueKey(t, "--expires", "30d")
	expect.OK(t, harness.TryListingTabs(t, lasting))
	brief, _ := d.IssueKey(t, "--expires", "1ms")
	expect.Eventually(t, "the key expires", func() bool { return harness.TryListingTabs(t, brief) != nil })
	response, reply := d.Post(t, harness.CommandRoute, brief.Key, []byte(listTabsBody))
	expect.Contains(t, harness.WantRefusal(t, response, reply, http.StatusUnauthorized, api.CodeUnauthorized), "expired")
}

func TestARevokedKeyStopsAtOnce(t *testing.T) {
	t.Parallel()
	d := harness.SharedDaemon(t)
	c, name := d.IssueKey(t)
	expect.OK(t, harness.TryListingTabs(t, c))
	d.CLI(t, "keys", "revoke", name)
	response, reply := d.Post(t, harness.CommandRoute, c.Key, []byte(listTabsBody))
	expect.Contains(t, harness.WantRefusal(t, response, reply, http.StatusUnauthorized, api.CodeUnauthorized), "revoked")
}

func TestTheRateLimitCountsABatchOnce(t *testing.T) {
	t.Parallel()
	d := harness.SharedDaemon(t)
	c, _ := d.IssueKey(t, "--rate", "1")
	harness.Do(t, c, api.Batch, api.BatchParams{Steps: slices.Repeat([]api.Step{{Command: "tab.list"}}, 3)})
	response, reply := d.Post(t, harness.CommandRoute, c.Key, []byte(listTabsBody))
	harness.WantRefusal(t, response, reply, http.StatusTooManyRequests, api.CodeRateLimited)
	if seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")); seconds < 1 || seconds > 60 {
		t.Fatalf("Retry-After is %q", response.Header.Get("Retry-After"))
	}
	unlimited, _ := d.IssueKey(t, "--rate", "0")
	for range 70 {
		expect.OK(t, harness.TryListingTabs(t, unlimited))
	}
}

func TestTheOwnerManagesKeysOverREST(t *testing.T) {
	t.Parallel()
	d := harness.NewMachine(t, "").Start(t, harness.ServeOnLoopback...)
	made, err := d.Owner("").Keys(t.Context(), api.KeyRequest{Action: "generate", Name: "laptop"})
	expect.OK(t, err)
	c := &client.Client{URL: d.URL, Key: made.Key}
	_, err = c.Status(t.Context())
	expect.OK(t, err)
	listed, err := d.Owner("").Keys(t.Context(), api.KeyRequest{Action: "list"})
	expect.OK(t, err)
	expect.Contains(t, harness.JSONText(t, listed), "laptop")
	expect.Lacks(t, harness.JSONText(t, listed), made.Key)
	_, err = d.Owner("").Keys(t.Context(), api.KeyRequest{Action: "revoke", Name: "laptop"})
	expect.OK(t, err)
	_, err = c.Status(t.Context())
	harness.WantFailure(t, err, api.CodeUnauthorized)
}

func TestTheAuditRecordsEveryCallAndNoSecret(t *testing.T) {
	t.Parallel()
	const secret = "swordfish-7f3a"
	s, d := harness.NewSite(t), harness.SharedDaemon(t)
	c, name := d.IssueKey(t, "--scopes", "read,act,evaluate")
	c.Session = name
	harness.Do(t, c, api.Navigate, api.NavigateParams{URL: s.Page("<input type=password>") + "?token=" + secret})
	harness.Do(t, c, api.Type, api.TypeParams{Target: api.Target{Selector: "input"}, Text: secret})
	harness.ScriptValue(t, c, strconv.Quote(secret))
	_, err := client.Do(t.Context(), c, api.CookieSet, api.CookieSetParams{Cookie: api.Cookie{Name: "id", Value: secret}})
	harness.WantFailure(t, err, api.CodeForbidden)

	var calls []string
	for line := range strings.Lines(d.CLI(t, "audit", "--json", "--limit", "-1")) {
		var record struct{ Time, Key, Command, Site, Outcome string }
		expect.OK(t, json.Unmarshal([]byte(line), &record))
		if record.Key == name && record.Time != "" {
			calls = append(calls, record.Command+" "+record.Site+" "+record.Outcome)
		}
	}
	expect.Equal(t, strings.ReplaceAll(strings.Join(calls, "; "), s.Origin, "SITE"), "navigate SITE ok; type SITE ok; evaluate SITE ok; cookie.set  forbidden")
	expect.Equal(t, strings.Contains(d.OwnRecords(t), secret), false)
	harness.CloseSessionTab(c)
}
