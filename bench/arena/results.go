package arena

import (
	"log"
	"slices"
)

// A Result is one contestant's figures for one row.
type Result struct {
	Contestant Contestant
	Section    string
	Row        string
	// Samples are milliseconds. A row that is not timed has an amount and a unit.
	Samples  []float64
	Amount   float64
	Unit     string
	Calls    int
	Tokens   int
	Note     string
	Failures []string
}

// Results are in the order that they were recorded.
type Results []*Result

// Record adds an empty result for the current contestant and section.
func (a *Arena) Record(row string) *Result {
	r := &Result{Contestant: a.Contestant, Section: a.Section, Row: row}
	a.Results = append(a.Results, r)
	return r
}

// RecordAmount adds a row that is not timed, or its failure if err is set.
func (a *Arena) RecordAmount(row, unit string, amount float64, err error) *Result {
	r := a.Record(row)
	r.Unit = unit
	if err != nil {
		r.Fail(err)
	} else {
		r.Amount = amount
	}
	return r
}

// Sample adds a time, or a failure if err is set.
func (r *Result) Sample(milliseconds float64, err error) {
	if err != nil {
		r.Fail(err)
	} else {
		r.Samples = append(r.Samples, milliseconds)
	}
}

// Fail logs the error and keeps it for the report.
func (r *Result) Fail(err error) {
	log.Printf("%s: %s failed: %v", r.Contestant.Name, r.Row, err)
	r.Failures = append(r.Failures, err.Error())
}

// Measured says that there is a figure, even if some calls failed.
func (r *Result) Measured() bool { return len(r.Samples) > 0 || r.Amount > 0 }

// Find is nil for a row that the contestant did not run.
func (rs Results) Find(contestant, row string) *Result {
	for _, r := range rs {
		if r.Contestant.Name == contestant && r.Row == row {
			return r
		}
	}
	return nil
}

// Median needs at least one value.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
