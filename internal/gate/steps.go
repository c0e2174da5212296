package gate

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
)

// Step is one piece of a job that RunSteps carries out.
type Step struct {
	Name string
	Run  func(context.Context) (json.RawMessage, error)
}

// RunSteps runs the steps in order, up to the first that fails, whose error it returns. It passes over the first few. While one waits for the person
// the run keeps its place, so no step is ever done twice.
func RunSteps(ctx context.Context, steps []Step, passed int) (results []api.StepResult, err error) {
	for i := passed; i < len(steps); i++ {
		step, name := steps[i], words.Clip(steps[i].Name, 40)
		stoppedAt := func(failure *api.Error, how string) {
			failure.Message = fmt.Sprintf("Step %d of %d (%s) %s: %s", i+1, len(steps), name, how, failure.Message)
			partial := *cmp.Or(failure.Result, &api.Partial{})
			partial.Steps = append(slices.Clip(results), api.StepResult{Step: i + 1, Command: name})
			failure.Result = &partial
		}
		result, err := step.Run(WithProgress(ctx, func(pending *api.Error) {
			stoppedAt(pending, "waits")
			if i > passed {
				pending.Hint += " It goes on from that step."
			}
		}))
		if failure := api.AsError(err); failure != nil {
			stoppedAt(failure, "failed")
			return failure.Result.Steps, err
		}
		results = append(results, api.StepResult{Step: i + 1, Command: name, OK: true, Result: result})
	}
	return results, nil
}

// Batch is the handler of api.Batch. Each step passes the gate as its caller, so it has no right that a call lacks.
func (g *Gate) Batch(ctx context.Context, call *Call, p api.BatchParams) (api.BatchResult, error) {
	steps := make([]Step, len(p.Steps))
	for i, step := range p.Steps {
		steps[i] = Step{step.Command, func(ctx context.Context) (json.RawMessage, error) {
			inner := call.Step(step.Command, step.Params)
			inner.isPart = call.isPart
			response := g.Dispatch(ctx, inner)
			if response.Error != nil {
				return nil, response.Error
			}
			return response.Result, nil
		}}
	}
	results, err := RunSteps(ctx, steps, 0)
	return api.BatchResult{Steps: results}, err
}

type progressKey struct{}

// WithProgress lets a job add how far it has come to the reply of a call that is suspended in one of its steps.
func WithProgress(ctx context.Context, describe func(pending *api.Error)) context.Context {
	return context.WithValue(ctx, progressKey{}, append(slices.Clip(progressIn(ctx)), describe))
}

func progressIn(ctx context.Context) []func(*api.Error) {
	outermostFirst, _ := ctx.Value(progressKey{}).([]func(*api.Error))
	return outermostFirst
}
