package soak

import (
	"testing"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

// heapSlack covers the noise of the measure, and what the runtime keeps of its busiest moment.
// In the soak size, it is about 5 bytes for each call.
const heapSlack = 256 << 10

func TestUnderLoadEachCallGetsItsOwnReplyAndNothingLeaks(t *testing.T) {
	warmUp, calls := sized(400, 2000), sized(1600, 50_000)
	c := newCrowd(t)
	d := c.daemon
	alone := restingGoroutines(t, d)
	c.join(t, crowdSize)
	c.call(t, warmUp)
	goroutines, heap := restingGoroutines(t, d), restingHeap(t, d)

	began := time.Now()
	c.call(t, calls/2)
	took := time.Since(began)
	heapBetween := restingHeap(t, d)
	began = time.Now()
	c.call(t, calls/2)
	took += time.Since(began)
	t.Logf("%d clients made %d calls in %v: %.0f a second", crowdSize, calls, took.Round(time.Millisecond), float64(calls)/took.Seconds())

	t.Logf("goroutines: %d before, %d after", goroutines, wantGoroutines(t, d, goroutines))
	heapAfter := restingHeap(t, d)
	t.Logf("live heap: %d KiB before, %d KiB halfway, %d KiB after", heap>>10, heapBetween>>10, heapAfter>>10)
	// A leak grows in both halves. What is set up on first use does so in one.
	if min(heapBetween-heap, heapAfter-heapBetween) > heapSlack/2 {
		t.Errorf("the live heap grew by %d KiB", (heapAfter-heap)>>10)
	}
	c.leave()
	t.Logf("goroutines without clients: %d before, %d after", alone, wantGoroutines(t, d, alone))

	var ids []string
	for _, m := range c.members {
		ids = append(ids, m.ids...)
	}
	trail := readAuditTrail(t, d.Machine)
	trail.wantSuccesses(t, ids)
	// MCP's replies have no id, so its records are counted.
	expect.Equal(t, trail.count(func(r auditRecord) bool { return r.Command == api.Evaluate.Name && r.Outcome == "ok" }), warmUp+calls)
	expect.Equal(t, c.echoes(t), warmUp+calls)
}
