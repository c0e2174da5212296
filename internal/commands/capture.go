package commands

import (
	"cmp"
	"context"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/gate"
)

const (
	defaultQuality = 80
	largestSide    = 16000
	defaultLogSize = 100
)

func (t *Tools) screenshot(ctx context.Context, call *gate.Call, p api.ScreenshotParams) (api.ScreenshotResult, error) {
	target, err := optionalTarget(p.Target)
	if err != nil {
		return api.ScreenshotResult{}, err
	}
	p.Target, p.Quality, p.MaxSide = *cmp.Or(target, &api.Target{}), cmp.Or(p.Quality, defaultQuality), cmp.Or(p.MaxSide, largestSide)
	if p.FullPage {
		p.Timeout = cmp.Or(p.Timeout, longTimeout)
	}
	return onTab(ctx, t, call, p.Page, toRead, wire.Screenshot, p)
}

func (t *Tools) pdf(ctx context.Context, call *gate.Call, p api.PagePDFParams) (api.Media, error) {
	p.Timeout = cmp.Or(p.Timeout, longTimeout)
	return onTab(ctx, t, call, p.Page, toRead, wire.PDF, p)
}

func (t *Tools) setViewport(ctx context.Context, call *gate.Call, p api.ViewportSetParams) (api.Viewport, error) {
	if (p.Width == 0) != (p.Height == 0) {
		return api.Viewport{}, api.Errorf(api.CodeBadRequest, "One of width and height is 0.").WithHint("Give both, or 0 for both to undo the setting.")
	}
	return onTab(ctx, t, call, p.Page, toAct, wire.SetViewport, p)
}

func (t *Tools) readConsole(ctx context.Context, call *gate.Call, p api.ConsoleReadParams) (api.ConsoleReadResult, error) {
	p.Limit = cmp.Or(p.Limit, defaultLogSize)
	return onTab(ctx, t, call, p.Page, toRead, wire.ReadConsole, p)
}

func (t *Tools) readNetwork(ctx context.Context, call *gate.Call, p api.NetworkReadParams) (api.NetworkReadResult, error) {
	p.Limit = cmp.Or(p.Limit, defaultLogSize)
	return onTab(ctx, t, call, p.Page, toRead, wire.ReadNetwork, p)
}
