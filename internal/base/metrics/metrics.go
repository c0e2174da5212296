// Package metrics counts what the daemon does, for Prometheus. No label holds a site, a key or anything else from a caller.
package metrics

import (
	"io"
	"runtime"
	runtimemetrics "runtime/metrics"
	"slices"
	"time"

	"github.com/VictoriaMetrics/metrics"

	"github.com/tabwire/tabwire/api"
)

// The counts and levels that need no label.
var (
	Links          = metrics.NewGauge("tabwire_browser_links", nil)
	LinksLost      = metrics.NewCounter("tabwire_browser_links_lost_total")
	NATSConnected  = metrics.NewGauge("tabwire_nats_connected", nil)
	NATSLost       = metrics.NewCounter("tabwire_nats_connections_lost_total")
	FleetCallsSent = metrics.NewCounter(`tabwire_fleet_calls_total{direction="sent"}`)
	FleetCallsRun  = metrics.NewCounter(`tabwire_fleet_calls_total{direction="received"}`)
)

var (
	seconds  = []float64{0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30}
	refusals = []api.Code{api.CodeUnauthorized, api.CodeForbidden, api.CodeDenied, api.CodeRateLimited, api.CodeConfirmationPending, api.CodeTooLarge}
)

// Call counts one that has ended. All commands that are not built in count as "other".
func Call(command string, failure *api.Error, began time.Time) {
	known, isBuiltIn := api.Lookup(command)
	label, outcome := `command="other"`, "ok"
	if isBuiltIn {
		label = `command="` + known.Name + `"`
	}
	if failure != nil {
		// Another node, or a plugin, can give any code.
		outcome = string(failure.Code)
		if failure.Code.HTTPStatus() == 500 && failure.Code != api.CodeBadConfig {
			outcome = string(api.CodeInternal)
		}
	}
	metrics.GetOrCreateCounter("tabwire_calls_total{" + label + `,outcome="` + outcome + `"}`).Inc()
	metrics.GetOrCreatePrometheusHistogramExt("tabwire_call_duration_seconds{"+label+"}", seconds).UpdateDuration(began)
	Refusal(failure)
}

// Refusal counts a failure if it is one.
func Refusal(failure *api.Error) {
	if failure != nil && slices.Contains(refusals, failure.Code) {
		metrics.GetOrCreateCounter(`tabwire_refusals_total{code="` + string(failure.Code) + `"}`).Inc()
	}
}

// Write gives Prometheus's text format.
func Write(to io.Writer) {
	metrics.ExposeMetadata(true)
	metrics.WritePrometheus(to, false)
	heap := []runtimemetrics.Sample{{Name: "/gc/heap/live:bytes"}}
	runtimemetrics.Read(heap)
	metrics.WriteGaugeUint64(to, "go_gc_heap_live_bytes", heap[0].Value.Uint64())
	metrics.WriteGaugeFloat64(to, "go_goroutines", float64(runtime.NumGoroutine()))
}
