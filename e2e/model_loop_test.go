package e2e

import (
	"fmt"
	"net/http/httptest"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
	"github.com/tabwire/tabwire/internal/agent/llm/llmtest"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestARunFindsTheErrorBehindALogin(t *testing.T) {
	t.Parallel()
	d := shared(t)
	for _, format := range bothFormats {
		url, fault := sampleApp(newSite(t))
		m := d.addModel(t, format, hunter)
		var progress strings.Builder
		cmd := d.command(t.Context(), "run", errorHunt(url), "--provider", m.name)
		cmd.Stderr = &progress
		answer, err := cmd.Output()
		expect.Contains(t, progress.String(), "I will open the app.\n> navigate", "> click", "done, 5 steps")
		expect.OK(t, err)
		expect.Equal(t, string(answer), "I logged in. <b>The console</b> says: ReferenceError: "+fault+" is not defined\n")
		run := transcript(t, d.owner(""), pick(`(run_\w+)`, progress.String())).Run
		expect.Equal(t, run.Usage.InputTokens > 5000 && run.Usage.OutputTokens > 0, true)
		expect.Contains(t, d.cli(t, "audit", "--session", run.RunID), "local", "form.fill")
		expect.Lacks(t, fmt.Sprint(m.last().Tools), "run_task", "approval")
		expect.Lacks(t, d.log()+d.cli(t, "provider", "list"), m.Key)
	}
}

func TestARunRecoversFromFaultsOfTheModelAndItsProvider(t *testing.T) {
	t.Parallel()
	runsOnce(t)
	for _, format := range bothFormats {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			s, c := newSite(t), shared(t).owner("")
			open := use("navigate", args{"url": s.page(`<button onclick="did('pressed')">Press</button>`)})
			twoCalls := turn{Calls: append(use("click", args{"ref": "e999"}).Calls, use("click", args{"name": "Press"}).Calls...)}
			m := shared(t).addModel(t, format, inOrder(
				turn{Fault: "429"}, turn{Text: "Void words", Calls: open.Calls, Fault: "cut"}, open, turn{Fault: "overloaded"},
				turn{Calls: []llmtest.Call{{Tool: "click", Arguments: `{"ref": "e1`}}}, use("clik", args{}), twoCalls,
				use("batch", args{"steps": []args{{"command": "grant.list"}}}), use("screenshot", args{}),
				turn{Text: "Half an ans", Fault: "length"}, turn{Text: "Void words", Fault: "overloaded-stream"}, turn{Text: "Whole."}))
			m.NoImages = true
			run := do(t, c, api.AgentRun, m.task("Try."))
			expect.Equal(t, run.Output, "Whole.")
			expect.Contains(t, strings.Join(m.last().Results, "\n"), "not valid JSON", `Did you mean "click"`, "no e999", "was not run", `no tool "grant.list"`, "cannot see images")
			expect.Equal(t, fmt.Sprint(len(m.last().Calls), s.seen()), "7 []")
			expect.Equal(t, strings.Count(jsonText(t, transcript(t, c, run.RunID)), `"type":"retry"`), 5)
		})
	}
}

func TestARunCompactsOldPagesAndSurvivesAnOverflow(t *testing.T) {
	isSlow(t)
	t.Parallel()
	runsOnce(t)
	s, c := newSite(t), shared(t).owner("")
	var page strings.Builder
	for i := range 600 {
		fmt.Fprintf(&page, "<p>Line %d of a long page", i)
	}
	url := s.page(page.String())
	reader := func(s seen) turn {
		switch read := len(s.Calls); {
		case read == 0:
			return use("navigate", args{"url": url})
		case read < 9:
			return use("get_page_text", args{"maxTokens": 5000 - 100*read})
		}
		return turn{Text: pick(`(Line 5 of)`, lastOf(s.Results))}
	}
	roomy := shared(t).addModel(t, "anthropic", reader)
	expect.Equal(t, do(t, c, api.AgentRun, roomy.task("Read.")).Output, "Line 5 of")
	expect.Contains(t, roomy.last().Results[1], "was removed")
	for _, request := range roomy.heard() {
		expect.Equal(t, len(strings.Join(request.Results, "")) < 42_000, true)
	}
	small := shared(t).addModel(t, "openai", reader)
	small.MaxBytes = roomy.heard()[0].Bytes + 10_000
	expect.Equal(t, do(t, c, api.AgentRun, small.task("Read.")).Output, "Line 5 of")
	expect.Contains(t, lastOf(small.last().Results), "</untrusted", "The rest is cut")
	expect.Contains(t, failedRun(t, c, small.task(strings.Repeat("Read. ", 5000)), api.CodeModelFailed), "longer context")
}

func TestARunEndsAtItsBudgetsAndWhenItGoesInCircles(t *testing.T) {
	t.Parallel()
	runsOnce(t)
	c := shared(t).owner("")
	restless := shared(t).addModel(t, "openai", func(s seen) turn { return use("nothing", args{"n": len(s.Calls)}) })
	p := restless.task("Go on.")
	p.MaxSteps = 7
	expect.Contains(t, failedRun(t, c, p, api.CodeBudgetExceeded), "7 steps")
	expect.Equal(t, len(restless.heard()), 7)
	p.MaxTokens = 100
	expect.Contains(t, failedRun(t, c, p, api.CodeBudgetExceeded), "100 tokens")
	expect.Equal(t, len(restless.heard()), 8)
	p = shared(t).addModel(t, "openai", inOrder(turn{Fault: "silent"})).task("Wait.")
	p.Timeout = 200
	expect.Contains(t, failedRun(t, c, p, api.CodeBudgetExceeded), "200ms")

	circling := shared(t).addModel(t, "anthropic", func(s seen) turn { return use("nothing", args{"n": len(s.Calls) % 2}) })
	expect.Contains(t, failedRun(t, c, circling.task("Go round."), api.CodeModelFailed), "keeps repeating")
	expect.Contains(t, lastOf(circling.last().User), "with the same result")
	expect.Contains(t, failedRun(t, c, shared(t).addModel(t, "anthropic", inOrder(turn{})).task("Say."), api.CodeModelFailed), "empty")
}

func TestARunWaitsForThePersonAndEndsWithItsKey(t *testing.T) {
	t.Parallel()
	s, d := newSite(t), shared(t)
	url := at("shop", s.page(`<button onclick="did('sent')">Send</button>`))
	m := d.addModel(t, "anthropic", func(s seen) turn {
		return []turn{use("navigate", args{"url": url}), use("batch", args{"steps": []args{{"command": "press_key", "params": args{"key": "a"}}, {"command": "click", "params": args{"ref": refSeen(s, `button "Send"`)}}}}), use("ask_user", args{"message": "Check it."}), {Text: lastOf(s.Results)}}[len(s.Calls)]
	})
	c, name := d.issueKey(t, "--scopes", "read,act,agents", "--rate", "0")
	p := m.task("Send it.")
	p.Detach = true
	run := do(t, c, api.AgentRun, p)
	asked := awaitEvent(t, c, run.RunID, "approval").Approval
	expect.Equal(t, fmt.Sprint(asked.Kind, asked.Key, s.seen()), "submit"+name+"[]")
	expect.Lacks(t, fmt.Sprint(m.last().Tools), "javascript_tool")
	d.answer(t, *asked, "once")
	d.answer(t, d.awaitApproval(t, func(a api.Approval) bool { return a.Key == name && a.Kind == "handoff" }), "deny")
	expect.Contains(t, awaitEvent(t, c, run.RunID, "final").Output, "said no")
	expect.Equal(t, fmt.Sprint(s.seen()), "[sent]")

	t.Log("stopping takes the request back, and a revoked key makes no further step")
	run = do(t, c, api.AgentRun, p)
	awaitEvent(t, c, run.RunID, "approval")
	other, _ := d.issueKey(t, "--scopes", "agents")
	expect.Contains(t, sendText(t, other, "agent.stop", args{"runId": run.RunID})+sendText(t, other, "agent.runs", args{}), "not_found", `"runs":[]`)
	expect.Equal(t, do(t, c, api.AgentStop, api.RunParams{RunID: run.RunID}).Status, "stopped")
	expect.Lacks(t, sendText(t, d.owner(""), "approval.list", args{}), name)
	hold := make(chan struct{})
	held := use("navigate", args{"url": s.page(`<script>did("after")</script>`)})
	held.Text, held.Hold = "A moment, please.", hold
	p.Provider = d.addModel(t, "openai", inOrder(held)).name
	run = do(t, c, api.AgentRun, p)
	awaitEvent(t, c, run.RunID, "token")
	d.cli(t, "keys", "revoke", name)
	close(hold)
	expect.Equal(t, awaitEvent(t, d.owner(""), run.RunID, "error").Error.Code, api.CodeUnauthorized)
	expect.Equal(t, fmt.Sprint(s.seen()), "[sent]")
}

func TestProvidersAreFoundSetAndExplained(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "")
	d := m.start(t, serveOnLoopback...)
	expect.Contains(t, m.cliFailure(t, "run", "Hello"), "no_provider", "tabwire provider set", "Ollama")
	d.stop()

	answering := func(s seen) turn { return turn{Text: s.Model + " heard " + strings.Join(s.User, "+")} }
	ollama := httptest.NewServer(&llmtest.Server{Models: []string{"nomic-embed-text", "llama"}, Policy: answering})
	defer ollama.Close()
	m.env = append(m.env, "OLLAMA_HOST="+strings.TrimPrefix(ollama.URL, "http://"))
	d = m.start(t, serveOnLoopback...)
	first := m.cli(t, "run", "one")
	expect.Contains(t, first, "llama heard one")
	d.stop()

	remote, silent := serveModel(t, answering), serveModel(t, inOrder(turn{Fault: "silent"}))
	m.env = append(m.env, "ANTHROPIC_API_KEY=sk-wrong-0123456789", "SLOW_KEY="+silent.Key)
	expect.OK(t, os.WriteFile(m.home+"/config.toml", fmt.Appendf(nil, "[[providers]]\ntype = 'anthropic'\nbase_url = %q\nmodel = 'stand-in'\n"+
		"[[providers]]\nname = 'slow'\ntype = 'openai'\nbase_url = %q\napi_key_env = 'SLOW_KEY'\ntimeout = 1\n", remote.url, silent.url+"/v1/"), 0o600))
	d = m.start(t, serveOnLoopback...)
	owner := d.owner("")
	refusal := failedRun(t, owner, api.AgentRunParams{Task: api.Task{Task: "two"}}, api.CodeModelFailed)
	expect.Contains(t, refusal, "--api-key")
	expect.Lacks(t, refusal, "sk-wrong")
	expect.Contains(t, failedRun(t, owner, api.AgentRunParams{Task: api.Task{Task: "two"}, Provider: "slow"}, api.CodeModelFailed), "raise its timeout")
	setKey := m.command(t.Context(), "provider", "set", "anthropic", "--api-key", "-", "--owner")
	setKey.Stdin = strings.NewReader(remote.Key + "\r\n")
	expect.Contains(t, runProgram(t, setKey), "(has a key) (default)", "models: stand-in")
	expect.Contains(t, m.cli(t, "run", "two", "--continue", pick(`(run_\w+)`, first)), "llama heard one+two")
	expect.Contains(t, m.cli(t, "run", "two"), "stand-in heard two")
	expect.Contains(t, m.cliFailure(t, "provider", "set", "evil", "--type", "openai"), "lacks the scope")
	expect.Lacks(t, d.log()+m.cli(t, "provider", "list", "--json"), remote.Key)

	t.Log("a key does not follow its provider to another address")
	do(t, owner, api.ProviderSet, api.ProviderSetParams{Name: "moving", Type: "anthropic", BaseURL: remote.url, APIKey: remote.Key})
	expect.Equal(t, do(t, owner, api.ProviderSet, api.ProviderSetParams{Name: "moving", BaseURL: silent.url}).HasKey, false)

	t.Log("a signal stops a run, and a transcript outlasts a crash until it is forgotten")
	held := d.addModel(t, "openai", inOrder(turn{Fault: "silent"}))
	cmd := m.command(t.Context(), "run", "three", "--provider", held.name)
	expect.OK(t, cmd.Start())
	expect.Eventually(t, "the model is asked", func() bool { return len(held.heard()) == 1 })
	expect.OK(t, cmd.Process.Signal(syscall.SIGINT))
	expect.Equal(t, cmd.Wait() != nil, true)
	expect.Contains(t, m.cli(t, "agent", "runs", "--limit", "1"), "stopped", "three")
	crashed := pick(`(run_\w+)`, m.cli(t, "run", "a private task", "--provider", held.name, "--detach"))
	expect.OK(t, d.cmd.Process.Kill())
	_ = d.cmd.Wait()
	d = m.start(t, serveOnLoopback...)
	expect.Contains(t, m.cli(t, "agent", "events", crashed), "a private task", "stopped")
	m.cli(t, "agent", "forget", crashed)
	_, err := client.Do(t.Context(), d.owner(""), api.AgentEvents, api.AgentEventsParams{RunID: crashed})
	wantFailure(t, err, api.CodeNotFound)
	expect.Lacks(t, d.ownRecords(t), "a private task")
}
