package gate

import (
	"context"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/policy/access"
)

func heedsPause(call *Call, c api.Command) bool {
	isThePersons := c.Scope == api.ScopeAdmin || call.Principal.Name == access.PersonName || c.Is(api.ForPanel) && !c.Is(api.StartsRun)
	return !isThePersons && !c.Is(api.WhilePaused)
}

// untilPause ends the run when the person pauses.
func untilPause(unpaused context.Context, run Run) Run {
	return func(ctx context.Context) (any, error) {
		ctx, stop := context.WithCancelCause(ctx)
		defer stop(nil)
		defer context.AfterFunc(unpaused, func() { stop(context.Cause(unpaused)) })()
		result, err := run(ctx)
		if err == nil || unpaused.Err() == nil {
			return result, err
		}
		// How far it had come still holds.
		failure, why := *api.AsError(err), api.AsError(context.Cause(unpaused))
		failure.Code, failure.Message, failure.Hint, failure.Approval = why.Code, why.Message, why.Hint, nil
		return result, &failure
	}
}
