package main

import (
	"context"
	"errors"
	"fmt"
)

// rawCDP is the floor: the fewest protocol calls that have the effect. Its refs are CSS selectors.
type rawCDP struct{ *cdpConn }

func startRawCDP(ctx context.Context, a *arena) (driver, error) {
	if err := a.startChromium(ctx); err != nil {
		return nil, err
	}
	conn, err := dialPage(ctx, a.debugPort, "about:blank")
	if err != nil {
		return nil, err
	}
	a.onClose(conn.close)
	return rawCDP{conn}, conn.call(ctx, "Page.enable", object{}, nil)
}

func (c rawCDP) do(ctx context.Context, s step) (r reply, err error) {
	r.calls = 1
	switch s.verb {
	case navigate:
		err = c.navigate(ctx, s.text)
	case snapshot:
		r.text, err = c.evaluate(ctx, "document.body.innerText")
	case click:
		err = c.click(ctx, s.ref)
	case fill:
		if _, err = c.evaluate(ctx, fmt.Sprintf("{ const e = document.querySelector(%q); e.focus(); e.select() }", s.ref)); err == nil {
			err = c.call(ctx, "Input.insertText", object{"text": s.text}, nil)
		}
	case evaluate:
		r.text, err = c.evaluate(ctx, s.text)
	case screenshot:
		var shot struct{ Data []byte }
		err = c.call(ctx, "Page.captureScreenshot", object{"format": "png"}, &shot)
		r.image = shot.Data
	default:
		err = unsupported(s)
	}
	return r, err
}

func (c rawCDP) navigate(ctx context.Context, url string) error {
	if err := c.call(ctx, "Page.navigate", object{"url": url}, nil); err != nil {
		return err
	}
	_, err := c.await(ctx, func(m cdpMessage) bool { return m.Method == "Page.loadEventFired" })
	return err
}

func (c rawCDP) click(ctx context.Context, selector string) error {
	var x, y float64
	centre := "{ const r = document.querySelector(%q).getBoundingClientRect(); `${r.x + r.width / 2} ${r.y + r.height / 2}` }"
	if err := (&observer{evaluate: c.evaluate}).scan(ctx, fmt.Sprintf(centre, selector), &x, &y); err != nil {
		return err
	}
	event := func(kind string) object {
		return object{"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}
	}
	// Only the last event is awaited: a move's answer waits for the next frame.
	return errors.Join(
		c.send(ctx, "Input.dispatchMouseEvent", object{"type": "mouseMoved", "x": x, "y": y}),
		c.send(ctx, "Input.dispatchMouseEvent", event("mousePressed")),
		c.call(ctx, "Input.dispatchMouseEvent", event("mouseReleased"), nil),
	)
}
