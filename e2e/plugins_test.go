package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
)

func (m *machine) putPlugin(t *testing.T, file, source string) {
	t.Helper()
	path := filepath.Join(m.home, "plugins", file)
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(source), 0o600))
}

// sendText gives a call's result, or else its error.
func sendText(t *testing.T, c *client.Client, command string, params args) string {
	t.Helper()
	response, err := c.Send(t.Context(), api.Request{Command: command, Params: json.RawMessage(jsonText(t, params))})
	must(t, err)
	if response.Error != nil {
		return response.Error.Error()
	}
	return string(response.Result)
}

const greeter = `export default {name: "greeter", version: "2", commands: {greet: {
	description: "Say hello.", params: {properties: {name: {type: "string"}, times: {type: "integer", default: 1}}, required: ["name"]},
	execute: ({name, times}: {name: string, times: number}) => ({text: ("Hello " + name).repeat(times)}),
}}}`

func TestAPluginIsAtEveryDoorOnceItIsSaved(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "")
	d := m.start(t, serveOnLoopback...)
	changes := make(chan struct{}, 10)
	mcp := sdk.NewClient(&sdk.Implementation{Name: "test"}, &sdk.ClientOptions{ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) { changes <- struct{}{} }})
	stdio, err := mcp.Connect(t.Context(), &sdk.CommandTransport{Command: m.command(t.Context(), "mcp")}, nil)
	must(t, err)
	defer stdio.Close()
	tools := func() string {
		list, err := stdio.ListTools(t.Context(), nil)
		must(t, err)
		return jsonText(t, list.Tools)
	}
	lacks(t, tools(), "greeter", "x_post")
	overHTTP := d.agent(t)

	m.putPlugin(t, "hello.ts", greeter)
	equal(t, sendText(t, d.owner(""), "greeter.greet", args{"name": "A", "times": "2"}), `{"text":"Hello AHello A"}`)
	has(t, overHTTP.call("greeter_greet", args{"name": "B"}), "Hello B")
	eventually(t, "the client is told", func() bool { return len(changes) > 0 })
	has(t, tools(), "greeter_greet", "Say hello.")
	result, err := stdio.CallTool(t.Context(), &sdk.CallToolParams{Name: "greeter_greet", Arguments: args{"name": "C"}})
	must(t, err)
	has(t, jsonText(t, result), "Hello C")
	has(t, m.cli(t, "greeter", "greet", "D", "--times", "2")+m.cli(t, "greeter.greet", "--name", "E"), "Hello DHello D", "Hello E")
	has(t, m.cli(t, "greeter", "greet", "--help"), "Say hello.", "greet NAME", "--times int")
	has(t, m.cli(t, "plugin", "list"), "greeter 2 (hello.ts)", "greeter.greet", "x.post", "wechat.article")
	has(t, runProgram(t, exec.Command("curl", "-s", d.URL+"/api/v1/openapi.json", "-H", "Authorization: Bearer "+d.Key)), `"greeter.greet.params"`)
	has(t, m.cli(t, "audit", "--command", "greeter.greet"), "greeter.greet")

	m.putPlugin(t, "hello.ts", greeter+"\n}")
	has(t, m.cliFailure(t, "greeter", "greet", "F"), "hello.ts:5:1")
	has(t, m.cli(t, "plugin", "list"), "not loaded: hello.ts:5:1")
	must(t, os.Remove(filepath.Join(m.home, "plugins", "hello.ts")))
	has(t, sendText(t, d.owner(""), "greeter.greet", args{}), "unknown_command")
	lacks(t, tools(), "greeter")
}

func TestANewPluginRunsAndHasTypes(t *testing.T) {
	t.Parallel()
	s, d := newSite(t), shared(t)
	runsOnce(t)
	has(t, d.cli(t, "plugin", "new", "outline"), "tabwire outline headings")
	has(t, d.cliFailure(t, "plugin", "new", "outline")+d.cliFailure(t, "plugin", "new", "tab"), "was left as it is", "Tabwire's own")
	has(t, d.cli(t, "outline", "headings", s.page("<h1>Lamps</h1><h2>Brass</h2>"), "--session", t.Name()), `"headings":["Lamps","Brass"]`)

	d.putPlugin(t, "_wrong.ts", `import type { Context } from "./tabwire"; export const go = (ctx: Context) => ctx.send("navigate", {address: "a"})`)
	tsc, err := filepath.Abs("../node_modules/.bin/tsc")
	must(t, err)
	check := exec.Command(tsc, "--noEmit", "--strict", "outline.ts", "_wrong.ts")
	check.Dir = filepath.Join(d.home, "plugins")
	out, _ := check.CombinedOutput()
	has(t, string(out), "_wrong.ts", "'address' does not exist")
	lacks(t, string(out), "outline.ts", "d.ts")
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
		has(t, g.refused(api.CodeForbidden, "rights.relay", args{"command": command}).Message, "rights.js:2", "lacks the scope")
	}
	order := args{"url": at("shop", g.page(`<button onclick="did('counted')">Count</button><button onclick="did('sent')">Send</button>`))}
	asked := g.asks("submit", "rights.order", order)
	g.daemon.answer(t, asked, "once")
	g.call("rights.order", order)
	g.expect("sent")
	equal(t, fmt.Sprint(g.seen()), "[counted sent]")
}

func TestAGoProgramIsAPlugin(t *testing.T) {
	t.Parallel()
	runsOnce(t)
	s, d := newSite(t), shared(t)
	runProgram(t, exec.Command("go", "build", "-o", filepath.Join(d.home, "plugins", "links.plugin"), "../examples/plugin-go"))
	page := s.page(`<a href=/one>One</a><a href=/two>Two</a>`)
	has(t, d.cli(t, "links", "list", page, "--limit", "1", "--session", t.Name()), `[{"text":"One","href":"/one"}]`)
	has(t, d.log(), "reading "+page)
	reader, _ := d.issueKey(t, "--scopes", "read")
	has(t, sendText(t, reader, "links.list", args{"url": page}), `forbidden`, `lacks the scope "act"`)
	has(t, sendText(t, reader, "links.list", args{"url": page, "limit": 0}), "bad_request", "limit")
}
