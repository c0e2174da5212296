package capabilities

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
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func register(t *testing.T, c *client.Client, config api.AgentConfig) {
	t.Helper()
	harness.Do(t, c, api.AgentRegister, api.AgentRegisterParams{AgentConfig: config})
}

func invocation(id, task string) api.AgentInvokeParams {
	return api.AgentInvokeParams{ID: id, Task: api.Task{Task: task}}
}

func TestAResearcherDelegatesToAWriterWithARealFileServer(t *testing.T) {
	t.Parallel()
	harness.RunsOnce(t)
	s, d, folder := harness.NewSite(t), harness.SharedDaemon(t), t.TempDir()
	server, err := filepath.Abs("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js")
	expect.OK(t, err)
	expect.OK(t, os.WriteFile(filepath.Join(d.Home, "mcp.json"), []byte(harness.JSONText(t, args{"mcpServers": args{"files": args{"command": "node", "args": []string{server, folder}}}})), 0o600))
	defer os.Remove(filepath.Join(d.Home, "mcp.json"))
	report, url := filepath.Join(folder, "report.md"), harness.OnHost("news", s.Page("<h1>Brass costs 731 a ton</h1>"))
	researcher := d.AddModel(t, "anthropic", func(s harness.Seen) harness.Turn {
		return []harness.Turn{
			harness.Use("navigate", args{"url": url}),
			harness.Use("agent_invoke", args{"id": harness.Pick(`(\w+): "Writes`, s.System), "task": "Write the report.", "context": harness.Pick(`heading "(.*)"`, s.Results...)}),
			{Text: harness.Pick(`(Saved.*)`, harness.LastOf(s.Results))},
		}[len(s.Calls)]
	})
	writer := d.AddModel(t, "openai", func(s harness.Seen) harness.Turn {
		return []harness.Turn{harness.Use("files_write_file", args{"path": report, "content": harness.Pick(`Context:\n(.*)`, s.User...)}), {Text: "Saved: " + harness.Pick(`(Successfully wrote)`, s.Results...)}}[len(s.Calls)]
	})
	c, _ := d.IssueKey(t, "--scopes", "read,act,agents", "--rate", "0")
	register(t, c, api.AgentConfig{ID: "researcher", Provider: researcher.Name, Tools: []string{"browser/*", "agent.invoke"}})
	register(t, c, api.AgentConfig{ID: "writer", Description: "Writes files.", Provider: writer.Name, MCPServers: []string{"files"}})
	p := invocation("researcher", "Report the price of brass.")
	p.Detach = true
	run := harness.Do(t, c, api.AgentInvoke, p)

	t.Log("after a site that is not trusted, a write needs the person")
	asked := harness.AwaitEvent(t, c, run.RunID, "approval").Approval
	expect.Contains(t, harness.JSONText(t, asked), `"kind":"tool"`, "files/write_file", "731")
	d.Answer(t, *asked, "once")
	expect.Equal(t, harness.AwaitEvent(t, c, run.RunID, "final").Output, "Saved: Successfully wrote")
	written, err := os.ReadFile(report)
	expect.OK(t, err)
	expect.Equal(t, string(written), "Brass costs 731 a ton")
	expect.Lacks(t, fmt.Sprint(researcher.Last().Tools), "files_")
	expect.Lacks(t, fmt.Sprint(writer.Last().Tools), "navigate")
	delegated := harness.Transcript(t, c, harness.AwaitEvent(t, c, run.RunID, "delegation").ToRunID).Run
	expect.Equal(t, delegated.Parent, run.RunID)
	expect.Contains(t, harness.SendText(t, c, "agent.list", args{}), harness.JSONText(t, delegated.Usage), harness.JSONText(t, harness.Transcript(t, c, run.RunID).Run.Usage))
	expect.Contains(t, harness.SendText(t, c, "tool.call", args{"tool": "files/read_text_file", "args": args{"path": filepath.Join(d.Home, "owner.key")}}), "tool_failed", "denied")
}

func TestAnAgentHasNoMoreRightsThanItsInvokerOrItsAuthor(t *testing.T) {
	t.Parallel()
	harness.RunsOnce(t)
	s, d := harness.NewSite(t), harness.SharedDaemon(t)
	m := d.AddModel(t, "openai", func(s harness.Seen) harness.Turn {
		return []harness.Turn{harness.Use("navigate", args{"url": s.User[0]}), {Text: harness.LastOf(s.Results)}}[len(s.Calls)]
	})
	narrow, _ := d.IssueKey(t, "--scopes", "read,act,agents", "--sites", "shop.localhost", "--rate", "0")
	reader, _ := d.IssueKey(t, "--scopes", "read,agents")
	owner, page := d.Owner(""), s.Page("<h1>Reached</h1>")
	register(t, narrow, api.AgentConfig{ID: "of-narrow", Provider: m.Name})
	register(t, owner, api.AgentConfig{ID: "of-owner", Provider: m.Name, Sites: []string{"shop.localhost", "bank.localhost"}})
	for _, c := range []struct {
		invoker        *client.Client
		id, host, want string
	}{
		{owner, "of-owner", "bank", "Reached"}, {owner, "of-owner", "other", "site rules"}, {narrow, "of-owner", "bank", "site rules"},
		{owner, "of-narrow", "bank", "site rules"}, {owner, "of-narrow", "shop", "Reached"}, {reader, "of-owner", "shop", `no tool "navigate"`},
	} {
		expect.Contains(t, harness.Do(t, c.invoker, api.AgentInvoke, invocation(c.id, harness.OnHost(c.host, page))).Output, c.want)
	}
	expect.Contains(t, harness.SendText(t, narrow, "agent.register", args{"id": "of-owner"})+harness.SendText(t, narrow, "agent.unregister", args{"id": "of-owner"}), "belongs to the key")
	expect.Contains(t, harness.SendText(t, narrow, "agent.register", args{"id": "kept", "persist": true}), `lacks the scope "admin"`)
	expect.Contains(t, harness.SendText(t, owner, "agent.register", args{"id": "sly", "tools": []string{"approval.resolve"}}), "No model may have")
}

func TestAgentsQueueByPriorityWithinTheirLimits(t *testing.T) {
	t.Parallel()
	harness.RunsOnce(t)
	d, hold := harness.SharedDaemon(t), make(chan struct{})
	c, _ := d.IssueKey(t, "--scopes", "agents", "--rate", "0")
	m := d.AddModel(t, "anthropic", func(s harness.Seen) harness.Turn {
		return harness.Turn{Text: "I have read: " + strings.Join(s.User, " "), Hold: hold}
	})
	clerk := api.AgentConfig{ID: "clerk", Provider: m.Name, MaxConcurrentTasks: 1, Tools: []string{}}
	register(t, c, clerk)
	var runs []api.Run
	for _, priority := range []string{"normal", "low", "normal", "high"} {
		p := invocation("clerk", priority)
		p.Priority, p.Detach = priority, true
		runs = append(runs, harness.Do(t, c, api.AgentInvoke, p))
		harness.AwaitEvent(t, c, runs[0].RunID, "token")
	}
	expect.Contains(t, harness.SendText(t, c, "agent.list", args{}), `"status":"busy","currentTasks":1`)
	harness.Do(t, c, api.AgentSend, api.AgentMessage{ID: "clerk", Type: "note", Payload: "Mine"})
	harness.Do(t, d.Owner(""), api.AgentSend, api.AgentMessage{ID: "clerk", Payload: "Another key's"})
	close(hold)
	harness.AwaitEvent(t, c, runs[1].RunID, "final")
	var order []string
	for _, request := range m.Heard() {
		order = append(order, strings.Fields(request.User[0])[0])
	}
	expect.Equal(t, fmt.Sprint(order, m.Last().Tools), "[normal high normal low] []")
	expect.Contains(t, fmt.Sprint(m.Heard()[1].User), `"type":"note","payload":"Mine"`)
	expect.Lacks(t, fmt.Sprint(m.Heard()), "Another key's")
	clerk.TokenLimit = 10
	register(t, c, clerk)
	expect.Contains(t, harness.SendText(t, c, "agent.invoke", args{"id": "clerk", "task": "More"}), "budget_exceeded", "its limit is 10")

	t.Log("delegation ends at its depth, and never comes back")
	relay := d.AddModel(t, "openai", func(s harness.Seen) harness.Turn {
		next, rest, _ := strings.Cut(s.User[0], " ")
		return []harness.Turn{harness.Use("agent_invoke", args{"id": next, "task": rest + " end"}), {Text: "(" + harness.Pick(`(?m)^(\(.*\)|forbidden.*)$`, strings.Split(harness.LastOf(s.Results), "\n(run_")[0]) + ")"}}[len(s.Calls)]
	})
	for _, id := range []string{"a", "b", "c", "d", "e"} {
		register(t, c, api.AgentConfig{ID: id, Provider: relay.Name, Tools: []string{"agent.invoke"}})
	}
	expect.Contains(t, harness.Do(t, c, api.AgentInvoke, invocation("a", "b c d e")).Output, "((((forbidden: A task is delegated at most 3 deep.))))")
	expect.Contains(t, harness.Do(t, c, api.AgentInvoke, invocation("a", "b a")).Output, "((forbidden", "waiting for this very task")

	t.Log("two agents that hold each other's only place do not wait for ever")
	both := make(chan struct{})
	crossing := d.AddModel(t, "openai", func(s harness.Seen) harness.Turn {
		if len(s.Calls) > 0 || s.User[0] == "end" {
			return harness.Turn{Text: "Over. " + harness.LastOf(s.Results)}
		}
		next := harness.Use("agent_invoke", args{"id": s.User[0], "task": "end"})
		next.Text, next.Hold = "One moment.", both
		return next
	})
	runs = nil
	for id, other := range map[string]string{"left": "right", "right": "left"} {
		register(t, c, api.AgentConfig{ID: id, Provider: crossing.Name, Tools: []string{"agent.invoke"}, MaxConcurrentTasks: 1})
		p := invocation(id, other)
		p.Detach = true
		runs = append(runs, harness.Do(t, c, api.AgentInvoke, p))
	}
	close(both)
	expect.Contains(t, harness.AwaitEvent(t, c, runs[0].RunID, "final").Output+harness.AwaitEvent(t, c, runs[1].RunID, "final").Output, "tasks that wait for this one")
}

func TestAnAgentTravelsAsAFileAndIsServedByMCPAndA2A(t *testing.T) {
	t.Parallel()
	here, there := harness.NewMachine(t, "").Start(t, harness.ServeOnLoopback...), harness.NewMachine(t, "").Start(t, harness.ServeOnLoopback...)
	m := there.AddModel(t, "anthropic", func(s harness.Seen) harness.Turn {
		if harness.LastOf(s.User) == "wait" {
			return harness.Turn{Fault: "silent"}
		}
		return harness.Turn{Text: harness.Pick(`(Rhyme)`, s.System) + ": " + strings.Join(s.User, "+")}
	})
	here.CLI(t, "agent", "register", "poet", "--name", "The Poet", "--description", "Writes verse.", "--system-prompt", "Rhyme.")
	exported, err := here.Command(t.Context(), "agent", "export", "poet").Output()
	expect.OK(t, err)
	file := filepath.Join(t.TempDir(), "poet.json")
	expect.OK(t, os.WriteFile(file, append([]byte("\ufeff"), exported...), 0o600))
	there.CLI(t, "agent", "import", file, "--persist", "--owner")
	there.Stop()
	there = there.Start(t, harness.ServeOnLoopback...)

	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: there.Command(t.Context(), "mcp", "--agent", "poet")}, nil)
	expect.OK(t, err)
	defer session.Close()
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "run_task", Arguments: args{"task": "lamps", "context": args{"lines": 2}}})
	expect.OK(t, err)
	expect.Contains(t, harness.JSONText(t, result), "Rhyme: lamps", "lines")

	c, _ := there.IssueKey(t, "--scopes", "agents")
	other, _ := there.IssueKey(t, "--scopes", "agents")
	outside := harness.RunProgram(t, exec.Command("node", "testdata/a2a-client.mjs", there.URL+"/a2a/poet/", c.Key, other.Key))
	expect.Contains(t, outside, "card: The Poet", "answer: Rhyme: moon", "streamed: Rhyme: moon+stars", "another key: refused", "no key: refused", "cancelled: true")
	expect.Eventually(t, "the cancelled run ends", func() bool {
		return strings.Contains(harness.SendText(t, c, "agent.runs", args{"limit": 1}), `"status":"stopped"`)
	})

	expect.Contains(t, here.CLIFailure(t, "agent", "connect", there.URL+"/a2a/poet", "--api-key", "wrong", "--owner"), "401", "its key")
	expect.Contains(t, here.CLI(t, "agent", "connect", there.URL+"/a2a/poet", "--api-key", c.Key, "--owner"), "the-poet", "Writes verse.")
	expect.Contains(t, here.CLI(t, "agent", "invoke", "the-poet", "sun"), "Rhyme: sun")
	expect.Lacks(t, here.CLI(t, "agent", "list", "--json"), c.Key)
	harness.Do(t, there.Owner(""), api.ProviderRemove, api.ProviderRemoveParams{Name: m.Name})
	expect.Contains(t, here.CLIFailure(t, "agent", "invoke", "the-poet", "rain"), "tool_failed", "No provider")
}
