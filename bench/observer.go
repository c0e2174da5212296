package main

import (
	"context"
	"fmt"
	"time"
)

// The observer checks effects over a connection of its own, so that no tool is taken at its word.
// It enables no CDP domain, and so adds no events for the browser to send.
type observer struct {
	evaluate func(ctx context.Context, expression string) (string, error)
	// cdp is nil in Firefox. That allows one WebDriver session, which is Tabwire's, so it is asked through evaluate.
	cdp *cdpConn
}

type size struct{ width, height int }

func (s size) String() string { return fmt.Sprintf("%d×%d", s.width, s.height) }

// expect allows a moment, because some tools answer before the page has handled their input.
func (o *observer) expect(ctx context.Context, expression, want string) error {
	return poll(ctx, time.Second, func() error {
		got, err := o.evaluate(ctx, expression)
		if err == nil && got != want {
			return fmt.Errorf("no effect: the page has %q, not %q", excerpt(got), want)
		}
		return err
	})
}

// scan reads the words of the expression's value into values.
func (o *observer) scan(ctx context.Context, expression string, values ...any) error {
	text, err := o.evaluate(ctx, expression)
	if err == nil {
		_, err = fmt.Sscan(text, values...)
	}
	return err
}

// change runs a statement and lays the page out, so that the next timed call does not pay for that.
func (o *observer) change(ctx context.Context, statement string) error {
	_, err := o.evaluate(ctx, statement+"; document.body.offsetHeight")
	return err
}

func (o *observer) viewport(ctx context.Context) (s size, err error) {
	err = o.scan(ctx, "`${innerWidth} ${innerHeight}`", &s.width, &s.height)
	return s, err
}

// fitViewport resizes the window. Emulating a size would change how screenshots are taken.
func (o *observer) fitViewport(ctx context.Context, want size) error {
	have, err := o.viewport(ctx)
	if err != nil || have == want {
		return err
	}
	var window struct {
		WindowID int
		Bounds   struct{ Width, Height int }
	}
	if err := o.cdp.call(ctx, "Browser.getWindowForTarget", object{}, &window); err != nil {
		return err
	}
	bounds := object{
		"width":  window.Bounds.Width + want.width - have.width,
		"height": window.Bounds.Height + want.height - have.height,
	}
	if err := o.cdp.call(ctx, "Browser.setWindowBounds", object{"windowId": window.WindowID, "bounds": bounds}, nil); err != nil {
		return err
	}
	return o.expect(ctx, "`${innerWidth}×${innerHeight}`", want.String())
}
