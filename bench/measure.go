package main

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// A plan ends a row at its number of calls or its time budget, whichever comes first, but not before its least.
type plan struct {
	warmups, least, most int
	budget               time.Duration
}

// A trial is one timed step. Preparing it and checking it are not timed.
type trial struct {
	step  step
	check func(reply) error
}

const failuresToGiveUp = 2

func (p plan) wantsMore(r *result, effort float64, started time.Time) bool {
	done := len(r.samples)
	if len(r.failures) >= failuresToGiveUp {
		return false
	}
	inBudget := time.Since(started).Seconds() < p.budget.Seconds()*effort
	return done+len(r.failures) < p.least || inBudget && float64(done) < float64(p.most)*effort
}

// measure records the times of the trials that had their effect, and the last such reply, which it returns.
func (a *arena) measure(ctx context.Context, row string, p plan, prepare func() (trial, error)) reply {
	result := a.record(row)
	var last reply
	started := time.Now()
	for round := 0; ctx.Err() == nil && p.wantsMore(result, a.effort, started); round++ {
		r, took, err := a.attempt(ctx, prepare)
		switch {
		case err != nil:
			result.fail(err)
		case round < p.warmups:
			started = time.Now()
		default:
			result.samples = append(result.samples, milliseconds(took))
			last = r
		}
	}
	result.calls, result.tokens = last.calls, countTokens(last.text)
	return last
}

func (a *arena) attempt(ctx context.Context, prepare func() (trial, error)) (reply, time.Duration, error) {
	t, err := prepare()
	if err != nil {
		return reply{}, 0, err
	}
	started := time.Now()
	r, err := a.doAndLook(ctx, t.step)
	took := time.Since(started)
	if err == nil {
		err = t.check(r)
	}
	return r, took, err
}

func (r reply) mustShow(texts ...string) error {
	for _, text := range texts {
		if !strings.Contains(r.text, text) {
			return fmt.Errorf("the reply lacks %q: %s", text, excerpt(r.text))
		}
	}
	return nil
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// poll retries until try succeeds or the limit passes, and then returns the last error.
func poll(ctx context.Context, limit time.Duration, try func() error) error {
	deadline := time.Now().Add(limit)
	for {
		err := try()
		if err == nil || ctx.Err() != nil || time.Now().After(deadline) {
			return err
		}
		time.Sleep(10 * time.Millisecond)
	}
}
