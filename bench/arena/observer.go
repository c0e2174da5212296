package arena

import (
	"context"
	"fmt"
	"time"
)

// The Observer checks effects over a connection of its own, so that no tool is taken at its word.
// It enables no CDP domain, and so adds no events for the browser to send.
type Observer struct {
	Evaluate func(ctx context.Context, expression string) (string, error)
	// cdp is nil in Firefox. That allows one WebDriver session, which is Tabwire's, so it is asked through evaluate.
	cdp *CDPConn
}

// A Size is that of a viewport or a screenshot, in pixels.
type Size struct{ Width, Height int }

func (s Size) String() string { return fmt.Sprintf("%d×%d", s.Width, s.Height) }

// Expect allows a moment, because some tools answer before the page has handled their input.
func (o *Observer) Expect(ctx context.Context, expression, want string) error {
	return Poll(ctx, time.Second, func() error {
		got, err := o.Evaluate(ctx, expression)
		if err == nil && got != want {
			return fmt.Errorf("no effect: the page has %q, not %q", Excerpt(got), want)
		}
		return err
	})
}

// Scan reads the words of the expression's value into values.
func (o *Observer) Scan(ctx context.Context, expression string, values ...any) error {
	text, err := o.Evaluate(ctx, expression)
	if err == nil {
		_, err = fmt.Sscan(text, values...)
	}
	return err
}

// Change runs a statement and lays the page out, so that the next timed call does not pay for that.
func (o *Observer) Change(ctx context.Context, statement string) error {
	_, err := o.Evaluate(ctx, statement+"; document.body.offsetHeight")
	return err
}

// Viewport is the window's inner size, as the page sees it.
func (o *Observer) Viewport(ctx context.Context) (s Size, err error) {
	err = o.Scan(ctx, "`${innerWidth} ${innerHeight}`", &s.Width, &s.Height)
	return s, err
}

// FitViewport resizes the window. Emulating a size would change how screenshots are taken.
func (o *Observer) FitViewport(ctx context.Context, want Size) error {
	have, err := o.Viewport(ctx)
	if err != nil || have == want {
		return err
	}
	var window struct {
		WindowID int
		Bounds   struct{ Width, Height int }
	}
	if err := o.cdp.Call(ctx, "Browser.getWindowForTarget", Object{}, &window); err != nil {
		return err
	}
	bounds := Object{
		"width":  window.Bounds.Width + want.Width - have.Width,
		"height": window.Bounds.Height + want.Height - have.Height,
	}
	if err := o.cdp.Call(ctx, "Browser.setWindowBounds", Object{"windowId": window.WindowID, "bounds": bounds}, nil); err != nil {
		return err
	}
	return o.Expect(ctx, "`${innerWidth}×${innerHeight}`", want.String())
}
