package main

import (
	"context"
	"fmt"
	"time"
)

const (
	soakCalls    = 20_000
	soakReadings = 40
	soakLimit    = 240 * time.Second
	rowSoakEarly = "RSS over calls 5,000 to 10,000"
	rowSoakLate  = "RSS over calls 15,000 to 20,000"
)

// runSoak compares medians of the second and last quarters: the first is warm-up, and one reading swings with the collector.
func runSoak(ctx context.Context, a *arena) error {
	readings, err := a.soak(ctx)
	if err != nil {
		a.recordAmount(rowSoakLate, "MB", 0, err)
		return nil
	}
	const quarter = soakReadings / 4
	a.recordAmount(rowSoakEarly, "MB", median(readings[quarter:2*quarter]), nil)
	a.recordAmount(rowSoakLate, "MB", median(readings[3*quarter:]), nil)
	return nil
}

// soak is mostly evaluate, the cheapest call, with a snapshot and a click in every 50 and a navigation in every 1,000.
func (a *arena) soak(ctx context.Context) (readings []float64, err error) {
	deadline := time.Now().Add(time.Duration(float64(soakLimit) * max(1, a.effort)))
	var button string
	for call := range soakCalls {
		if time.Now().After(deadline) {
			return nil, fmt.Errorf("out of time after %d calls; -effort allows more", call)
		}
		r, _, err := a.attempt(ctx, func() (trial, error) { return a.soakTrial(ctx, call, button) })
		if err == nil && call%50 == 1 {
			button, err = a.refIn(r, countButton)
		}
		if err != nil {
			return nil, fmt.Errorf("call %d: %w", call, err)
		}
		if (call+1)%(soakCalls/soakReadings) == 0 {
			rss, err := megabytes(a.toolPID, "status", "VmRSS")
			if err != nil {
				return nil, err
			}
			readings = append(readings, rss)
		}
	}
	return readings, nil
}

func (a *arena) soakTrial(ctx context.Context, call int, button string) (trial, error) {
	switch {
	case call%1000 == 0:
		return a.navigateTrial(ctx)
	case call%50 == 1:
		return a.snapshotTrial(ctx, viewDefault)
	case call%50 == 2:
		return a.clickTrial(ctx, button, true)
	}
	// These calls are not timed, so their reply is check enough, and the soak is that much shorter.
	return trial{step{verb: evaluate, text: fmt.Sprintf("'m' + 7 * %d", call)}, func(r reply) error {
		return r.mustShow(fmt.Sprintf("m%d", 7*call))
	}}, nil
}
