package commands

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"image/png"
	"strings"

	"github.com/jellydator/ttlcache/v3"
	"golang.org/x/net/http/httpguts"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/policy/mask"
	"github.com/tabwire/tabwire/internal/render/debug"
)

// sourcesIn maps places in the scripts of the handle's tab.
func sourcesIn(ctx context.Context, h *handle) *debug.Sources {
	return &debug.Sources{Fetch: func(script string) (address, data string) {
		h.timeout, h.rounds = nearMatchTimeout, 1
		found, _ := run(ctx, h, wire.ReadSourceMap, wire.SourceMapParams{Script: script}) // the place then stays as it is
		return found.URL, found.Data
	}}
}

// mapErrors maps the errors that an action has caused, on the owner's own sites. Elsewhere a map can take seconds to fetch.
func (h *handle) mapErrors(ctx context.Context, errors []string) {
	if sources := sourcesIn(ctx, h); len(errors) > 0 && h.call.Principal.Sites.Distrusted(h.call.URL) == "" {
		for i, text := range errors {
			errors[i] = sources.Map(text)
		}
	}
}

func (t *Tools) emulate(ctx context.Context, call *gate.Call, p api.EmulateParams) (result api.EmulateResult, err error) {
	params := wire.EmulateParams{Change: wire.Emulation{Emulation: p.Emulation}, Reset: p.Reset}
	if change := &params.Change; p.Device != "" {
		device, err := debug.DeviceNamed(p.Device)
		if err != nil {
			return result, err
		}
		change.Device, change.Width, change.Height = device.Name, cmp.Or(p.Width, device.Width), cmp.Or(p.Height, device.Height)
		change.Phone = &wire.Phone{Scale: device.Scale, UserAgent: device.UserAgent}
	}
	if (p.Latitude == nil) != (p.Longitude == nil) {
		return result, api.Errorf(api.CodeBadRequest, "A place needs both latitude and longitude.").WithHint("Give them in degrees, such as 35.68 and 139.69.")
	}
	return onTab(ctx, t, call, p.Page, toAct, wire.Emulate, params)
}

func (t *Tools) route(ctx context.Context, call *gate.Call, p api.NetworkRouteParams) (result api.RoutesResult, err error) {
	if p.Status == 0 && (p.Body != "" || len(p.Headers) > 0) {
		p.Status = 200
	}
	if p.Abort == (p.Status != 0) && (p.Abort || p.Delay == 0) {
		return result, api.Errorf(api.CodeBadRequest, "A route mocks a reply (status, headers, body), or aborts, or only delays.").WithHint("Give one of these.")
	}
	for name, value := range p.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) || strings.EqualFold(name, "set-cookie") {
			return result, api.Errorf(api.CodeBadRequest, "A mocked reply cannot have the header %s.", words.Quote(name)).WithHint("Leave it out. For a cookie, use cookie.set.")
		}
	}
	expression := words.Wildcard(p.Pattern)
	if strings.HasPrefix(p.Pattern, "ws") {
		return result, api.Errorf(api.CodeUnsupported, "A WebSocket cannot be routed.").WithHint("Routes are for http and https.")
	}
	if strings.HasPrefix(p.Pattern, "/") {
		expression = `[a-z]+://[^/]+` + expression
	} else if !strings.HasPrefix(p.Pattern, "*") && !strings.Contains(p.Pattern, "://") {
		return result, api.Errorf(api.CodeBadRequest, "The pattern %s matches no URL.", words.Quote(p.Pattern)).WithHint("Begin it with *, with / or with a scheme, as in */api/cart*.")
	}
	p.Method = strings.ToUpper(p.Method)
	// A pattern without a query is for any.
	return onTab(ctx, t, call, p.Page, toAct, wire.Route, wire.RouteParams{Route: p.Route, Expression: "^" + expression + `(\?.*)?$`})
}

func (t *Tools) unroute(ctx context.Context, call *gate.Call, p api.NetworkUnrouteParams) (api.RoutesResult, error) {
	p.Method = strings.ToUpper(p.Method)
	return onTab(ctx, t, call, p.Page, toAct, wire.Unroute, p)
}

func (t *Tools) har(ctx context.Context, call *gate.Call, p api.NetworkHARParams) (har api.HAR, err error) {
	if strings.Contains(strings.ReplaceAll(p.Pattern, ".*", ""), "*") {
		p.Pattern = words.Wildcard(p.Pattern)
	}
	all, err := onTab(ctx, t, call, p.Page, toRead, wire.ReadRequests, p)
	if err == nil {
		har.Log, err = debug.HAR(mask.Fields(all).Requests)
	}
	return har, err
}

func (t *Tools) inspect(ctx context.Context, call *gate.Call, p api.InspectParams) (api.Inspection, error) {
	target, err := optionalTarget(p.Target)
	if err != nil {
		return api.Inspection{}, err
	}
	properties := strings.Fields(strings.ReplaceAll(strings.Join(p.Properties, " "), ",", " "))
	return onTab(ctx, t, call, p.Page, toRead, wire.Inspect, wire.InspectParams{Target: target, Properties: properties})
}

func (t *Tools) getStorage(ctx context.Context, call *gate.Call, p api.StorageParams) (api.StorageResult, error) {
	return onTab(ctx, t, call, p.Page, toRead, wire.UseStorage, wire.StorageParams{Verb: "get", Area: cmp.Or(p.Area, "local"), Key: p.Key})
}

func (t *Tools) setStorage(ctx context.Context, call *gate.Call, p api.StorageSetParams) (api.StorageResult, error) {
	return onTab(ctx, t, call, p.Page, toAct, wire.UseStorage, wire.StorageParams{Verb: "set", Area: cmp.Or(p.Area, "local"), Key: p.Key, Value: p.Value})
}

func (t *Tools) clearStorage(ctx context.Context, call *gate.Call, p api.StorageParams) (api.StorageResult, error) {
	return onTab(ctx, t, call, p.Page, toAct, wire.UseStorage, wire.StorageParams{Verb: "clear", Area: cmp.Or(p.Area, "local"), Key: p.Key})
}

// mark is a screenshot to compare with.
type mark struct {
	png      []byte
	fullPage bool
}

func (t *Tools) compare(ctx context.Context, call *gate.Call, p api.CompareParams) (result api.Comparison, err error) {
	h, err := t.tab(ctx, call, p.Page, toRead, longTimeout)
	if err != nil {
		return result, err
	}
	key := baselineKey{session: call.SessionID(), tab: h.key()}
	before, isMarked := cached(t.marks, key)
	if p.Action == "compare" {
		p.FullPage = before.fullPage
	}
	params := api.ScreenshotParams{Format: "png", FullPage: p.FullPage, MaxSide: largestSide}
	shot, err := run(ctx, h, wire.Screenshot, params)
	// The first capture of a whole page can take its scroll bar away, and with that change its layout.
	if err == nil && p.FullPage {
		shot, err = run(ctx, h, wire.Screenshot, params)
	}
	switch {
	case err != nil:
		return result, err
	case p.Action == "mark":
		t.marks.Set(key, mark{shot.Data, p.FullPage}, ttlcache.DefaultTTL)
		return api.Comparison{Marked: true, Regions: []api.Box{}}, nil
	case !isMarked:
		return result, api.Errorf(api.CodeNotFound, "This session has marked no look of this tab in the last half hour.").WithHint("Call it with mark first.")
	}
	old, oldErr := png.Decode(bytes.NewReader(before.png))
	now, err := png.Decode(bytes.NewReader(shot.Data))
	if err = cmp.Or(oldErr, err); err != nil {
		return result, err
	}
	if result = debug.Compare(old, now, shot.Scale); shot.Tiles > 1 {
		result.Notes = append(result.Notes, "The page is too tall for one picture, and only its top was compared.")
	}
	return result, nil
}

func (t *Tools) trace(ctx context.Context, call *gate.Call, p api.TraceParams) (result api.TraceResult, err error) {
	h, err := t.tab(ctx, call, p.Page, toRead, longTimeout)
	if err != nil {
		return result, err
	}
	recorded, err := run(ctx, h, wire.Trace, p)
	if err != nil || p.Action == "start" {
		return api.TraceResult{Summary: "Tracing. Act or reload, and then stop it."}, err
	}
	hidden := t.secrets.Hide([]string{call.URL})
	hide := func(text string) string {
		if hidden != nil {
			text = hidden(text)
		}
		return mask.Text(text)
	}
	for i, event := range recorded.Events {
		if bytes.Contains(event, []byte("://")) || hidden != nil {
			recorded.Events[i] = mask.InJSON(event, hide, false)
		}
	}
	if result.Summary = words.Visible(sourcesIn(ctx, h).Map(debug.Summary(recorded.Events))); recorded.IsCut {
		result.Summary += "\nThe trace was too long, and its end is missing."
	}
	result.MimeType = "application/json"
	result.Data, err = json.Marshal(map[string]any{"traceEvents": recorded.Events})
	return result, err
}
