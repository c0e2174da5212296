package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/color"
	"image/png"
	"os"
)

// A control is something on the measured pages to act on.
type control struct{ role, name, selector string }

var (
	countButton    = control{"button", "Count a click", "#count"}
	recipientField = control{"textbox", "Recipient", "#recipient"}
)

// refIn picks a control's ref out of a snapshot.
func (a *arena) refIn(page reply, c control) (string, error) {
	if a.contestant.dialect.ref == nil {
		return c.selector, nil
	}
	known := seen{dialect: a.contestant.dialect}
	known.add(page.text, true)
	if ref := known.find(named(c.role, c.name), 0); ref != "" {
		return ref, nil
	}
	return "", fmt.Errorf("no ref for %s %q in: %s", c.role, c.name, excerpt(page.text))
}

func (a *arena) navigateTrial(ctx context.Context) (trial, error) {
	visit := a.next()
	url := a.smallPage(visit)
	return trial{step{verb: navigate, text: url, wantState: true}, func(r reply) error {
		return errors.Join(a.observer.expect(ctx, "location.href", url), r.mustShow(fmt.Sprintf("visit %d.", visit)))
	}}, nil
}

// snapshotTrial changes the page first, so that no tool can answer from a cache.
func (a *arena) snapshotTrial(ctx context.Context, v view, phrases ...string) (trial, error) {
	stamp := fmt.Sprintf("Stamp %d", a.next())
	err := a.observer.change(ctx, fmt.Sprintf("document.getElementById('tally').textContent = %q", stamp))
	return trial{step{verb: snapshot, view: v}, func(r reply) error {
		return errors.Join(r.mustShow(stamp, countButton.name), r.mustShow(phrases...))
	}}, err
}

func (a *arena) clickTrial(ctx context.Context, ref string, wantState bool) (trial, error) {
	const clicks = "document.body.dataset.clicks ?? 0"
	var before int
	err := a.observer.scan(ctx, clicks, &before)
	return trial{step{verb: click, ref: ref, wantState: wantState, view: viewChanges}, func(r reply) error {
		if err := a.observer.expect(ctx, clicks, fmt.Sprint(before+1)); err != nil || !wantState {
			return err
		}
		return r.mustShow(fmt.Sprintf("Clicked %d times", before+1))
	}}, err
}

// fillTrial overwrites the field with 20 characters.
func (a *arena) fillTrial(ctx context.Context, how verb, ref string) (trial, error) {
	text := fmt.Sprintf("Ada Lovelace %07d", a.next())
	return trial{step{verb: how, ref: ref, text: text, wantState: true, view: viewChanges}, func(r reply) error {
		return errors.Join(a.observer.expect(ctx, "document.getElementById('echo').textContent", "For "+text), r.mustShow(text))
	}}, nil
}

// evaluateTrial's result is not in its expression, which some tools echo.
func (a *arena) evaluateTrial(ctx context.Context) (trial, error) {
	n := a.next()
	want := fmt.Sprintf("m%d", 7*n)
	return trial{step{verb: evaluate, text: fmt.Sprintf("(document.benchMark = 'm' + 7 * %d)", n)}, func(r reply) error {
		return errors.Join(a.observer.expect(ctx, "document.benchMark", want), r.mustShow(want))
	}}, nil
}

// screenshotTrial paints a corner in a new colour, which an old frame would not have.
func (a *arena) screenshotTrial(ctx context.Context, want size) (trial, error) {
	n := a.next()
	paint := color.NRGBA{R: uint8(n * 37), G: uint8(n * 91), B: 128, A: 255}
	err := a.observer.change(ctx, fmt.Sprintf("document.getElementById('swatch').style.background = 'rgb(%d %d %d)'",
		paint.R, paint.G, paint.B))
	return trial{step{verb: screenshot}, func(r reply) error { return checkScreenshot(r, want, paint) }}, err
}

func checkScreenshot(r reply, want size, paint color.NRGBA) (err error) {
	if r.image == nil && r.imageFile != "" {
		if r.image, err = os.ReadFile(r.imageFile); err != nil {
			return err
		}
	}
	picture, err := png.Decode(bytes.NewReader(r.image))
	if err != nil {
		return fmt.Errorf("the reply holds no PNG: %w", err)
	}
	if got := (size{picture.Bounds().Dx(), picture.Bounds().Dy()}); got != want {
		return fmt.Errorf("the image is %v, and the viewport %v", got, want)
	}
	if got := color.NRGBAModel.Convert(picture.At(4, 4)); got != paint {
		return fmt.Errorf("an old frame: the corner is %v, not %v", got, paint)
	}
	return nil
}
