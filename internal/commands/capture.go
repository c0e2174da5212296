package commands

import (
	"cmp"
	"context"
	"github.com/jellydator/ttlcache/v3"
	"image"
	"slices"
	"sync"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/commands/gif"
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
	h, err := t.tab(ctx, call, p.Page, toRead, actionTimeout)
	if err != nil {
		return api.ConsoleReadResult{}, err
	}
	result, err := run(ctx, h, wire.ReadConsole, p)
	sources := sourcesIn(ctx, h)
	// The newest come first, since only so many maps are fetched. On other people's sites, only errors are worth one.
	for i, message := range slices.Backward(result.Messages) {
		if message.Level == "error" || call.Principal.Sites.Distrusted(call.URL) == "" {
			result.Messages[i].Text, result.Messages[i].Source = sources.Map(message.Text), sources.Map(message.Source)
		}
	}
	return result, err
}

func (t *Tools) readNetwork(ctx context.Context, call *gate.Call, p api.NetworkReadParams) (api.NetworkReadResult, error) {
	p.Limit = cmp.Or(p.Limit, defaultLogSize)
	return onTab(ctx, t, call, p.Page, toRead, wire.ReadNetwork, p)
}

const (
	maxRecordings = 16
	maxFrames     = 200
	frameSide     = 900
)

// recording holds a frame from before the first action, and one from after each.
type recording struct {
	key     string
	mu      sync.Mutex
	frames  []gif.Frame
	scale   float64
	dropped int
}

func (t *Tools) gif(ctx context.Context, call *gate.Call, p api.GIFParams) (api.GIFResult, error) {
	h, err := t.tab(ctx, call, p.Page, toRead, actionTimeout)
	if err != nil {
		return api.GIFResult{}, err
	}
	r, isRecording := cached(t.recordings, h.key())
	if isRecording && r.key != call.Principal.Identity() {
		return api.GIFResult{}, api.Errorf(api.CodeTabBusy, "Another key is recording this tab.").WithHint("Record a tab of your own.")
	}
	if p.Action == "start" {
		r = &recording{key: call.Principal.Identity()}
		if err := r.capture(ctx, h); err != nil {
			return api.GIFResult{}, err
		}
		t.recordings.Set(h.key(), r, ttlcache.DefaultTTL)
		return api.GIFResult{Recording: true, Frames: 1}, nil
	}
	if !isRecording {
		return api.GIFResult{}, api.Errorf(api.CodeNotFound, "This tab is not being recorded.").WithHint("Start a recording with the action start.")
	}
	t.recordings.Delete(h.key())
	r.mu.Lock()
	defer r.mu.Unlock()
	data, err := gif.Encode(r.frames)
	return api.GIFResult{Media: api.Media{Data: data, MimeType: "image/gif"}, Frames: len(r.frames), Dropped: r.dropped}, err
}

// record adds an action to the tab's recording, if there is one.
func (h *handle) record(ctx context.Context, report wire.Report) {
	r, isRecording := cached(h.tools.recordings, h.key())
	if !isRecording {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.frames) < maxFrames && report.Point != nil {
		r.frames[len(r.frames)-1].Click = &image.Point{X: int(report.Point.X * r.scale), Y: int(report.Point.Y * r.scale)}
	}
	if len(r.frames) == maxFrames || r.capture(ctx, h) != nil {
		r.dropped++
	}
}

func (r *recording) capture(ctx context.Context, h *handle) error {
	shot, err := run(ctx, h, wire.Screenshot, api.ScreenshotParams{Format: "png", MaxSide: frameSide})
	if err == nil {
		r.frames, r.scale = append(r.frames, gif.Frame{PNG: shot.Data}), shot.Scale
	}
	return err
}
