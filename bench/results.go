package main

import (
	"log"
	"math"
	"slices"
)

// A result is one contestant's figures for one row.
type result struct {
	contestant contestant
	section    string
	row        string
	// samples are milliseconds. A row that is not timed has an amount and a unit.
	samples  []float64
	amount   float64
	unit     string
	calls    int
	tokens   int
	note     string
	failures []string
}

type results []*result

func (a *arena) record(row string) *result {
	r := &result{contestant: a.contestant, section: a.section, row: row}
	a.results = append(a.results, r)
	return r
}

func (a *arena) recordAmount(row, unit string, amount float64, err error) *result {
	r := a.record(row)
	r.unit = unit
	if err != nil {
		r.fail(err)
	} else {
		r.amount = amount
	}
	return r
}

func (r *result) sample(milliseconds float64, err error) {
	if err != nil {
		r.fail(err)
	} else {
		r.samples = append(r.samples, milliseconds)
	}
}

func (r *result) fail(err error) {
	log.Printf("%s: %s failed: %v", r.contestant.name, r.row, err)
	r.failures = append(r.failures, err.Error())
}

func (r *result) measured() bool { return len(r.samples) > 0 || r.amount > 0 }

func (rs results) find(contestant, row string) *result {
	for _, r := range rs {
		if r.contestant.name == contestant && r.row == row {
			return r
		}
	}
	return nil
}

// bestPeer is the peer with the lowest figure. One that failed some calls still competes with those that worked.
func (rs results) bestPeer(d door, row string, m metric) *result {
	var best *result
	for _, r := range rs {
		competes := r.contestant.isPeer() && r.contestant.door == d && r.row == row && r.measured()
		if competes && (best == nil || m.of(r) < m.of(best)) {
			best = r
		}
	}
	return best
}

// A metric is one figure of a result. Lower is better in each.
type metric struct {
	unit string
	of   func(*result) float64
}

var (
	byTime      = metric{"ms", func(r *result) float64 { return median(r.samples) }}
	byTokens    = metric{"tokens", func(r *result) float64 { return float64(r.tokens) }}
	byCalls     = metric{"calls", func(r *result) float64 { return float64(r.calls) }}
	byMegabytes = metric{"MB", func(r *result) float64 { return r.amount }}
	byListSize  = metric{"tokens", func(r *result) float64 { return r.amount }}
)

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// p95 is by nearest rank, so with under 20 values it is the largest.
func p95(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return sorted[int(math.Ceil(0.95*float64(len(sorted))))-1]
}
