package main

import (
	"context"
	"time"
)

const (
	rowNavigate   = "Navigate, with the page"
	rowSnapshot   = "Snapshot"
	rowClick      = "Click, with its effects"
	rowFill       = "Fill 20 characters, with the effects"
	rowType       = "Type 20 keys, with the effects"
	rowEvaluate   = "Evaluate"
	rowScreenshot = "Screenshot, PNG"
)

var smallPlan = plan{warmups: 1, least: 3, most: 100, budget: 800 * time.Millisecond}

func runSmallPage(ctx context.Context, a *arena) error {
	viewport, err := a.commonViewport(ctx)
	if err != nil {
		return err
	}
	a.measure(ctx, rowNavigate, smallPlan, func() (trial, error) { return a.navigateTrial(ctx) })
	page := a.measure(ctx, rowSnapshot, smallPlan, func() (trial, error) { return a.snapshotTrial(ctx, viewDefault) })
	a.measure(ctx, rowEvaluate, smallPlan, func() (trial, error) { return a.evaluateTrial(ctx) })
	a.measure(ctx, rowScreenshot, smallPlan, func() (trial, error) { return a.screenshotTrial(ctx, viewport) })
	a.results.find(a.contestant.name, rowScreenshot).note = viewport.String()

	button, err := a.refIn(page, countButton)
	if err != nil {
		return err
	}
	a.measure(ctx, rowClick, smallPlan, func() (trial, error) { return a.clickTrial(ctx, button, true) })

	field, err := a.refIn(page, recipientField)
	if err != nil {
		return err
	}
	a.measure(ctx, rowFill, smallPlan, func() (trial, error) { return a.fillTrial(ctx, fill, field) })
	if a.contestant.isTabwire() {
		a.measure(ctx, rowType, smallPlan, func() (trial, error) { return a.fillTrial(ctx, typeKeys, field) })
	}
	return nil
}

// commonViewport fits a headless browser to the first one's viewport. Headed ones are compared only with each other.
func (a *arena) commonViewport(ctx context.Context) (_ size, err error) {
	if a.section == "headed" {
		return a.observer.viewport(ctx)
	}
	if a.viewport == (size{}) {
		a.viewport, err = a.observer.viewport(ctx)
		return a.viewport, err
	}
	return a.viewport, a.observer.fitViewport(ctx, a.viewport)
}

func runInFirefox(ctx context.Context, a *arena) error {
	a.measure(ctx, rowNavigate, smallPlan, func() (trial, error) { return a.navigateTrial(ctx) })
	page := a.measure(ctx, rowSnapshot, smallPlan, func() (trial, error) { return a.snapshotTrial(ctx, viewDefault) })
	button, err := a.refIn(page, countButton)
	if err == nil {
		a.measure(ctx, rowClick, smallPlan, func() (trial, error) { return a.clickTrial(ctx, button, true) })
	}
	return err
}
