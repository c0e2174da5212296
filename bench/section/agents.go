package section

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/tabwire/tabwire/bench/arena"
	"github.com/tabwire/tabwire/internal/agent/llm/llmtest"
)

// The size of the agents section, and its rows.
const (
	loopSteps  = 40
	loopRounds = 7
	teamSize   = 20

	RowLoopStep   = "The loop's share of a step"
	RowTeamMemory = "peak RSS of the daemon with 20 agents at once"
)

// standIn is a provider that knows how long it has worked.
type standIn struct {
	llmtest.Server
	mu     sync.Mutex
	worked time.Duration
}

func (s *standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	started := time.Now()
	s.Server.ServeHTTP(w, r)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.worked += time.Since(started)
}

func (s *standIn) takeWorked() (worked time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	worked, s.worked = s.worked, 0
	return worked
}

func addProvider(ctx context.Context, a *arena.Arena, name string, policy func(llmtest.Seen) llmtest.Turn) (*standIn, error) {
	provider := &standIn{Server: llmtest.Server{Policy: policy}}
	server := httptest.NewServer(provider)
	a.OnClose(server.Close)
	_, err := a.REST.Post(ctx, "provider.set", arena.Object{"name": name, "type": "anthropic", "baseUrl": server.URL, "model": "stand-in"})
	return provider, err
}

func calling(tool string, params arena.Object) llmtest.Turn {
	encoded, _ := json.Marshal(params)
	return llmtest.Turn{Text: "Now I take the next step of the task.", Calls: []llmtest.Call{{Tool: tool, Arguments: string(encoded)}}}
}

func runAgents(ctx context.Context, a *arena.Arena) error {
	provider, err := addProvider(ctx, a, "steps", func(s llmtest.Seen) llmtest.Turn {
		if len(s.Calls) == loopSteps-1 {
			return llmtest.Turn{Text: "Done."}
		}
		// Each result is new and as long as a small page, and needs no browser.
		return calling("echo_page", arena.Object{"number": len(s.Calls)})
	})
	if err == nil {
		err = writePlugin(a, "echo.js", `export default {name: "echo", commands: {page: {execute: ({number}) => ("line " + number + "\\n").repeat(300)}}}`)
	}
	if err != nil {
		return err
	}
	row := a.Record(RowLoopStep)
	for range int(loopRounds * a.Effort) {
		started := time.Now()
		err := finishTask(ctx, a, "agent.run", arena.Object{"task": "Go.", "provider": "steps"}, loopSteps)
		row.Sample(milliseconds(time.Since(started)-provider.takeWorked())/loopSteps, err)
	}
	err = runTeam(ctx, a)
	peak, peakErr := arena.Megabytes(a.ToolPID, "status", "VmHWM")
	a.RecordAmount(RowTeamMemory, "MB", peak, errors.Join(err, peakErr))
	return nil
}

func finishTask(ctx context.Context, a *arena.Arena, command string, params arena.Object, steps int) error {
	result, err := a.REST.Post(ctx, command, params)
	var run struct {
		Output string
		Steps  int
	}
	if err == nil && (json.Unmarshal(result, &run) != nil || run.Output != "Done." || run.Steps != steps) {
		err = fmt.Errorf("the run ended so: %s", arena.Excerpt(string(result)))
	}
	return err
}

// runTeam has each agent read and click in a tab of its own. None goes past its first step until all are there.
func runTeam(ctx context.Context, a *arena.Arena) error {
	var arrived, working sync.WaitGroup
	arrived.Add(teamSize)
	button := regexp.MustCompile(`button "Pay" \[(e\d+)\]`)
	_, err := addProvider(ctx, a, "team", func(s llmtest.Seen) llmtest.Turn {
		switch ref := button.FindStringSubmatch(strings.Join(s.Results, "")); {
		case len(s.Calls) == 0:
			arrived.Done()
			arrived.Wait()
			return calling("navigate", arena.Object{"url": a.Site + "/ledger?rows=300"})
		case len(s.Calls) < 4:
			return calling("read_page", arena.Object{"maxTokens": 6000 - 200*len(s.Calls)})
		case len(s.Calls) == 4 && ref != nil:
			return calling("click", arena.Object{"ref": ref[1], "timeout": 60_000})
		case strings.HasPrefix(s.Results[len(s.Results)-1], "ok"):
			return llmtest.Turn{Text: "Done."}
		}
		return llmtest.Turn{Text: s.Results[len(s.Results)-1]}
	})
	failures := make([]error, teamSize)
	for i := 0; i < teamSize && err == nil; i++ {
		_, err = a.REST.Post(ctx, "agent.register", arena.Object{"id": fmt.Sprint("member", i), "provider": "team"})
	}
	for i := 0; i < teamSize && err == nil; i++ {
		working.Go(func() {
			failures[i] = finishTask(ctx, a, "agent.invoke", arena.Object{"id": fmt.Sprint("member", i), "task": "Pay."}, 6)
		})
	}
	working.Wait()
	return errors.Join(append(failures, err)...)
}
