package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestAPluginIsAtEveryDoorOnceItIsSaved(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "")
	d := m.start(t, serveOnLoopback...)
	changes := make(chan struct{}, 10)
	mcp := sdk.NewClient(&sdk.Implementation{Name: "test"}, &sdk.ClientOptions{ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) { changes <- struct{}{} }})
	stdio, err := mcp.Connect(t.Context(), &sdk.CommandTransport{Command: m.command(t.Context(), "mcp")}, nil)
	expect.OK(t, err)
	defer stdio.Close()
	tools := func() string {
		list, err := stdio.ListTools(t.Context(), nil)
		expect.OK(t, err)
		return jsonText(t, list.Tools)
	}
	expect.Lacks(t, tools(), "greeter", "x_post")
	overHTTP := d.agent(t)

	m.putPlugin(t, "hello.ts", greeter)
	expect.Equal(t, sendText(t, d.owner(""), "greeter.greet", args{"name": "A", "times": "2"}), `{"text":"Hello AHello A"}`)
	expect.Contains(t, overHTTP.call("greeter_greet", args{"name": "B"}), "Hello B")
	expect.Eventually(t, "the client is told", func() bool { return len(changes) > 0 })
	expect.Contains(t, tools(), "greeter_greet", "Say hello.")
	result, err := stdio.CallTool(t.Context(), &sdk.CallToolParams{Name: "greeter_greet", Arguments: args{"name": "C"}})
	expect.OK(t, err)
	expect.Contains(t, jsonText(t, result), "Hello C")
	expect.Contains(t, m.cli(t, "greeter", "greet", "D", "--times", "2")+m.cli(t, "greeter.greet", "--name", "E"), "Hello DHello D", "Hello E")
	expect.Contains(t, m.cli(t, "greeter", "greet", "--help"), "Say hello.", "greet NAME", "--times int")
	expect.Contains(t, m.cli(t, "plugin", "list"), "greeter 2 (hello.ts)", "greeter.greet", "x.post", "wechat.article")
	expect.Contains(t, runProgram(t, exec.Command("curl", "-s", d.URL+"/api/v1/openapi.json", "-H", "Authorization: Bearer "+d.Key)), `"greeter.greet.params"`)
	expect.Contains(t, m.cli(t, "audit", "--command", "greeter.greet"), "greeter.greet")

	m.putPlugin(t, "hello.ts", greeter+"\n}")
	expect.Contains(t, m.cliFailure(t, "greeter", "greet", "F"), "hello.ts:5:1")
	expect.Contains(t, m.cli(t, "plugin", "list"), "not loaded: hello.ts:5:1")
	expect.OK(t, os.Remove(filepath.Join(m.home, "plugins", "hello.ts")))
	expect.Contains(t, sendText(t, d.owner(""), "greeter.greet", args{}), "unknown_command")
	expect.Lacks(t, tools(), "greeter")
}

func TestANewPluginRunsAndHasTypes(t *testing.T) {
	t.Parallel()
	s, d := newSite(t), shared(t)
	runsOnce(t)
	expect.Contains(t, d.cli(t, "plugin", "new", "outline"), "tabwire outline headings")
	expect.Contains(t, d.cliFailure(t, "plugin", "new", "outline")+d.cliFailure(t, "plugin", "new", "tab"), "was left as it is", "Tabwire's own")
	expect.Contains(t, d.cli(t, "outline", "headings", s.page("<h1>Lamps</h1><h2>Brass</h2>"), "--session", t.Name()), `"headings":["Lamps","Brass"]`)

	d.putPlugin(t, "_wrong.ts", `import type { Context } from "./tabwire"; export const go = (ctx: Context) => ctx.send("navigate", {address: "a"})`)
	tsc, err := filepath.Abs("../node_modules/.bin/tsc")
	expect.OK(t, err)
	check := exec.Command(tsc, "--noEmit", "--strict", "outline.ts", "_wrong.ts")
	check.Dir = filepath.Join(d.home, "plugins")
	out, _ := check.CombinedOutput()
	expect.Contains(t, string(out), "_wrong.ts", "'address' does not exist")
	expect.Lacks(t, string(out), "outline.ts", "d.ts")
}

func TestAPluginHasItsCallersRightsAndGoesOnAfterAnApproval(t *testing.T) {
	t.Parallel()
	runsOnce(t)
	g := newGuest(t)
	g.daemon.putPlugin(t, "rights.js", `export default {name: "rights", version: "1", commands: {
		relay: {description: "", execute: ({command, params}, ctx) => ctx.send(command, params)},
		order: {description: "", async execute({url}, ctx) {
			await ctx.send("navigate", {url});
			await ctx.send("click", {name: "Count"});
			return ctx.send("click", {name: "Send"});
		}},
	}}`)
	for _, command := range []string{"history.search", "grant.list", "file.read"} {
		expect.Contains(t, g.refused(api.CodeForbidden, "rights.relay", args{"command": command}).Message, "rights.js:2", "lacks the scope")
	}
	order := args{"url": at("shop", g.page(`<button onclick="did('counted')">Count</button><button onclick="did('sent')">Send</button>`))}
	asked := g.asks("submit", "rights.order", order)
	g.daemon.answer(t, asked, "once")
	g.call("rights.order", order)
	g.expect("sent")
	expect.Equal(t, fmt.Sprint(g.seen()), "[counted sent]")
}

func TestAGoProgramIsAPlugin(t *testing.T) {
	t.Parallel()
	runsOnce(t)
	s, d := newSite(t), shared(t)
	runProgram(t, exec.Command("go", "build", "-o", filepath.Join(d.home, "plugins", "links.plugin"), "../examples/plugin-go"))
	page := s.page(`<a href=/one>One</a><a href=/two>Two</a>`)
	expect.Contains(t, d.cli(t, "links", "list", page, "--limit", "1", "--session", t.Name()), `[{"text":"One","href":"/one"}]`)
	expect.Contains(t, d.log(), "reading "+page)
	reader, _ := d.issueKey(t, "--scopes", "read")
	expect.Contains(t, sendText(t, reader, "links.list", args{"url": page}), `forbidden`, `lacks the scope "act"`)
	expect.Contains(t, sendText(t, reader, "links.list", args{"url": page, "limit": 0}), "bad_request", "limit")
}
