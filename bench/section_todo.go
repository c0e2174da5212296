package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
)

const (
	rowTodo = "TodoMVC task"
	// snapshotsPerRef lets a tool that does not wait look again when its snapshot came too early.
	snapshotsPerRef = 3
)

var todoPlan = plan{least: 1, most: 5, budget: 3 * time.Second}

// runTodo reports the median time, and the calls and tokens of the leanest run.
func runTodo(ctx context.Context, a *arena) error {
	result := a.record(rowTodo)
	for started := time.Now(); ctx.Err() == nil && todoPlan.wantsMore(result, a.effort, started); {
		agent := todoAgent{arena: a, seen: seen{dialect: a.contestant.dialect}}
		if err := agent.run(ctx); err != nil {
			result.fail(err)
			continue
		}
		result.samples = append(result.samples, milliseconds(agent.took))
		if tokens := countTokens(agent.total.text); result.tokens == 0 || tokens < result.tokens {
			result.calls, result.tokens = agent.total.calls, tokens
		}
	}
	return nil
}

// A todoAgent plays the same policy with every tool: it takes refs from the replies so far,
// and asks for a snapshot only when they lack the one it needs. The checks between calls are not timed.
type todoAgent struct {
	arena *arena
	seen  seen
	// lastAction is the index in seen of the latest action's reply.
	lastAction int
	latest     reply
	total      reply
	took       time.Duration
}

func (t *todoAgent) run(ctx context.Context) error {
	a := t.arena
	if _, err := a.do(ctx, step{verb: navigate, text: a.smallPage(a.next())}); err != nil {
		return err
	}
	if err := a.observer.change(ctx, "localStorage.clear()"); err != nil {
		return err
	}
	if err := t.call(ctx, step{verb: navigate, text: a.site + "/todo/"}); err != nil {
		return err
	}
	// The app renders after the load event. Every tool pays for that in time, so none pays in repeated snapshots.
	started := time.Now()
	if err := a.observer.expect(ctx, "document.getElementById('new-todo') !== null", "true"); err != nil {
		return err
	}
	t.took += time.Since(started)
	for i, move := range todoMoves() {
		if err := t.play(ctx, move); err != nil {
			return fmt.Errorf("move %d: %w", i+1, err)
		}
	}
	return t.confirm(ctx)
}

func (t *todoAgent) play(ctx context.Context, move todoMove) error {
	act := func() error {
		ref, err := t.refFor(ctx, move.target)
		if err != nil {
			return err
		}
		t.lastAction = len(t.seen.replies)
		return t.call(ctx, step{verb: move.verb, ref: ref, text: move.text, wantState: move.reveals, unbatched: true})
	}
	if err := act(); err != nil {
		// An agent that is refused, say for a stale ref, looks again and retries. That is counted.
		if retryErr := cmp.Or(t.call(ctx, step{verb: snapshot, view: move.target.view}), act()); retryErr != nil {
			return err
		}
	}
	return t.arena.observer.expect(ctx, cmp.Or(move.check, todoStateScript), move.leaves)
}

func (t *todoAgent) refFor(ctx context.Context, target todoTarget) (string, error) {
	if byText := t.seen.dialect.byText; byText != nil && target.label != "" {
		return byText(target.label), nil
	}
	for snapshots := 0; ; snapshots++ {
		if ref := cmp.Or(t.seen.find(target.find, 0), t.seen.find(target.findNew, t.lastAction)); ref != "" {
			return ref, nil
		}
		if snapshots == snapshotsPerRef {
			return "", fmt.Errorf("no ref for the target in: %s", excerpt(t.latest.text))
		}
		if err := t.call(ctx, step{verb: snapshot, view: target.view}); err != nil {
			return "", err
		}
	}
}

// confirm has the agent see the end state: in the last action's reply, or else in one more snapshot.
func (t *todoAgent) confirm(ctx context.Context) error {
	if t.latest.hasState && t.showsEnd(t.seen.dialect.diffs) {
		return nil
	}
	if err := t.call(ctx, step{verb: snapshot, view: viewComplete}); err != nil {
		return err
	}
	if !t.showsEnd(false) {
		return errors.New("the last snapshot does not show the end state: " + excerpt(t.latest.text))
	}
	return nil
}

// showsEnd wants the cleared item named in a diff, and absent from a whole page.
func (t *todoAgent) showsEnd(isDiff bool) bool {
	if isDiff {
		return strings.Contains(t.latest.text, ticked)
	}
	return strings.Contains(t.latest.text, newName) && !strings.Contains(t.latest.text, ticked)
}

func (t *todoAgent) call(ctx context.Context, s step) error {
	started := time.Now()
	r, err := t.arena.do(ctx, s)
	t.took += time.Since(started)
	t.latest, t.total = r, t.total.then(r)
	if err != nil {
		return err
	}
	if s.verb == snapshot || r.hasState {
		t.seen.add(r.text, s.verb == snapshot || !t.seen.dialect.diffs)
	}
	return nil
}
