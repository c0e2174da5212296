package agent

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/agent/llm"
	"github.com/tabwire/tabwire/internal/base/store"
)

const (
	defaultSteps  = 50
	defaultTokens = 2_000_000
	defaultTime   = 15 * time.Minute
)

func overBudget(what, param string) error {
	return api.Errorf(api.CodeBudgetExceeded, "The run has used up its %s, and the task is not finished.", what).WithHint("Continue it, or raise %s.", param)
}

// clock ends a run whose time is up. It stands still while the person is waited for.
type clock struct {
	mu    sync.Mutex
	timer *time.Timer
	due   time.Time
}

func (r *run) startClock() (stop func() bool) {
	limit := cmp.Or(time.Duration(r.task.Timeout)*time.Millisecond, defaultTime)
	r.clock.mu.Lock()
	defer r.clock.mu.Unlock()
	r.clock.due = time.Now().Add(limit)
	r.clock.timer = time.AfterFunc(limit, func() { r.cancel(overBudget(limit.String(), "timeout")) })
	return r.clock.timer.Stop
}

// pauseClocks also stops those of the runs that wait for this one.
func (r *run) pauseClocks() (resume func()) {
	if r == nil {
		return func() {}
	}
	resumeAbove := r.parent.pauseClocks()
	r.clock.mu.Lock()
	defer r.clock.mu.Unlock()
	left, wasGoing := time.Until(r.clock.due), r.clock.timer.Stop()
	return func() {
		resumeAbove()
		r.clock.mu.Lock()
		defer r.clock.mu.Unlock()
		r.clock.due = time.Now().Add(left)
		if wasGoing {
			r.clock.timer.Reset(left)
		}
	}
}

func total(u api.Usage) int { return u.InputTokens + u.OutputTokens }

func add(to *api.Usage, more llm.Usage) {
	to.InputTokens += more.Input
	to.OutputTokens += more.Output
}

// checkUsage must be called under the service's lock.
func (a *registered) checkUsage() error {
	if a != nil && a.TokenLimit > 0 && total(a.Usage) >= a.TokenLimit {
		return api.Errorf(api.CodeBudgetExceeded, "The agent %q has used %d tokens, and its limit is %d.", a.ID, total(a.Usage), a.TokenLimit).
			WithHint("Whoever registered it can do so again with a higher tokenLimit.")
	}
	return nil
}

// checkBudgets comes before each step, so a budget of tokens is passed by at most one.
func (r *run) checkBudgets() error {
	if steps := cmp.Or(r.task.MaxSteps, defaultSteps); r.snapshot().Steps >= steps {
		return overBudget(fmt.Sprint(steps, " steps"), "maxSteps")
	}
	r.service.mu.Lock()
	defer r.service.mu.Unlock()
	for payer := r; payer != nil; payer = payer.parent {
		if tokens := cmp.Or(payer.task.MaxTokens, defaultTokens); total(payer.snapshot().Usage) >= tokens {
			return overBudget(fmt.Sprint(tokens, " tokens"), "maxTokens")
		}
		if err := payer.agent.checkUsage(); err != nil {
			return err
		}
	}
	return nil
}

// charge counts a step against the run and its agent, and against those that have delegated it.
func (r *run) charge(ctx context.Context, used llm.Usage) error {
	r.update(func(summary *api.Run) { summary.Steps++ })
	r.service.mu.Lock()
	defer r.service.mu.Unlock()
	for payer := r; payer != nil; payer = payer.parent {
		payer.update(func(summary *api.Run) { add(&summary.Usage, used) })
		a := payer.agent
		if a == nil {
			continue
		}
		add(&a.Usage, used)
		a.LastActiveAt = time.Now().UTC().Truncate(time.Millisecond)
		if a.Persist {
			if err := r.service.Store.Define(context.WithoutCancel(ctx), store.KindAgent, a.ID, a); err != nil {
				return err
			}
		}
	}
	return nil
}
