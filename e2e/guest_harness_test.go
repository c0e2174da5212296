package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

// at is the same address on another host. Browsers take any name under localhost for this machine,
// and Tabwire trusts none of them.
func at(host, url string) string { return strings.Replace(url, "127.0.0.1", host+".localhost", 1) }

// guest is an agent with a key of its own, on a site that is not trusted.
type guest struct {
	*site
	*client.Client
	name   string
	daemon *daemon
}

func newGuest(t *testing.T, flags ...string) *guest {
	t.Helper()
	return shared(t).guest(t, flags...)
}

func (d *daemon) guest(t *testing.T, flags ...string) *guest {
	t.Helper()
	g := &guest{site: newSite(t), daemon: d}
	g.Client, g.name = d.issueKey(t, append([]string{"--rate", "0"}, flags...)...)
	g.Session = "guest"
	// A key that may answer for itself is told at once that a call is pending, and not after 20 s.
	do(t, d.owner(""), api.GrantSet, api.GrantSetParams{Origin: "*", Scopes: []string{"answer"}, Key: g.name})
	t.Cleanup(func() {
		ctx, owner := context.Background(), d.owner("")
		_, _ = client.Do(ctx, g.Client, api.TabClose, api.TabParams{})
		open, _ := client.Do(ctx, owner, api.ApprovalList, api.None{})
		for _, approval := range open.Approvals {
			if approval.Key == g.name {
				_, _ = client.Do(ctx, owner, api.ApprovalResolve, api.Answer{ID: approval.ID, Decision: "deny"})
			}
		}
	})
	return g
}

func (g *guest) try(command string, params args) api.Response {
	g.t.Helper()
	response, err := g.Send(g.t.Context(), api.Request{Command: command, Params: json.RawMessage(jsonText(g.t, params)), CanAsk: true})
	expect.OK(g.t, err)
	return response
}

// call returns the result of a call that must succeed.
func (g *guest) call(command string, params args) string {
	g.t.Helper()
	response := g.try(command, params)
	if !response.OK {
		g.t.Fatalf("%s %v failed: %s", command, params, jsonText(g.t, response.Error))
	}
	return string(response.Result)
}

func (g *guest) refused(code api.Code, command string, params args) *api.Error {
	g.t.Helper()
	response := g.try(command, params)
	if response.OK || response.Error.Code != code {
		g.t.Fatalf("%s %v should fail with %s, but gave: %s", command, params, code, jsonText(g.t, response))
	}
	return response.Error
}

// asks makes a call that must wait for that kind of approval.
func (g *guest) asks(kind, command string, params args) api.Approval {
	g.t.Helper()
	approval := g.refused(api.CodeConfirmationPending, command, params).Approval
	if approval.Kind != kind {
		g.t.Fatalf("%s %v should ask to %s: %+v", command, params, kind, approval)
	}
	return *approval
}

func (g *guest) open(html string) string {
	g.t.Helper()
	return g.call("navigate", args{"url": at("shop", g.page(html))})
}

// reported lists all that pages have reported, once a request that the page makes now has come in.
func (g *guest) reported() []string {
	g.t.Helper()
	g.call("navigate", args{"url": at("shop", g.page(`<script>did("end")</script>`))})
	g.expect("end")
	return slices.DeleteFunc(g.seen(), func(event string) bool { return event == "end" })
}

func (d *daemon) answer(t *testing.T, approval api.Approval, decision string) {
	t.Helper()
	do(t, d.owner(""), api.ApprovalResolve, api.Answer{ID: approval.ID, Decision: decision})
}

// awaitRequest returns the request that a key's call is waiting on.
func (d *daemon) awaitRequest(t *testing.T, key string) api.Approval {
	t.Helper()
	return d.awaitApproval(t, func(a api.Approval) bool { return a.Key == key })
}

func (d *daemon) awaitApproval(t *testing.T, isWanted func(api.Approval) bool) (found api.Approval) {
	t.Helper()
	expect.Eventually(t, "the person is asked", func() bool {
		for _, found = range do(t, d.owner(""), api.ApprovalList, api.None{}).Approvals {
			if isWanted(found) {
				return true
			}
		}
		return false
	})
	return found
}

// follow opens the key's event feed.
func (g *guest) follow() *bufio.Scanner {
	g.t.Helper()
	request, err := http.NewRequestWithContext(g.t.Context(), http.MethodGet, g.URL+"/api/v1/events", nil)
	expect.OK(g.t, err)
	response, err := (&http.Client{Transport: bearerTransport(g.Key), Timeout: 2 * expect.Patience}).Do(request) //nolint:bodyclose // the test's context closes it
	expect.OK(g.t, err)
	events := bufio.NewScanner(response.Body)
	events.Buffer(nil, 4<<20)
	return events
}
