package section

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/color"
	"image/png"
	"os"

	"github.com/tabwire/tabwire/bench/arena"
	"github.com/tabwire/tabwire/bench/driver"
)

// A control is something on the measured pages to act on.
type control struct{ role, name, selector string }

var (
	countButton    = control{"button", "Count a click", "#count"}
	recipientField = control{"textbox", "Recipient", "#recipient"}
)

// refIn picks a control's ref out of a snapshot.
func refIn(a *arena.Arena, page arena.Reply, c control) (string, error) {
	if a.Contestant.Dialect.Ref == nil {
		return c.selector, nil
	}
	known := driver.Seen{Dialect: a.Contestant.Dialect}
	known.Add(page.Text, true)
	if ref := known.Find(driver.Named(c.role, c.name), 0); ref != "" {
		return ref, nil
	}
	return "", fmt.Errorf("no ref for %s %q in: %s", c.role, c.name, arena.Excerpt(page.Text))
}

func navigateTrial(ctx context.Context, a *arena.Arena) (trial, error) {
	visit := a.Next()
	url := a.SmallPage(visit)
	return trial{arena.Step{Verb: arena.Navigate, Text: url, WantState: true}, func(r arena.Reply) error {
		return errors.Join(a.Observer.Expect(ctx, "location.href", url), r.MustShow(fmt.Sprintf("visit %d.", visit)))
	}}, nil
}

// snapshotTrial changes the page first, so that no tool can answer from a cache.
func snapshotTrial(ctx context.Context, a *arena.Arena, v arena.View, phrases ...string) (trial, error) {
	stamp := fmt.Sprintf("Stamp %d", a.Next())
	err := a.Observer.Change(ctx, fmt.Sprintf("document.getElementById('tally').textContent = %q", stamp))
	return trial{arena.Step{Verb: arena.Snapshot, View: v}, func(r arena.Reply) error {
		return errors.Join(r.MustShow(stamp, countButton.name), r.MustShow(phrases...))
	}}, err
}

func clickTrial(ctx context.Context, a *arena.Arena, ref string, wantState bool) (trial, error) {
	const clicks = "document.body.dataset.clicks ?? 0"
	var before int
	err := a.Observer.Scan(ctx, clicks, &before)
	return trial{arena.Step{Verb: arena.Click, Ref: ref, WantState: wantState, View: arena.ViewChanges}, func(r arena.Reply) error {
		if err := a.Observer.Expect(ctx, clicks, fmt.Sprint(before+1)); err != nil || !wantState {
			return err
		}
		return r.MustShow(fmt.Sprintf("Clicked %d times", before+1))
	}}, err
}

// fillTrial overwrites the field with 20 characters.
func fillTrial(ctx context.Context, a *arena.Arena, how arena.Verb, ref string) (trial, error) {
	text := fmt.Sprintf("Ada Lovelace %07d", a.Next())
	return trial{arena.Step{Verb: how, Ref: ref, Text: text, WantState: true, View: arena.ViewChanges}, func(r arena.Reply) error {
		return errors.Join(a.Observer.Expect(ctx, "document.getElementById('echo').textContent", "For "+text), r.MustShow(text))
	}}, nil
}

// evaluateTrial's result is not in its expression, which some tools echo.
func evaluateTrial(ctx context.Context, a *arena.Arena) (trial, error) {
	n := a.Next()
	want := fmt.Sprintf("m%d", 7*n)
	return trial{arena.Step{Verb: arena.Evaluate, Text: fmt.Sprintf("(document.benchMark = 'm' + 7 * %d)", n)}, func(r arena.Reply) error {
		return errors.Join(a.Observer.Expect(ctx, "document.benchMark", want), r.MustShow(want))
	}}, nil
}

// screenshotTrial paints a corner in a new colour, which an old frame would not have.
func screenshotTrial(ctx context.Context, a *arena.Arena, want arena.Size) (trial, error) {
	n := a.Next()
	paint := color.NRGBA{R: uint8(n * 37), G: uint8(n * 91), B: 128, A: 255}
	err := a.Observer.Change(ctx, fmt.Sprintf("document.getElementById('swatch').style.background = 'rgb(%d %d %d)'",
		paint.R, paint.G, paint.B))
	return trial{arena.Step{Verb: arena.Screenshot}, func(r arena.Reply) error { return checkScreenshot(r, want, paint) }}, err
}

func checkScreenshot(r arena.Reply, want arena.Size, paint color.NRGBA) (err error) {
	if r.Image == nil && r.ImageFile != "" {
		if r.Image, err = os.ReadFile(r.ImageFile); err != nil {
			return err
		}
	}
	picture, err := png.Decode(bytes.NewReader(r.Image))
	if err != nil {
		return fmt.Errorf("the reply holds no PNG: %w", err)
	}
	if got := (arena.Size{Width: picture.Bounds().Dx(), Height: picture.Bounds().Dy()}); got != want {
		return fmt.Errorf("the image is %v, and the viewport %v", got, want)
	}
	if got := color.NRGBAModel.Convert(picture.At(4, 4)); got != paint {
		return fmt.Errorf("an old frame: the corner is %v, not %v", got, paint)
	}
	return nil
}
