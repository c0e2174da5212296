package e2e

import (
	"math"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

func (d *daemon) metric(t *testing.T, name string) int {
	t.Helper()
	_, text := d.get(t, "/metrics", d.Key)
	expect.Contains(t, text, "\n"+name+" ")
	_, rest, _ := strings.Cut(text, "\n"+name+" ")
	value, err := strconv.Atoi(strings.Fields(rest)[0])
	expect.OK(t, err)
	return value
}

// restingGoroutines is the count once it has stopped falling.
func (d *daemon) restingGoroutines(t *testing.T) int {
	t.Helper()
	fewest := math.MaxInt
	for steady := 0; steady < 10; steady++ {
		if count := d.metric(t, "go_goroutines"); count < fewest {
			fewest, steady = count, 0
		}
		time.Sleep(10 * time.Millisecond)
	}
	return fewest
}

// wantGoroutines waits until there are at most so many, and returns the count.
func (d *daemon) wantGoroutines(t *testing.T, most int) (count int) {
	t.Helper()
	for deadline := time.Now().Add(expect.Patience); ; time.Sleep(20 * time.Millisecond) {
		if count = d.metric(t, "go_goroutines"); count <= most {
			return count
		}
		if time.Now().After(deadline) {
			t.Fatalf("the daemon's goroutines grew from %d to %d", most, count)
		}
	}
}

// restingHeap is the live heap after a few collections, since pools take two to empty.
func (d *daemon) restingHeap(t *testing.T) int {
	t.Helper()
	for range 4 {
		d.get(t, "/metrics?gc=1", d.Key)
	}
	return d.metric(t, "go_gc_heap_live_bytes")
}

func TestMetricsNeedAKey(t *testing.T) {
	t.Parallel()
	d := shared(t)
	status, text := d.get(t, "/metrics", "")
	expect.Equal(t, status, http.StatusUnauthorized)
	expect.Lacks(t, text, "go_goroutines")
	status, text = d.get(t, "/metrics", d.Key)
	expect.Equal(t, status, http.StatusOK)
	expect.Contains(t, text, "# TYPE go_goroutines gauge\n", "# TYPE go_gc_heap_live_bytes gauge\n")
	expect.Equal(t, d.metric(t, "go_goroutines") > 0, true)
}
