package e2e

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
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func (d *daemon) listedKey(t *testing.T, name string) api.Key {
	t.Helper()
	var list api.KeyResponse
	expect.OK(t, json.Unmarshal([]byte(d.cli(t, "keys", "list", "--json")), &list))
	at := slices.IndexFunc(list.Keys, func(key api.Key) bool { return key.Name == name })
	if at < 0 {
		t.Fatalf("no key is named %s", name)
	}
	return list.Keys[at]
}

func TestAKeyIsPrintedAloneAndStoredHashed(t *testing.T) {
	t.Parallel()
	d := shared(t)
	c, name := d.issueKey(t)
	if !regexp.MustCompile(`^bby_[0-9a-f]{32}$`).MatchString(c.Key) {
		t.Fatalf("keygen printed %q", c.Key)
	}
	key := d.listedKey(t, name)
	expect.Equal(t, key.Rate, 60)
	expect.Equal(t, jsonText(t, key.Scopes), `["read","act","evaluate","cookies","clipboard","downloads"]`)
	expect.Equal(t, key.LastUsed.IsZero(), true)
	expect.OK(t, tryListingTabs(t, c))
	expect.Equal(t, d.listedKey(t, name).LastUsed.IsZero(), false)

	stored := d.ownRecords(t) + d.cli(t, "keys", "list")
	expect.Equal(t, strings.Contains(stored, name), true)
	expect.Equal(t, strings.Contains(stored, strings.TrimPrefix(c.Key, "bby_")), false)
	expect.Contains(t, d.cliFailure(t, "keygen", "--name", name), "exists already")
}

func TestAKeyDoesOnlyWhatItsScopesAllow(t *testing.T) {
	t.Parallel()
	d := shared(t)
	c, _ := d.issueKey(t, "--scopes", "read")
	expect.OK(t, tryListingTabs(t, c))
	url := newSite(t).page("")
	for scope, request := range map[string]args{
		"act":      {"command": "tab.create", "params": args{"url": url}},
		"cookies":  {"command": "cookie.get", "params": args{"url": url}},
		"history":  {"command": "history.search"},
		"evaluate": {"command": "batch", "params": args{"steps": []args{{"command": "evaluate", "params": args{"expression": "1"}}}}},
	} {
		response, reply := d.post(t, commandRoute, c.Key, []byte(jsonText(t, request)))
		expect.Contains(t, wantRefusal(t, response, reply, http.StatusForbidden, api.CodeForbidden), scope)
	}
	agentOn(t, d.mcpOverHTTP(c.Key), "").refused(api.CodeForbidden, "navigate", args{"url": url})
	_, err := c.Keys(t.Context(), api.KeyRequest{Action: "list"})
	expect.Contains(t, wantFailure(t, err, api.CodeForbidden), "admin")
}

func TestAKeyWorksOnlyFromItsAddresses(t *testing.T) {
	t.Parallel()
	d := shared(t)
	near, _ := d.issueKey(t, "--allow-ip", "192.0.2.0/24,127.0.0.1")
	expect.OK(t, tryListingTabs(t, near))
	far, _ := d.issueKey(t, "--allow-ip", "192.0.2.0/24")
	response, reply := d.post(t, commandRoute, far.Key, []byte(listTabsBody), "X-Forwarded-For", "192.0.2.1")
	expect.Contains(t, wantRefusal(t, response, reply, http.StatusForbidden, api.CodeForbidden), "127.0.0.1")
}

func TestAKeyExpires(t *testing.T) {
	t.Parallel()
	d := shared(t)
	lasting, _ := d.issueKey(t, "--expires", "30d")
	expect.OK(t, tryListingTabs(t, lasting))
	brief, _ := d.issueKey(t, "--expires", "1ms")
	expect.Eventually(t, "the key expires", func() bool { return tryListingTabs(t, brief) != nil })
	response, reply := d.post(t, commandRoute, brief.Key, []byte(listTabsBody))
	expect.Contains(t, wantRefusal(t, response, reply, http.StatusUnauthorized, api.CodeUnauthorized), "expired")
}

func TestARevokedKeyStopsAtOnce(t *testing.T) {
	t.Parallel()
	d := shared(t)
	c, name := d.issueKey(t)
	expect.OK(t, tryListingTabs(t, c))
	d.cli(t, "keys", "revoke", name)
	response, reply := d.post(t, commandRoute, c.Key, []byte(listTabsBody))
	expect.Contains(t, wantRefusal(t, response, reply, http.StatusUnauthorized, api.CodeUnauthorized), "revoked")
}

func TestTheRateLimitCountsABatchOnce(t *testing.T) {
	t.Parallel()
	d := shared(t)
	c, _ := d.issueKey(t, "--rate", "1")
	do(t, c, api.Batch, api.BatchParams{Steps: slices.Repeat([]api.Step{{Command: "tab.list"}}, 3)})
	response, reply := d.post(t, commandRoute, c.Key, []byte(listTabsBody))
	wantRefusal(t, response, reply, http.StatusTooManyRequests, api.CodeRateLimited)
	if seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")); seconds < 1 || seconds > 60 {
		t.Fatalf("Retry-After is %q", response.Header.Get("Retry-After"))
	}
	unlimited, _ := d.issueKey(t, "--rate", "0")
	for range 70 {
		expect.OK(t, tryListingTabs(t, unlimited))
	}
}

func TestTheOwnerManagesKeysOverREST(t *testing.T) {
	t.Parallel()
	d := newMachine(t, "").start(t, serveOnLoopback...)
	made, err := d.owner("").Keys(t.Context(), api.KeyRequest{Action: "generate", Name: "laptop"})
	expect.OK(t, err)
	c := &client.Client{URL: d.URL, Key: made.Key}
	_, err = c.Status(t.Context())
	expect.OK(t, err)
	listed, err := d.owner("").Keys(t.Context(), api.KeyRequest{Action: "list"})
	expect.OK(t, err)
	expect.Contains(t, jsonText(t, listed), "laptop")
	expect.Lacks(t, jsonText(t, listed), made.Key)
	_, err = d.owner("").Keys(t.Context(), api.KeyRequest{Action: "revoke", Name: "laptop"})
	expect.OK(t, err)
	_, err = c.Status(t.Context())
	wantFailure(t, err, api.CodeUnauthorized)
}

func TestTheAuditRecordsEveryCallAndNoSecret(t *testing.T) {
	t.Parallel()
	const secret = "swordfish-7f3a"
	s, d := newSite(t), shared(t)
	c, name := d.issueKey(t, "--scopes", "read,act,evaluate")
	c.Session = name
	do(t, c, api.Navigate, api.NavigateParams{URL: s.page("<input type=password>") + "?token=" + secret})
	do(t, c, api.Type, api.TypeParams{Target: api.Target{Selector: "input"}, Text: secret})
	scriptValue(t, c, strconv.Quote(secret))
	_, err := client.Do(t.Context(), c, api.CookieSet, api.CookieSetParams{Cookie: api.Cookie{Name: "id", Value: secret}})
	wantFailure(t, err, api.CodeForbidden)

	var calls []string
	for line := range strings.Lines(d.cli(t, "audit", "--json", "--limit", "-1")) {
		var record struct{ Time, Key, Command, Site, Outcome string }
		expect.OK(t, json.Unmarshal([]byte(line), &record))
		if record.Key == name && record.Time != "" {
			calls = append(calls, record.Command+" "+record.Site+" "+record.Outcome)
		}
	}
	expect.Equal(t, strings.ReplaceAll(strings.Join(calls, "; "), s.origin, "SITE"), "navigate SITE ok; type SITE ok; evaluate SITE ok; cookie.set  forbidden")
	expect.Equal(t, strings.Contains(d.ownRecords(t), secret), false)
	closeSessionTab(c)
}
