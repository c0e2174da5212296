package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"path"
	"strings"
	"time"
)

const (
	rowDefaultSnapshot  = "default snapshot"
	rowCompleteSnapshot = "complete snapshot"
	rowLargeClick       = "click"
	rowLargeMemory      = "RSS after genindex-all.html"
)

//go:embed pages/probes.js
var probesScript string

// largePlan has no warm-up, because one call can take a peer many seconds.
var largePlan = plan{least: 1, most: 15, budget: 1500 * time.Millisecond}

func pageRow(page, row string) string { return path.Base(page) + ": " + row }

func runLargePages(ctx context.Context, a *arena) error {
	var errs []error
	for _, page := range largePages {
		if _, err := a.do(ctx, step{verb: navigate, text: a.site + "/docs/" + page}); err != nil {
			return err
		}
		errs = append(errs, a.measureLargePage(ctx, page, largePlan))
	}
	a.recordRSS(rowLargeMemory)
	return errors.Join(errs...)
}

// measureLargePage times both snapshots and a click on the page that is open.
func (a *arena) measureLargePage(ctx context.Context, page string, p plan) error {
	probes, err := a.observer.evaluate(ctx, probesScript)
	if err != nil {
		return err
	}
	phrases := strings.Split(probes, "\n")
	if len(phrases) < 3 {
		return fmt.Errorf("%s has too little text to check a snapshot by", page)
	}

	latest := a.measure(ctx, pageRow(page, rowDefaultSnapshot), p, func() (trial, error) {
		return a.snapshotTrial(ctx, viewDefault)
	})
	if a.contestant.dialect.alwaysComplete && latest.mustShow(phrases...) == nil {
		same := *a.results.find(a.contestant.name, pageRow(page, rowDefaultSnapshot))
		same.row, same.note = pageRow(page, rowCompleteSnapshot), "the default snapshot's calls"
		a.results = append(a.results, &same)
	} else if complete := a.measure(ctx, pageRow(page, rowCompleteSnapshot), p, func() (trial, error) {
		return a.snapshotTrial(ctx, viewComplete, phrases...)
	}); complete.calls > 0 {
		latest = complete
	}

	button, err := a.refIn(latest, countButton)
	if err != nil {
		return err
	}
	// For the others, seeing the effects costs one more snapshot, which is timed above.
	withEffects := a.contestant.isTabwire()
	a.measure(ctx, pageRow(page, rowLargeClick), p, func() (trial, error) { return a.clickTrial(ctx, button, withEffects) })
	if !withEffects {
		a.results.find(a.contestant.name, pageRow(page, rowLargeClick)).note = "without its effects"
	}
	return nil
}
