package report

import (
	"math"
	"slices"

	"github.com/tabwire/tabwire/bench/arena"
)

// bestPeer is the peer with the lowest figure. One that failed some calls still competes with those that worked.
func bestPeer(rs arena.Results, d arena.Door, row string, m metric) *arena.Result {
	var best *arena.Result
	for _, r := range rs {
		competes := r.Contestant.IsPeer() && r.Contestant.Door == d && r.Row == row && r.Measured()
		if competes && (best == nil || m.of(r) < m.of(best)) {
			best = r
		}
	}
	return best
}

// A metric is one figure of a result. Lower is better in each.
type metric struct {
	unit string
	of   func(*arena.Result) float64
}

var (
	byTime      = metric{"ms", func(r *arena.Result) float64 { return arena.Median(r.Samples) }}
	byTokens    = metric{"tokens", func(r *arena.Result) float64 { return float64(r.Tokens) }}
	byCalls     = metric{"calls", func(r *arena.Result) float64 { return float64(r.Calls) }}
	byMegabytes = metric{"MB", func(r *arena.Result) float64 { return r.Amount }}
	byListSize  = metric{"tokens", func(r *arena.Result) float64 { return r.Amount }}
)

// p95 is by nearest rank, so with under 20 values it is the largest.
func p95(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return sorted[int(math.Ceil(0.95*float64(len(sorted))))-1]
}
