package commands

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/gate"
)

// batch sends each step through the gate as its caller, so a step has no right that a call lacks.
func (t *Tools) batch(ctx context.Context, call *gate.Call, p api.BatchParams) (api.BatchResult, error) {
	var steps []api.StepResult
	for i, step := range p.Steps {
		response := t.gate.Dispatch(ctx, call.Step(step.Command, step.Params))
		name := words.Clip(step.Command, 40)
		steps = append(steps, api.StepResult{Command: name, OK: response.OK, Result: response.Result})
		if failure := response.Error; failure != nil {
			failure.Message = fmt.Sprintf("Step %d of %d (%s) failed: %s", i+1, len(p.Steps), name, failure.Message)
			if failure.Code == api.CodeConfirmationPending && i > 0 {
				failure.Hint += " The steps before it are done, so leave them out."
			}
			failure.Result = cmp.Or(failure.Result, &api.Partial{})
			failure.Result.Steps = steps
			return api.BatchResult{}, failure
		}
	}
	return api.BatchResult{Steps: steps}, nil
}
