package section

import (
	"context"
	"time"

	"github.com/tabwire/tabwire/bench/arena"
)

// The rows of the small and headed sections. The firefox section has the first three.
const (
	RowNavigate   = "Navigate, with the page"
	RowSnapshot   = "Snapshot"
	RowClick      = "Click, with its effects"
	RowFill       = "Fill 20 characters, with the effects"
	RowType       = "Type 20 keys, with the effects"
	RowEvaluate   = "Evaluate"
	RowScreenshot = "Screenshot, PNG"
)

var smallPlan = plan{warmups: 2, least: 5, most: 40, budget: 3 * time.Second}

func runSmallPage(ctx context.Context, a *arena.Arena) error {
	viewport, err := commonViewport(ctx, a)
	if err != nil {
		return err
	}
	measure(ctx, a, RowNavigate, smallPlan, func() (trial, error) { return navigateTrial(ctx, a) })
	page := measure(ctx, a, RowSnapshot, smallPlan, func() (trial, error) { return snapshotTrial(ctx, a, arena.ViewDefault) })
	measure(ctx, a, RowEvaluate, smallPlan, func() (trial, error) { return evaluateTrial(ctx, a) })
	measure(ctx, a, RowScreenshot, smallPlan, func() (trial, error) { return screenshotTrial(ctx, a, viewport) })
	a.Results.Find(a.Contestant.Name, RowScreenshot).Note = viewport.String()

	button, err := refIn(a, page, countButton)
	if err != nil {
		return err
	}
	measure(ctx, a, RowClick, smallPlan, func() (trial, error) { return clickTrial(ctx, a, button, true) })

	field, err := refIn(a, page, recipientField)
	if err != nil {
		return err
	}
	measure(ctx, a, RowFill, smallPlan, func() (trial, error) { return fillTrial(ctx, a, arena.Fill, field) })
	if a.Contestant.IsTabwire() {
		measure(ctx, a, RowType, smallPlan, func() (trial, error) { return fillTrial(ctx, a, arena.TypeKeys, field) })
	}
	return nil
}

// commonViewport fits a headless browser to the first one's viewport. Headed ones are compared only with each other.
func commonViewport(ctx context.Context, a *arena.Arena) (_ arena.Size, err error) {
	if a.Section == "headed" {
		return a.Observer.Viewport(ctx)
	}
	if a.Viewport == (arena.Size{}) {
		a.Viewport, err = a.Observer.Viewport(ctx)
		return a.Viewport, err
	}
	return a.Viewport, a.Observer.FitViewport(ctx, a.Viewport)
}

func runInFirefox(ctx context.Context, a *arena.Arena) error {
	measure(ctx, a, RowNavigate, smallPlan, func() (trial, error) { return navigateTrial(ctx, a) })
	// As in any tab that has been used, a page lies in the back-forward cache.
	for _, url := range []string{a.Site + "/todo/", a.SmallPage(a.Next())} {
		if _, err := a.Do(ctx, arena.Step{Verb: arena.Navigate, Text: url}); err != nil {
			return err
		}
	}
	page := measure(ctx, a, RowSnapshot, smallPlan, func() (trial, error) { return snapshotTrial(ctx, a, arena.ViewDefault) })
	button, err := refIn(a, page, countButton)
	if err == nil {
		measure(ctx, a, RowClick, smallPlan, func() (trial, error) { return clickTrial(ctx, a, button, true) })
	}
	return err
}
