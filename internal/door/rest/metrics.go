package rest

import (
	"fmt"
	"net/http"
	"runtime"
	"runtime/metrics"

	"github.com/tabwire/tabwire/internal/access"
)

// gauges have the names that Prometheus's own Go client gives them.
var gauges = []struct{ name, source, help string }{
	{"go_goroutines", "/sched/goroutines:goroutines", "Goroutines that currently exist."},
	{"go_gc_heap_live_bytes", "/gc/heap/live:bytes", "Heap that the last garbage collection found in use."},
}

// serveMetrics answers in Prometheus's text format. As in pprof, ?gc=1 collects garbage first,
// which brings the live heap up to date.
func serveMetrics(w http.ResponseWriter, r *http.Request, _ access.Principal) {
	if r.URL.Query().Get("gc") == "1" {
		runtime.GC()
	}
	samples := make([]metrics.Sample, len(gauges))
	for i, gauge := range gauges {
		samples[i].Name = gauge.source
	}
	metrics.Read(samples)
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	for i, gauge := range gauges {
		fmt.Fprintf(w, "# HELP %[1]s %[2]s\n# TYPE %[1]s gauge\n%[1]s %[3]d\n", gauge.name, gauge.help, samples[i].Value.Uint64())
	}
}
