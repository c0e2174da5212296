package rest

import (
	"net/http"
	"runtime"

	"github.com/tabwire/tabwire/internal/base/metrics"
	"github.com/tabwire/tabwire/internal/policy/access"
)

// serveMetrics answers in Prometheus's text format. As in pprof, ?gc=1 collects garbage first,
// which brings the live heap up to date.
func serveMetrics(w http.ResponseWriter, r *http.Request, _ access.Principal) {
	if r.URL.Query().Get("gc") == "1" {
		runtime.GC()
	}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	metrics.Write(w)
}
