package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func register(t *testing.T, c *client.Client, config api.AgentConfig) {
	t.Helper()
	do(t, c, api.AgentRegister, api.AgentRegisterParams{AgentConfig: config})
}

func invocation(id, task string) api.AgentInvokeParams {
	return api.AgentInvokeParams{ID: id, Task: api.Task{Task: task}}
}

func TestAResearcherDelegatesToAWriterWithARealFileServer(t *testing.T) {
	t.Parallel()
	runsOnce(t)
	s, d, folder := newSite(t), shared(t), t.TempDir()
	server, err := filepath.Abs("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js")
	expect.OK(t, err)
	expect.OK(t, os.WriteFile(filepath.Join(d.home, "mcp.json"), []byte(jsonText(t, args{"mcpServers": args{"files": args{"command": "node", "args": []string{server, folder}}}})), 0o600))
	defer os.Remove(filepath.Join(d.home, "mcp.json"))
	report, url := filepath.Join(folder, "report.md"), at("news", s.page("<h1>Brass costs 731 a ton</h1>"))
	researcher := d.addModel(t, "anthropic", func(s seen) turn {
		return []turn{
			use("navigate", args{"url": url}),
			use("agent_invoke", args{"id": pick(`(\w+): "Writes`, s.System), "task": "Write the report.", "context": pick(`heading "(.*)"`, s.Results...)}),
			{Text: pick(`(Saved.*)`, lastOf(s.Results))},
		}[len(s.Calls)]
	})
	writer := d.addModel(t, "openai", func(s seen) turn {
		return []turn{use("files_write_file", args{"path": report, "content": pick(`Context:\n(.*)`, s.User...)}), {Text: "Saved: " + pick(`(Successfully wrote)`, s.Results...)}}[len(s.Calls)]
	})
	c, _ := d.issueKey(t, "--scopes", "read,act,agents", "--rate", "0")
	register(t, c, api.AgentConfig{ID: "researcher", Provider: researcher.name, Tools: []string{"browser/*", "agent.invoke"}})
	register(t, c, api.AgentConfig{ID: "writer", Description: "Writes files.", Provider: writer.name, MCPServers: []string{"files"}})
	p := invocation("researcher", "Report the price of brass.")
	p.Detach = true
	run := do(t, c, api.AgentInvoke, p)

	t.Log("after a site that is not trusted, a write needs the person")
	asked := awaitEvent(t, c, run.RunID, "approval").Approval
	expect.Contains(t, jsonText(t, asked), `"kind":"tool"`, "files/write_file", "731")
	d.answer(t, *asked, "once")
	expect.Equal(t, awaitEvent(t, c, run.RunID, "final").Output, "Saved: Successfully wrote")
	written, err := os.ReadFile(report)
	expect.OK(t, err)
	expect.Equal(t, string(written), "Brass costs 731 a ton")
	expect.Lacks(t, fmt.Sprint(researcher.last().Tools), "files_")
	expect.Lacks(t, fmt.Sprint(writer.last().Tools), "navigate")
	delegated := transcript(t, c, awaitEvent(t, c, run.RunID, "delegation").ToRunID).Run
	expect.Equal(t, delegated.Parent, run.RunID)
	expect.Contains(t, sendText(t, c, "agent.list", args{}), jsonText(t, delegated.Usage), jsonText(t, transcript(t, c, run.RunID).Run.Usage))
	expect.Contains(t, sendText(t, c, "tool.call", args{"tool": "files/read_text_file", "args": args{"path": filepath.Join(d.home, "owner.key")}}), "tool_failed", "denied")
}

func TestAnAgentHasNoMoreRightsThanItsInvokerOrItsAuthor(t *testing.T) {
	t.Parallel()
	runsOnce(t)
	s, d := newSite(t), shared(t)
	m := d.addModel(t, "openai", func(s seen) turn {
		return []turn{use("navigate", args{"url": s.User[0]}), {Text: lastOf(s.Results)}}[len(s.Calls)]
	})
	narrow, _ := d.issueKey(t, "--scopes", "read,act,agents", "--sites", "shop.localhost", "--rate", "0")
	reader, _ := d.issueKey(t, "--scopes", "read,agents")
	owner, page := d.owner(""), s.page("<h1>Reached</h1>")
	register(t, narrow, api.AgentConfig{ID: "of-narrow", Provider: m.name})
	register(t, owner, api.AgentConfig{ID: "of-owner", Provider: m.name, Sites: []string{"shop.localhost", "bank.localhost"}})
	for _, c := range []struct {
		invoker        *client.Client
		id, host, want string
	}{
		{owner, "of-owner", "bank", "Reached"}, {owner, "of-owner", "other", "site rules"}, {narrow, "of-owner", "bank", "site rules"},
		{owner, "of-narrow", "bank", "site rules"}, {owner, "of-narrow", "shop", "Reached"}, {reader, "of-owner", "shop", `no tool "navigate"`},
	} {
		expect.Contains(t, do(t, c.invoker, api.AgentInvoke, invocation(c.id, at(c.host, page))).Output, c.want)
	}
	expect.Contains(t, sendText(t, narrow, "agent.register", args{"id": "of-owner"})+sendText(t, narrow, "agent.unregister", args{"id": "of-owner"}), "belongs to the key")
	expect.Contains(t, sendText(t, narrow, "agent.register", args{"id": "kept", "persist": true}), `lacks the scope "admin"`)
	expect.Contains(t, sendText(t, owner, "agent.register", args{"id": "sly", "tools": []string{"approval.resolve"}}), "No model may have")
}

func TestAgentsQueueByPriorityWithinTheirLimits(t *testing.T) {
	t.Parallel()
	runsOnce(t)
	d, hold := shared(t), make(chan struct{})
	c, _ := d.issueKey(t, "--scopes", "agents", "--rate", "0")
	m := d.addModel(t, "anthropic", func(s seen) turn { return turn{Text: "I have read: " + strings.Join(s.User, " "), Hold: hold} })
	clerk := api.AgentConfig{ID: "clerk", Provider: m.name, MaxConcurrentTasks: 1, Tools: []string{}}
	register(t, c, clerk)
	var runs []api.Run
	for _, priority := range []string{"normal", "low", "normal", "high"} {
		p := invocation("clerk", priority)
		p.Priority, p.Detach = priority, true
		runs = append(runs, do(t, c, api.AgentInvoke, p))
		awaitEvent(t, c, runs[0].RunID, "token")
	}
	expect.Contains(t, sendText(t, c, "agent.list", args{}), `"status":"busy","currentTasks":1`)
	do(t, c, api.AgentSend, api.AgentMessage{ID: "clerk", Type: "note", Payload: "Mine"})
	do(t, d.owner(""), api.AgentSend, api.AgentMessage{ID: "clerk", Payload: "Another key's"})
	close(hold)
	awaitEvent(t, c, runs[1].RunID, "final")
	var order []string
	for _, request := range m.heard() {
		order = append(order, strings.Fields(request.User[0])[0])
	}
	expect.Equal(t, fmt.Sprint(order, m.last().Tools), "[normal high normal low] []")
	expect.Contains(t, fmt.Sprint(m.heard()[1].User), `"type":"note","payload":"Mine"`)
	expect.Lacks(t, fmt.Sprint(m.heard()), "Another key's")
	clerk.TokenLimit = 10
	register(t, c, clerk)
	expect.Contains(t, sendText(t, c, "agent.invoke", args{"id": "clerk", "task": "More"}), "budget_exceeded", "its limit is 10")

	t.Log("delegation ends at its depth, and never comes back")
	relay := d.addModel(t, "openai", func(s seen) turn {
		next, rest, _ := strings.Cut(s.User[0], " ")
		return []turn{use("agent_invoke", args{"id": next, "task": rest + " end"}), {Text: "(" + pick(`(?m)^(\(.*\)|forbidden.*)$`, strings.Split(lastOf(s.Results), "\n(run_")[0]) + ")"}}[len(s.Calls)]
	})
	for _, id := range []string{"a", "b", "c", "d", "e"} {
		register(t, c, api.AgentConfig{ID: id, Provider: relay.name, Tools: []string{"agent.invoke"}})
	}
	expect.Contains(t, do(t, c, api.AgentInvoke, invocation("a", "b c d e")).Output, "((((forbidden: A task is delegated at most 3 deep.))))")
	expect.Contains(t, do(t, c, api.AgentInvoke, invocation("a", "b a")).Output, "((forbidden", "waiting for this very task")

	t.Log("two agents that hold each other's only place do not wait for ever")
	both := make(chan struct{})
	crossing := d.addModel(t, "openai", func(s seen) turn {
		if len(s.Calls) > 0 || s.User[0] == "end" {
			return turn{Text: "Over. " + lastOf(s.Results)}
		}
		next := use("agent_invoke", args{"id": s.User[0], "task": "end"})
		next.Text, next.Hold = "One moment.", both
		return next
	})
	runs = nil
	for id, other := range map[string]string{"left": "right", "right": "left"} {
		register(t, c, api.AgentConfig{ID: id, Provider: crossing.name, Tools: []string{"agent.invoke"}, MaxConcurrentTasks: 1})
		p := invocation(id, other)
		p.Detach = true
		runs = append(runs, do(t, c, api.AgentInvoke, p))
	}
	close(both)
	expect.Contains(t, awaitEvent(t, c, runs[0].RunID, "final").Output+awaitEvent(t, c, runs[1].RunID, "final").Output, "tasks that wait for this one")
}

func TestAnAgentTravelsAsAFileAndIsServedByMCPAndA2A(t *testing.T) {
	t.Parallel()
	here, there := newMachine(t, "").start(t, serveOnLoopback...), newMachine(t, "").start(t, serveOnLoopback...)
	m := there.addModel(t, "anthropic", func(s seen) turn {
		if lastOf(s.User) == "wait" {
			return turn{Fault: "silent"}
		}
		return turn{Text: pick(`(Rhyme)`, s.System) + ": " + strings.Join(s.User, "+")}
	})
	here.cli(t, "agent", "register", "poet", "--name", "The Poet", "--description", "Writes verse.", "--system-prompt", "Rhyme.")
	exported, err := here.command(t.Context(), "agent", "export", "poet").Output()
	expect.OK(t, err)
	file := filepath.Join(t.TempDir(), "poet.json")
	expect.OK(t, os.WriteFile(file, append([]byte("\ufeff"), exported...), 0o600))
	there.cli(t, "agent", "import", file, "--persist", "--owner")
	there.stop()
	there = there.start(t, serveOnLoopback...)

	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: there.command(t.Context(), "mcp", "--agent", "poet")}, nil)
	expect.OK(t, err)
	defer session.Close()
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "run_task", Arguments: args{"task": "lamps", "context": args{"lines": 2}}})
	expect.OK(t, err)
	expect.Contains(t, jsonText(t, result), "Rhyme: lamps", "lines")

	c, _ := there.issueKey(t, "--scopes", "agents")
	other, _ := there.issueKey(t, "--scopes", "agents")
	outside := runProgram(t, exec.Command("node", "testdata/a2a-client.mjs", there.URL+"/a2a/poet/", c.Key, other.Key))
	expect.Contains(t, outside, "card: The Poet", "answer: Rhyme: moon", "streamed: Rhyme: moon+stars", "another key: refused", "no key: refused", "cancelled: true")
	expect.Eventually(t, "the cancelled run ends", func() bool {
		return strings.Contains(sendText(t, c, "agent.runs", args{"limit": 1}), `"status":"stopped"`)
	})

	expect.Contains(t, here.cliFailure(t, "agent", "connect", there.URL+"/a2a/poet", "--api-key", "wrong", "--owner"), "401", "its key")
	expect.Contains(t, here.cli(t, "agent", "connect", there.URL+"/a2a/poet", "--api-key", c.Key, "--owner"), "the-poet", "Writes verse.")
	expect.Contains(t, here.cli(t, "agent", "invoke", "the-poet", "sun"), "Rhyme: sun")
	expect.Lacks(t, here.cli(t, "agent", "list", "--json"), c.Key)
	do(t, there.owner(""), api.ProviderRemove, api.ProviderRemoveParams{Name: m.name})
	expect.Contains(t, here.cliFailure(t, "agent", "invoke", "the-poet", "rain"), "tool_failed", "No provider")
}
