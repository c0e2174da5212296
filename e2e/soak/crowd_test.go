package soak

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const crowdSize = 200

var crowdTabs = sized(3, 5)

// crowd is many clients, each with a connection of its own, which have a few tabs echo tokens.
// Half use REST, and the others MCP over HTTP, with and without a session of the protocol.
type crowd struct {
	daemon  *harness.Daemon
	key     string
	tabs    []crowdTab
	members []*member
	sent    atomic.Int64
}

// crowdTab is leased by a session, which MCP calls name. REST calls have none, and so need no lease.
type crowdTab struct {
	api.Page
	session string
}

type member struct {
	connections *http.Transport
	// Either rest or mcp is set.
	rest *client.Client
	mcp  *mcp.ClientSession
	// ids are those of its replies. MCP's have none.
	ids []string
}

func newCrowd(t *testing.T) *crowd {
	t.Helper()
	s, d := harness.NewSite(t), harness.NewMachine(t, "").Start(t, harness.UpHeadless...)
	keyed, _ := d.IssueKey(t, "--rate", "0")
	c := &crowd{daemon: d, key: keyed.Key}
	for i := range crowdTabs {
		keyed.Session = fmt.Sprint("tab-", i)
		opened := harness.Do(t, keyed, api.Navigate, api.NavigateParams{URL: s.Page(`<script>let echoes = 0</script>`)})
		c.tabs = append(c.tabs, crowdTab{api.Page{TabID: opened.TabID, Timeout: int(expect.Patience.Milliseconds())}, keyed.Session})
	}
	return c
}

type keyedTransport struct {
	key string
	*http.Transport
}

func (k keyedTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+k.key)
	return k.Transport.RoundTrip(r)
}

func (c *crowd) join(t *testing.T, size int) {
	t.Helper()
	t.Cleanup(c.leave)
	for i := range size {
		m := &member{connections: &http.Transport{}}
		web := &http.Client{Transport: keyedTransport{c.key, m.connections}}
		if revision := []string{"", "2026-07-28", "", "2025-11-25"}[i%4]; revision == "" {
			m.rest = &client.Client{URL: c.daemon.URL, HTTP: web}
		} else {
			var err error
			m.mcp, err = mcp.NewClient(&mcp.Implementation{Name: "e2e", Version: "1"}, nil).Connect(t.Context(),
				&mcp.StreamableClientTransport{Endpoint: c.daemon.URL + "/mcp", HTTPClient: web}, &mcp.ClientSessionOptions{ProtocolVersion: revision})
			expect.OK(t, err)
		}
		c.members = append(c.members, m)
	}
}

func (c *crowd) leave() {
	for _, m := range c.members {
		if m.mcp != nil {
			_ = m.mcp.Close()
		}
		m.connections.CloseIdleConnections()
	}
}

var echoPattern = regexp.MustCompile(`echo-\d+`)

// call has all members share so many calls at once, and checks that each gets its own reply.
// It leaves no idle connection, so that the daemon is always measured in the same state.
func (c *crowd) call(t *testing.T, calls int) {
	t.Helper()
	ctx, giveUp := context.WithCancelCause(t.Context())
	defer giveUp(nil)
	var group sync.WaitGroup
	for i, m := range c.members {
		group.Go(func() {
			defer m.connections.CloseIdleConnections()
			for turn := 0; turn < calls/len(c.members) && ctx.Err() == nil; turn++ {
				token := fmt.Sprint("echo-", c.sent.Add(1))
				reply, err := m.evaluate(ctx, c.tabs[(i+turn)%crowdTabs], "echoes++, "+strconv.Quote(token))
				if echoed := echoPattern.FindAllString(reply, -1); err != nil || len(echoed) != 1 || echoed[0] != token {
					giveUp(fmt.Errorf("client %d sent %s, and got %q (error: %w)", i, token, reply, err))
				}
			}
		})
	}
	group.Wait()
	expect.OK(t, context.Cause(ctx))
}

func (m *member) evaluate(ctx context.Context, tab crowdTab, expression string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, expect.Patience)
	defer cancel()
	if m.rest != nil {
		id, result, err := send(ctx, m.rest, api.Evaluate, api.EvaluateParams{Expression: expression, Page: tab.Page})
		m.ids = append(m.ids, id)
		return string(result.Value), err
	}
	result, err := m.mcp.CallTool(ctx, &mcp.CallToolParams{Name: api.Evaluate.Tool, Arguments: tab.arguments(expression)})
	if err != nil {
		return "", err
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		return "", fmt.Errorf("the tool failed: %s", text)
	}
	return text, nil
}

func (tab crowdTab) arguments(expression string) args {
	return args{"expression": expression, "session": tab.session, "tabId": tab.TabID, "timeout": tab.Timeout}
}

// echoes is how many of the crowd's scripts the pages have run.
func (c *crowd) echoes(t *testing.T) (total int) {
	t.Helper()
	for _, tab := range c.tabs {
		count, err := strconv.Atoi(string(harness.Do(t, c.daemon.Owner(""), api.Evaluate, api.EvaluateParams{Expression: "echoes", Page: tab.Page}).Value))
		expect.OK(t, err)
		total += count
	}
	return total
}
