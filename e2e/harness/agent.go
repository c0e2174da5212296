package harness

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

type Args = map[string]any

// Agent is a real MCP client of `tabwire mcp`, with a site of its own. Tests assert on what a model would read.
type Agent struct {
	*Site
	Daemon  *Daemon
	Session *mcp.ClientSession
}

// NewAgent connects to the shared daemon.
func NewAgent(t *testing.T) *Agent {
	t.Helper()
	return SharedDaemon(t).Agent(t)
}

func (d *Daemon) Agent(t *testing.T) *Agent {
	t.Helper()
	a := &Agent{Site: NewSite(t), Daemon: d}
	transport := &mcp.CommandTransport{Command: d.Command(context.Background(), "mcp", "--tools", "all")}
	var err error
	a.Session, err = mcp.NewClient(&mcp.Implementation{Name: "e2e", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	expect.OK(t, err)
	t.Cleanup(func() {
		// Ending the session would keep a tab that was typed in, and the browser would fill up.
		_, _ = a.Session.CallTool(context.Background(), &mcp.CallToolParams{Name: "tabs_close"})
		_ = a.Session.Close()
	})
	return a
}

type ToolReply struct {
	Text   string
	Image  []byte
	Failed bool
}

func (a *Agent) Try(tool string, arguments Args) (reply ToolReply) {
	a.T.Helper()
	ctx, cancel := context.WithTimeout(a.T.Context(), expect.Patience)
	defer cancel()
	result, err := a.Session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	expect.OK(a.T, err)
	for _, content := range result.Content {
		switch part := content.(type) {
		case *mcp.TextContent:
			reply.Text += part.Text
		case *mcp.ImageContent:
			reply.Image = part.Data
		}
	}
	reply.Failed = result.IsError
	return reply
}

// Call returns the text of a call that must succeed.
func (a *Agent) Call(tool string, arguments Args) string {
	a.T.Helper()
	reply := a.Try(tool, arguments)
	if reply.Failed {
		a.T.Fatalf("%s %v failed:\n%s", tool, arguments, reply.Text)
	}
	return reply.Text
}

// Refused returns the text of a call that must fail with the code.
func (a *Agent) Refused(code api.Code, tool string, arguments Args) string {
	a.T.Helper()
	reply := a.Try(tool, arguments)
	if !reply.Failed || !strings.Contains(reply.Text, string(code)+": ") {
		a.T.Fatalf("%s %v should fail with %s, but gave:\n%s", tool, arguments, code, reply.Text)
	}
	return reply.Text
}

func (a *Agent) Open(html string) string {
	a.T.Helper()
	return a.Call("navigate", Args{"url": a.Page(html)})
}

func (a *Agent) Snapshot() string {
	a.T.Helper()
	return a.Call("read_page", nil)
}

// Ref is the ref on the first line of a new snapshot that holds the text, such as `button "Save"`.
func (a *Agent) Ref(text string) string {
	a.T.Helper()
	return RefIn(a.T, a.Snapshot(), text)
}

func (a *Agent) Click(text string) string {
	a.T.Helper()
	return a.Call("click", Args{"ref": a.Ref(text)})
}

// Never fails if a page has reported the event. The page first reports a mark, to flush what it has sent.
func (a *Agent) Never(event string) {
	a.T.Helper()
	a.Call("javascript_tool", Args{"expression": `fetch("/did", {method: "POST", body: "mark"}).then(() => 0)`})
	if slices.Contains(a.Seen(), event) {
		a.T.Fatalf("a page reported %q", event)
	}
}

var RefPattern = regexp.MustCompile(`\[(e\d+)\]`)

func RefIn(t *testing.T, snapshot, text string) string {
	t.Helper()
	for line := range strings.Lines(snapshot) {
		if match := RefPattern.FindStringSubmatch(line); match != nil && strings.Contains(line, text) && !strings.HasPrefix(line, "- ") {
			return match[1]
		}
	}
	t.Fatalf("no line with a ref holds %q in:\n%s", text, snapshot)
	return ""
}

func AgentOnPage(t *testing.T, markup string) *Agent {
	t.Helper()
	a := NewAgent(t)
	a.Open(markup)
	return a
}

// InPage runs a script as the page's own code would, and returns its value as JSON.
func (a *Agent) InPage(script string) string {
	a.T.Helper()
	return a.Call("javascript_tool", Args{"expression": script})
}

func SrcdocFrame(attributes, markup string) string {
	return `<iframe ` + attributes + ` srcdoc="` + html.EscapeString(`<script src=/helpers.js></script>`+markup) + `"></iframe>`
}

func OnOwnPage(t *testing.T, name, markup string, check func(t *testing.T, a *Agent)) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		a := NewAgent(t)
		a.Open(markup)
		check(t, a)
	})
}

// AgentOn connects with a revision of the protocol, or with the newest for "".
func AgentOn(t *testing.T, transport mcp.Transport, revision string) *Agent {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "e2e", Version: "1"}, nil).
		Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	expect.OK(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return &Agent{Site: NewSite(t), Session: session}
}

func (m *Machine) MCPOverStdio(flags ...string) mcp.Transport {
	return &mcp.CommandTransport{Command: m.Command(context.Background(), append([]string{"mcp"}, flags...)...)}
}

type BearerTransport string

func (key BearerTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(key))
	return http.DefaultTransport.RoundTrip(r)
}

func (d *Daemon) MCPOverHTTP(key string) mcp.Transport {
	return &mcp.StreamableClientTransport{Endpoint: d.URL + "/mcp", HTTPClient: &http.Client{Transport: BearerTransport(key)}}
}

// WithKey is an MCP client of the daemon's that has another key than the local one.
func (d *Daemon) WithKey(t *testing.T, key string) *Agent {
	t.Helper()
	return (&Daemon{Machine: d.WithVariables("TABWIRE_KEY=" + key)}).Agent(t)
}
