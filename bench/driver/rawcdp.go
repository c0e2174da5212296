package driver

import (
	"context"
	"errors"
	"fmt"

	"github.com/tabwire/tabwire/bench/arena"
)

// rawCDP is the floor: the fewest protocol calls that have the effect. Its refs are CSS selectors.
type rawCDP struct{ *arena.CDPConn }

func startRawCDP(ctx context.Context, a *arena.Arena) (arena.Driver, error) {
	if err := a.StartChromium(ctx); err != nil {
		return nil, err
	}
	conn, err := arena.DialPage(ctx, a.DebugPort, "about:blank")
	if err != nil {
		return nil, err
	}
	a.OnClose(conn.Close)
	return rawCDP{conn}, conn.Call(ctx, "Page.enable", arena.Object{}, nil)
}

func (c rawCDP) Do(ctx context.Context, s arena.Step) (r arena.Reply, err error) {
	r.Calls = 1
	switch s.Verb {
	case arena.Navigate:
		err = c.navigate(ctx, s.Text)
	case arena.Snapshot:
		r.Text, err = c.Evaluate(ctx, "document.body.innerText")
	case arena.Click:
		err = c.click(ctx, s.Ref)
	case arena.Fill:
		if _, err = c.Evaluate(ctx, fmt.Sprintf("{ const e = document.querySelector(%q); e.focus(); e.select() }", s.Ref)); err == nil {
			err = c.Call(ctx, "Input.insertText", arena.Object{"text": s.Text}, nil)
		}
	case arena.Evaluate:
		r.Text, err = c.Evaluate(ctx, s.Text)
	case arena.Screenshot:
		var shot struct{ Data []byte }
		err = c.Call(ctx, "Page.captureScreenshot", arena.Object{"format": "png"}, &shot)
		r.Image = shot.Data
	default:
		err = arena.Unsupported(s)
	}
	return r, err
}

func (c rawCDP) navigate(ctx context.Context, url string) error {
	if err := c.Call(ctx, "Page.navigate", arena.Object{"url": url}, nil); err != nil {
		return err
	}
	_, err := c.Await(ctx, func(m arena.CDPMessage) bool { return m.Method == "Page.loadEventFired" })
	return err
}

func (c rawCDP) click(ctx context.Context, selector string) error {
	var x, y float64
	centre := "{ const r = document.querySelector(%q).getBoundingClientRect(); `${r.x + r.width / 2} ${r.y + r.height / 2}` }"
	if err := (&arena.Observer{Evaluate: c.Evaluate}).Scan(ctx, fmt.Sprintf(centre, selector), &x, &y); err != nil {
		return err
	}
	event := func(kind string) arena.Object {
		return arena.Object{"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}
	}
	// Only the last event is awaited: a move's answer waits for the next frame.
	return errors.Join(
		c.Send(ctx, "Input.dispatchMouseEvent", arena.Object{"type": "mouseMoved", "x": x, "y": y}),
		c.Send(ctx, "Input.dispatchMouseEvent", event("mousePressed")),
		c.Call(ctx, "Input.dispatchMouseEvent", event("mouseReleased"), nil),
	)
}
