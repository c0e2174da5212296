package soak

import (
	"math"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func metric(t *testing.T, d *harness.Daemon, name string) int {
	t.Helper()
	_, text := d.Get(t, "/metrics", d.Key)
	expect.Contains(t, text, "\n"+name+" ")
	_, rest, _ := strings.Cut(text, "\n"+name+" ")
	value, err := strconv.Atoi(strings.Fields(rest)[0])
	expect.OK(t, err)
	return value
}

// restingGoroutines is the count once it has stopped falling.
func restingGoroutines(t *testing.T, d *harness.Daemon) int {
	t.Helper()
	fewest := math.MaxInt
	for steady := 0; steady < 10; steady++ {
		if count := metric(t, d, "go_goroutines"); count < fewest {
			fewest, steady = count, 0
		}
		time.Sleep(10 * time.Millisecond)
	}
	return fewest
}

// wantGoroutines waits until there are at most so many, and returns the count.
func wantGoroutines(t *testing.T, d *harness.Daemon, most int) (count int) {
	t.Helper()
	for deadline := time.Now().Add(expect.Patience); ; time.Sleep(20 * time.Millisecond) {
		if count = metric(t, d, "go_goroutines"); count <= most {
			return count
		}
		if time.Now().After(deadline) {
			t.Fatalf("the daemon's goroutines grew from %d to %d", most, count)
		}
	}
}

// restingHeap is the live heap after a few collections, since pools take two to empty.
func restingHeap(t *testing.T, d *harness.Daemon) int {
	t.Helper()
	for range 4 {
		d.Get(t, "/metrics?gc=1", d.Key)
	}
	return metric(t, d, "go_gc_heap_live_bytes")
}

func TestMetricsNeedAKey(t *testing.T) {
	t.Parallel()
	d := harness.SharedDaemon(t)
	status, text := d.Get(t, "/metrics", "")
	expect.Equal(t, status, http.StatusUnauthorized)
	expect.Lacks(t, text, "go_goroutines")
	status, text = d.Get(t, "/metrics", d.Key)
	expect.Equal(t, status, http.StatusOK)
	expect.Contains(t, text, "# TYPE go_goroutines gauge\n", "# TYPE go_gc_heap_live_bytes gauge\n")
	expect.Equal(t, metric(t, d, "go_goroutines") > 0, true)
}
