package link

import (
	"context"
	"encoding/json"
	"strings"
	"sync"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/browser"
	"github.com/tabwire/tabwire/internal/gate"
)

// replays are the routines that the person runs in a side panel, one at a time in each browser.
type replays struct{ stops sync.Map }

func (r *replays) run(ctx context.Context, g *gate.Gate, call *gate.Call) api.Response {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if _, isRunning := r.stops.LoadOrStore(call.Browser, stop); isRunning {
		return api.Response{Error: api.Errorf(api.CodeTabBusy, "Another routine is still running.").WithHint("Wait for it, or pause all agents.")}
	}
	defer r.stops.Delete(call.Browser)
	// The panel shows the requests, and waits as long as the person takes.
	call.Command, call.Tree = api.RoutineRun.Name, &gate.CallTree{OnAsk: func(api.Approval) {}}
	response := g.Dispatch(ctx, call)
	var result api.RoutineRunResult
	_ = json.Unmarshal(response.Result, &result) // a failure has none
	outcome := browser.Replayed{TabID: call.TabID}
	if failure := response.Error; failure != nil {
		if outcome.Problem = failure.Message; failure.Outcome == api.OutcomeUnconfirmed {
			outcome.Problem += " It may have been done: look before you go on."
		}
		if failure.Result != nil && len(failure.Result.Steps) > 0 {
			result.Steps = failure.Result.Steps
			outcome.StoppedAt = result.Steps[len(result.Steps)-1].Step
		}
	}
	for _, step := range result.Steps {
		var read struct {
			Text  string
			Notes []string
		}
		if json.Unmarshal(step.Result, &read) == nil && read.Text != "" {
			outcome.Read = strings.TrimSpace(strings.Join(append([]string{outcome.Read, read.Text}, read.Notes...), "\n\n"))
		}
	}
	encoded, _ := json.Marshal(outcome) // it holds strings and numbers
	return api.Response{OK: true, Result: encoded}
}

func (r *replays) stop(browserName string) {
	if stop, isRunning := r.stops.Load(browserName); isRunning {
		stop.(context.CancelFunc)()
	}
}
