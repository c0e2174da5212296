package e2e

import (
	"context"
	"html"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

type args = map[string]any

// agent is a real MCP client of `tabwire mcp`, with a site of its own. Tests assert on what a model would read.
type agent struct {
	*site
	daemon  *daemon
	session *mcp.ClientSession
}

// newAgent connects to the shared daemon.
func newAgent(t *testing.T) *agent {
	t.Helper()
	return shared(t).agent(t)
}

func (d *daemon) agent(t *testing.T) *agent {
	t.Helper()
	a := &agent{site: newSite(t), daemon: d}
	transport := &mcp.CommandTransport{Command: d.command(context.Background(), "mcp", "--tools", "all")}
	var err error
	a.session, err = mcp.NewClient(&mcp.Implementation{Name: "e2e", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	expect.OK(t, err)
	t.Cleanup(func() {
		// Ending the session would keep a tab that was typed in, and the browser would fill up.
		_, _ = a.session.CallTool(context.Background(), &mcp.CallToolParams{Name: "tabs_close"})
		_ = a.session.Close()
	})
	return a
}

type toolReply struct {
	text   string
	image  []byte
	failed bool
}

func (a *agent) try(tool string, arguments args) (reply toolReply) {
	a.t.Helper()
	ctx, cancel := context.WithTimeout(a.t.Context(), expect.Patience)
	defer cancel()
	result, err := a.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	expect.OK(a.t, err)
	for _, content := range result.Content {
		switch part := content.(type) {
		case *mcp.TextContent:
			reply.text += part.Text
		case *mcp.ImageContent:
			reply.image = part.Data
		}
	}
	reply.failed = result.IsError
	return reply
}

// call returns the text of a call that must succeed.
func (a *agent) call(tool string, arguments args) string {
	a.t.Helper()
	reply := a.try(tool, arguments)
	if reply.failed {
		a.t.Fatalf("%s %v failed:\n%s", tool, arguments, reply.text)
	}
	return reply.text
}

// refused returns the text of a call that must fail with the code.
func (a *agent) refused(code api.Code, tool string, arguments args) string {
	a.t.Helper()
	reply := a.try(tool, arguments)
	if !reply.failed || !strings.Contains(reply.text, string(code)+": ") {
		a.t.Fatalf("%s %v should fail with %s, but gave:\n%s", tool, arguments, code, reply.text)
	}
	return reply.text
}

func (a *agent) open(html string) string {
	a.t.Helper()
	return a.call("navigate", args{"url": a.page(html)})
}

func (a *agent) snapshot() string {
	a.t.Helper()
	return a.call("read_page", nil)
}

// ref is the ref on the first line of a new snapshot that holds the text, such as `button "Save"`.
func (a *agent) ref(text string) string {
	a.t.Helper()
	return refIn(a.t, a.snapshot(), text)
}

func (a *agent) click(text string) string {
	a.t.Helper()
	return a.call("click", args{"ref": a.ref(text)})
}

// never fails if a page has reported the event. The page first reports a mark, to flush what it has sent.
func (a *agent) never(event string) {
	a.t.Helper()
	a.call("javascript_tool", args{"expression": `fetch("/did", {method: "POST", body: "mark"}).then(() => 0)`})
	if slices.Contains(a.seen(), event) {
		a.t.Fatalf("a page reported %q", event)
	}
}

var refPattern = regexp.MustCompile(`\[(e\d+)\]`)

func refIn(t *testing.T, snapshot, text string) string {
	t.Helper()
	for line := range strings.Lines(snapshot) {
		if match := refPattern.FindStringSubmatch(line); match != nil && strings.Contains(line, text) && !strings.HasPrefix(line, "- ") {
			return match[1]
		}
	}
	t.Fatalf("no line with a ref holds %q in:\n%s", text, snapshot)
	return ""
}

func agentOnPage(t *testing.T, markup string) *agent {
	t.Helper()
	a := newAgent(t)
	a.open(markup)
	return a
}

// inPage runs a script as the page's own code would, and returns its value as JSON.
func (a *agent) inPage(script string) string {
	a.t.Helper()
	return a.call("javascript_tool", args{"expression": script})
}

func srcdocFrame(attributes, markup string) string {
	return `<iframe ` + attributes + ` srcdoc="` + html.EscapeString(`<script src=/helpers.js></script>`+markup) + `"></iframe>`
}

func onOwnPage(t *testing.T, name, markup string, check func(t *testing.T, a *agent)) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		a := newAgent(t)
		a.open(markup)
		check(t, a)
	})
}

// agentOn connects with a revision of the protocol, or with the newest for "".
func agentOn(t *testing.T, transport mcp.Transport, revision string) *agent {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "e2e", Version: "1"}, nil).
		Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	expect.OK(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return &agent{site: newSite(t), session: session}
}

func (m *machine) mcpOverStdio(flags ...string) mcp.Transport {
	return &mcp.CommandTransport{Command: m.command(context.Background(), append([]string{"mcp"}, flags...)...)}
}

type bearerTransport string

func (key bearerTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(key))
	return http.DefaultTransport.RoundTrip(r)
}

func (d *daemon) mcpOverHTTP(key string) mcp.Transport {
	return &mcp.StreamableClientTransport{Endpoint: d.URL + "/mcp", HTTPClient: &http.Client{Transport: bearerTransport(key)}}
}

// withKey is an MCP client of the daemon's that has another key than the local one.
func (d *daemon) withKey(t *testing.T, key string) *agent {
	t.Helper()
	return (&daemon{machine: d.withVariables("TABWIRE_KEY=" + key)}).agent(t)
}
