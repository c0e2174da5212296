package capabilities

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestAPluginIsAtEveryDoorOnceItIsSaved(t *testing.T) {
	t.Parallel()
	m := harness.NewMachine(t, "")
	d := m.Start(t, harness.ServeOnLoopback...)
	changes := make(chan struct{}, 10)
	mcp := sdk.NewClient(&sdk.Implementation{Name: "test"}, &sdk.ClientOptions{ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) { changes <- struct{}{} }})
	stdio, err := mcp.Connect(t.Context(), &sdk.CommandTransport{Command: m.Command(t.Context(), "mcp")}, nil)
	expect.OK(t, err)
	defer stdio.Close()
	tools := func() string {
		list, err := stdio.ListTools(t.Context(), nil)
		expect.OK(t, err)
		return harness.JSONText(t, list.Tools)
	}
	expect.Lacks(t, tools(), "greeter", "x_post")
	overHTTP := d.Agent(t)

	m.PutPlugin(t, "hello.ts", harness.Greeter)
	expect.Equal(t, harness.SendText(t, d.Owner(""), "greeter.greet", args{"name": "A", "times": "2"}), `{"text":"Hello AHello A"}`)
	expect.Contains(t, overHTTP.Call("greeter_greet", args{"name": "B"}), "Hello B")
	expect.Eventually(t, "the client is told", func() bool { return len(changes) > 0 })
	expect.Contains(t, tools(), "greeter_greet", "Say hello.")
	result, err := stdio.CallTool(t.Context(), &sdk.CallToolParams{Name: "greeter_greet", Arguments: args{"name": "C"}})
	expect.OK(t, err)
	expect.Contains(t, harness.JSONText(t, result), "Hello C")
	expect.Contains(t, m.CLI(t, "greeter", "greet", "D", "--times", "2")+m.CLI(t, "greeter.greet", "--name", "E"), "Hello DHello D", "Hello E")
	expect.Contains(t, m.CLI(t, "greeter", "greet", "--help"), "Say hello.", "greet NAME", "--times int")
	expect.Contains(t, m.CLI(t, "plugin", "list"), "greeter 2 (hello.ts)", "greeter.greet", "x.post", "wechat.article")
	expect.Contains(t, harness.RunProgram(t, exec.Command("curl", "-s", d.URL+"/api/v1/openapi.json", "-H", "Authorization: Bearer "+d.Key)), `"greeter.greet.params"`)
	expect.Contains(t, m.CLI(t, "audit", "--command", "greeter.greet"), "greeter.greet")

	m.PutPlugin(t, "hello.ts", harness.Greeter+"\n}")
	expect.Contains(t, m.CLIFailure(t, "greeter", "greet", "F"), "hello.ts:5:1")
	expect.Contains(t, m.CLI(t, "plugin", "list"), "not loaded: hello.ts:5:1")
	expect.OK(t, os.Remove(filepath.Join(m.Home, "plugins", "hello.ts")))
	expect.Contains(t, harness.SendText(t, d.Owner(""), "greeter.greet", args{}), "unknown_command")
	expect.Lacks(t, tools(), "greeter")
}

func TestANewPluginRunsAndHasTypes(t *testing.T) {
	t.Parallel()
	s, d := harness.NewSite(t), harness.SharedDaemon(t)
	harness.RunsOnce(t)
	expect.Contains(t, d.CLI(t, "plugin", "new", "outline"), "tabwire outline headings")
	expect.Contains(t, d.CLIFailure(t, "plugin", "new", "outline")+d.CLIFailure(t, "plugin", "new", "tab"), "was left as it is", "Tabwire's own")
	expect.Contains(t, d.CLI(t, "outline", "headings", s.Page("<h1>Lamps</h1><h2>Brass</h2>"), "--session", t.Name()), `"headings":["Lamps","Brass"]`)

	d.PutPlugin(t, "_wrong.ts", `import type { Context } from "./tabwire"; export const go = (ctx: Context) => ctx.send("navigate", {address: "a"})`)
	tsc, err := filepath.Abs("../node_modules/.bin/tsc")
	expect.OK(t, err)
	check := exec.Command(tsc, "--noEmit", "--strict", "outline.ts", "_wrong.ts")
	check.Dir = filepath.Join(d.Home, "plugins")
	out, _ := check.CombinedOutput()
	expect.Contains(t, string(out), "_wrong.ts", "'address' does not exist")
	expect.Lacks(t, string(out), "outline.ts", "d.ts")
}

func TestAPluginHasItsCallersRightsAndGoesOnAfterAnApproval(t *testing.T) {
	t.Parallel()
	harness.RunsOnce(t)
	g := harness.NewGuest(t)
	g.Daemon.PutPlugin(t, "rights.js", `export default {name: "rights", version: "1", commands: {
		relay: {description: "", execute: ({command, params}, ctx) => ctx.send(command, params)},
		order: {description: "", async execute({url}, ctx) {
			await ctx.send("navigate", {url});
			await ctx.send("click", {name: "Count"});
			return ctx.send("click", {name: "Send"});
		}},
	}}`)
	for _, command := range []string{"history.search", "grant.list", "file.read"} {
		expect.Contains(t, g.Refused(api.CodeForbidden, "rights.relay", args{"command": command}).Message, "rights.js:2", "lacks the scope")
	}
	order := args{"url": harness.OnHost("shop", g.Page(`<button onclick="saw('counted')">Count</button><button onclick="did('sent')">Send</button>`))}
	asked := g.Asks("submit", "rights.order", order)
	g.Daemon.Answer(t, asked, "once")
	g.Call("rights.order", order)
	g.Expect("sent")
	expect.Equal(t, fmt.Sprint(g.Seen()), "[counted sent]")
}

func TestAGoProgramIsAPlugin(t *testing.T) {
	t.Parallel()
	harness.RunsOnce(t)
	s, d := harness.NewSite(t), harness.SharedDaemon(t)
	harness.RunProgram(t, exec.Command("go", "build", "-o", filepath.Join(d.Home, "plugins", "links.plugin"), "../examples/plugin-go"))
	page := s.Page(`<a href=/one>One</a><a href=/two>Two</a>`)
	expect.Contains(t, d.CLI(t, "links", "list", page, "--limit", "1", "--session", t.Name()), `[{"text":"One","href":"/one"}]`)
	expect.Contains(t, d.Log(), "reading "+page)
	for _, scopes := range []string{"read", "read,act,agents"} {
		remote, _ := d.IssueKey(t, "--scopes", scopes)
		expect.Contains(t, harness.SendText(t, remote, "links.list", args{"url": page + "?" + scopes}), `forbidden`, `lacks the scope "native"`)
		expect.Lacks(t, d.Log(), page+"?"+scopes)
	}
	reader, _ := d.IssueKey(t, "--scopes", "read,native")
	expect.Contains(t, harness.SendText(t, reader, "links.list", args{"url": page}), `forbidden`, `lacks the scope "act"`)
	expect.Contains(t, harness.SendText(t, reader, "links.list", args{"url": page, "limit": 0}), "bad_request", "limit")
}
