package commands

import (
	"context"
	"image"
	"sync"

	"github.com/jellydator/ttlcache/v3"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/commands/gif"
	"github.com/tabwire/tabwire/internal/gate"
)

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
