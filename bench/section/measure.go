package section

import (
	"context"
	"time"

	"github.com/tabwire/tabwire/bench/arena"
)

// A plan ends a row at its number of calls or its time budget, whichever comes first, but not before its least.
type plan struct {
	warmups, least, most int
	budget               time.Duration
}

// A trial is one timed step. Preparing it and checking it are not timed.
type trial struct {
	step  arena.Step
	check func(arena.Reply) error
}

const failuresToGiveUp = 2

func (p plan) wantsMore(r *arena.Result, effort float64, started time.Time) bool {
	done := len(r.Samples)
	if len(r.Failures) >= failuresToGiveUp {
		return false
	}
	inBudget := time.Since(started).Seconds() < p.budget.Seconds()*effort
	return done+len(r.Failures) < p.least || inBudget && float64(done) < float64(p.most)*effort
}

// measure records the times of the trials that had their effect, and the last such reply, which it returns.
func measure(ctx context.Context, a *arena.Arena, row string, p plan, prepare func() (trial, error)) arena.Reply {
	result := a.Record(row)
	var last arena.Reply
	started := time.Now()
	for round := 0; ctx.Err() == nil && p.wantsMore(result, a.Effort, started); round++ {
		r, took, err := attempt(ctx, a, prepare)
		switch {
		case err != nil:
			result.Fail(err)
		case round < p.warmups:
			started = time.Now()
		default:
			result.Samples = append(result.Samples, milliseconds(took))
			last = r
		}
	}
	result.Calls, result.Tokens = last.Calls, countTokens(last.Text)
	return last
}

func attempt(ctx context.Context, a *arena.Arena, prepare func() (trial, error)) (arena.Reply, time.Duration, error) {
	t, err := prepare()
	if err != nil {
		return arena.Reply{}, 0, err
	}
	started := time.Now()
	r, err := a.DoAndLook(ctx, t.step)
	took := time.Since(started)
	if err == nil {
		err = t.check(r)
	}
	return r, took, err
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
