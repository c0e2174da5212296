package soak

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const (
	unreachable = "unreachable"
	hung        = "hung"
)

// faultFailures are the ways in which a broken part may fail a call. A browser that was killed
// can give an old tab's id to another session's new tab, which then is busy.
var faultFailures = []string{unreachable, string(api.CodeBrowserLost), string(api.CodeNoBrowser), string(api.CodeNoTab), string(api.CodeTabBusy)}

func failureKind(err error) string {
	if failure, isReply := errors.AsType[*api.Error](err); isReply {
		return string(failure.Code)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return hung
	}
	return unreachable
}

// crew keeps workers busy, and notes how their calls end.
type crew struct {
	t *testing.T
	// stop lets the calls in flight end.
	stop func()

	mu           sync.Mutex
	acknowledged []string
	failures     map[string]int
	// lastSuccess is when each worker began its last change that succeeded.
	lastSuccess []time.Time
}

func startCrew(t *testing.T, workers []worker) *crew {
	c := &crew{t: t, failures: map[string]int{}, lastSuccess: make([]time.Time, len(workers))}
	working, stop := context.WithCancel(t.Context())
	var group sync.WaitGroup
	for i, w := range workers {
		group.Go(func() {
			for ; working.Err() == nil; time.Sleep(20 * time.Millisecond) {
				c.attempt(i, w)
			}
		})
	}
	c.stop = func() {
		stop()
		group.Wait()
	}
	t.Cleanup(c.stop)
	return c
}

func (c *crew) attempt(i int, w worker) {
	ctx, cancel := context.WithTimeout(c.t.Context(), expect.Patience)
	defer cancel()
	began := time.Now()
	ids, err := w.change(ctx)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.acknowledged = append(c.acknowledged, ids...)
	if err == nil {
		c.lastSuccess[i] = began
		return
	}
	kind := failureKind(err)
	if c.failures[kind]++; !slices.Contains(faultFailures, kind) && c.failures[kind] <= 3 {
		c.t.Errorf("after %v, worker %d got a failure that no fault explains: %v", time.Since(began).Round(time.Millisecond), i, err)
	}
}

// awaitSuccess returns how long it takes from now until every worker has made a new change.
func (c *crew) awaitSuccess(after string) time.Duration {
	c.t.Helper()
	since := time.Now()
	expect.Eventually(c.t, "every worker succeeds after "+after, func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		return !slices.ContainsFunc(c.lastSuccess, since.After)
	})
	return time.Since(since).Round(time.Millisecond)
}
