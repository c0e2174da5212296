package harness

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

// OnHost is the same address on another host. Browsers take any name under localhost for this machine,
// and Tabwire trusts none of them.
func OnHost(host, url string) string { return strings.Replace(url, "127.0.0.1", host+".localhost", 1) }

// Guest is an agent with a key of its own, on a site that is not trusted.
type Guest struct {
	*Site
	*client.Client
	Name   string
	Daemon *Daemon
}

func NewGuest(t *testing.T, flags ...string) *Guest {
	t.Helper()
	return SharedDaemon(t).Guest(t, flags...)
}

func (d *Daemon) Guest(t *testing.T, flags ...string) *Guest {
	t.Helper()
	g := &Guest{Site: NewSite(t), Daemon: d}
	g.Client, g.Name = d.IssueKey(t, append([]string{"--rate", "0"}, flags...)...)
	g.Session = "guest"
	// A key that may answer for itself is told at once that a call is pending, and not after 20 s.
	Do(t, d.Owner(""), api.GrantSet, api.GrantSetParams{Origin: "*", Scopes: []string{"answer"}, Key: g.Name})
	t.Cleanup(func() {
		ctx, owner := context.Background(), d.Owner("")
		_, _ = client.Do(ctx, g.Client, api.TabClose, api.TabParams{})
		open, _ := client.Do(ctx, owner, api.ApprovalList, api.None{})
		for _, approval := range open.Approvals {
			if approval.Key == g.Name {
				_, _ = client.Do(ctx, owner, api.ApprovalResolve, api.Answer{ID: approval.ID, Decision: "deny"})
			}
		}
	})
	return g
}

func (g *Guest) try(command string, params Args) api.Response {
	g.T.Helper()
	response, err := g.Send(g.T.Context(), api.Request{Command: command, Params: json.RawMessage(JSONText(g.T, params)), CanAsk: true})
	expect.OK(g.T, err)
	return response
}

// Call returns the result of a call that must succeed.
func (g *Guest) Call(command string, params Args) string {
	g.T.Helper()
	response := g.try(command, params)
	if !response.OK {
		g.T.Fatalf("%s %v failed: %s", command, params, JSONText(g.T, response.Error))
	}
	return string(response.Result)
}

func (g *Guest) Refused(code api.Code, command string, params Args) *api.Error {
	g.T.Helper()
	response := g.try(command, params)
	if response.OK || response.Error.Code != code {
		g.T.Fatalf("%s %v should fail with %s, but gave: %s", command, params, code, JSONText(g.T, response))
	}
	return response.Error
}

// Asks makes a call that must wait for that kind of approval.
func (g *Guest) Asks(kind, command string, params Args) api.Approval {
	g.T.Helper()
	approval := g.Refused(api.CodeConfirmationPending, command, params).Approval
	if approval.Kind != kind {
		g.T.Fatalf("%s %v should ask to %s: %+v", command, params, kind, approval)
	}
	return *approval
}

func (g *Guest) Open(html string) string {
	g.T.Helper()
	return g.Call("navigate", Args{"url": OnHost("shop", g.Page(html))})
}

// Reported lists all that pages have reported, once a request that the page makes now has come in.
func (g *Guest) Reported() []string {
	g.T.Helper()
	g.Call("navigate", Args{"url": OnHost("shop", g.Page(`<script>saw("end")</script>`))})
	g.Expect("end")
	return slices.DeleteFunc(g.Seen(), func(event string) bool { return event == "end" })
}

func (d *Daemon) Answer(t *testing.T, approval api.Approval, decision string) {
	t.Helper()
	Do(t, d.Owner(""), api.ApprovalResolve, api.Answer{ID: approval.ID, Decision: decision})
}

// AwaitRequest returns the request that a key's call is waiting on.
func (d *Daemon) AwaitRequest(t *testing.T, key string) api.Approval {
	t.Helper()
	return d.AwaitApproval(t, func(a api.Approval) bool { return a.Key == key })
}

func (d *Daemon) AwaitApproval(t *testing.T, isWanted func(api.Approval) bool) (found api.Approval) {
	t.Helper()
	expect.Eventually(t, "the person is asked", func() bool {
		for _, found = range Do(t, d.Owner(""), api.ApprovalList, api.None{}).Approvals {
			if isWanted(found) {
				return true
			}
		}
		return false
	})
	return found
}

// Follow opens the key's event feed.
func (g *Guest) Follow() *bufio.Scanner {
	g.T.Helper()
	request, err := http.NewRequestWithContext(g.T.Context(), http.MethodGet, g.URL+"/api/v1/events", nil)
	expect.OK(g.T, err)
	response, err := (&http.Client{Transport: BearerTransport(g.Key), Timeout: 2 * expect.Patience}).Do(request) //nolint:bodyclose // the test's context closes it
	expect.OK(g.T, err)
	events := bufio.NewScanner(response.Body)
	events.Buffer(nil, 4<<20)
	return events
}
