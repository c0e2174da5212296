package main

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

	"github.com/tabwire/tabwire/internal/agent/llm/llmtest"
)

const (
	loopSteps  = 40
	loopRounds = 7
	teamSize   = 20

	rowLoopStep   = "The loop's share of a step"
	rowTeamMemory = "peak RSS of the daemon with 20 agents at once"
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

func (a *arena) addProvider(ctx context.Context, name string, policy func(llmtest.Seen) llmtest.Turn) (*standIn, error) {
	provider := &standIn{Server: llmtest.Server{Policy: policy}}
	server := httptest.NewServer(provider)
	a.onClose(server.Close)
	_, err := a.rest.post(ctx, "provider.set", object{"name": name, "type": "anthropic", "baseUrl": server.URL, "model": "stand-in"})
	return provider, err
}

func calling(tool string, params object) llmtest.Turn {
	encoded, _ := json.Marshal(params)
	return llmtest.Turn{Text: "Now I take the next step of the task.", Calls: []llmtest.Call{{Tool: tool, Arguments: string(encoded)}}}
}

func runAgents(ctx context.Context, a *arena) error {
	provider, err := a.addProvider(ctx, "steps", func(s llmtest.Seen) llmtest.Turn {
		if len(s.Calls) == loopSteps-1 {
			return llmtest.Turn{Text: "Done."}
		}
		// Each result is new and as long as a small page, and needs no browser.
		return calling("echo_page", object{"number": len(s.Calls)})
	})
	if err == nil {
		err = a.writePlugin("echo.js", `export default {name: "echo", commands: {page: {execute: ({number}) => ("line " + number + "\\n").repeat(300)}}}`)
	}
	if err != nil {
		return err
	}
	row := a.record(rowLoopStep)
	for range int(loopRounds * a.effort) {
		started := time.Now()
		err := a.finishTask(ctx, "agent.run", object{"task": "Go.", "provider": "steps"}, loopSteps)
		row.sample(milliseconds(time.Since(started)-provider.takeWorked())/loopSteps, err)
	}
	err = a.runTeam(ctx)
	peak, peakErr := megabytes(a.toolPID, "status", "VmHWM")
	a.recordAmount(rowTeamMemory, "MB", peak, errors.Join(err, peakErr))
	return nil
}

func (a *arena) finishTask(ctx context.Context, command string, params object, steps int) error {
	result, err := a.rest.post(ctx, command, params)
	var run struct {
		Output string
		Steps  int
	}
	if err == nil && (json.Unmarshal(result, &run) != nil || run.Output != "Done." || run.Steps != steps) {
		err = fmt.Errorf("the run ended so: %s", excerpt(string(result)))
	}
	return err
}

// runTeam has each agent read and click in a tab of its own. None goes past its first step until all are there.
func (a *arena) runTeam(ctx context.Context) error {
	var arrived, working sync.WaitGroup
	arrived.Add(teamSize)
	button := regexp.MustCompile(`button "Pay" \[(e\d+)\]`)
	_, err := a.addProvider(ctx, "team", func(s llmtest.Seen) llmtest.Turn {
		switch ref := button.FindStringSubmatch(strings.Join(s.Results, "")); {
		case len(s.Calls) == 0:
			arrived.Done()
			arrived.Wait()
			return calling("navigate", object{"url": a.site + "/ledger?rows=300"})
		case len(s.Calls) < 4:
			return calling("read_page", object{"maxTokens": 6000 - 200*len(s.Calls)})
		case len(s.Calls) == 4 && ref != nil:
			return calling("click", object{"ref": ref[1], "timeout": 60_000})
		case strings.HasPrefix(s.Results[len(s.Results)-1], "ok"):
			return llmtest.Turn{Text: "Done."}
		}
		return llmtest.Turn{Text: s.Results[len(s.Results)-1]}
	})
	failures := make([]error, teamSize)
	for i := 0; i < teamSize && err == nil; i++ {
		_, err = a.rest.post(ctx, "agent.register", object{"id": fmt.Sprint("member", i), "provider": "team"})
	}
	for i := 0; i < teamSize && err == nil; i++ {
		working.Go(func() {
			failures[i] = a.finishTask(ctx, "agent.invoke", object{"id": fmt.Sprint("member", i), "task": "Pay."}, 6)
		})
	}
	working.Wait()
	return errors.Join(append(failures, err)...)
}
