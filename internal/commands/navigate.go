package commands

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/sites"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/render/snapshot"
)

const maxValue = 4 << 20

func (t *Tools) navigate(ctx context.Context, call *gate.Call, p api.NavigateParams) (api.NavigateResult, error) {
	if move := strings.ToLower(strings.TrimSpace(p.URL)); slices.Contains([]string{"back", "forward", "reload"}, move) {
		h, err := t.tab(ctx, call, p.Page, toAct, longTimeout)
		if err != nil {
			return api.NavigateResult{}, err
		}
		return h.navigate(ctx, move, p.WaitUntil)
	}
	address, err := sites.ParseURL(p.URL)
	if err != nil {
		return api.NavigateResult{}, err
	}
	h, err := t.browser(ctx, call)
	if err != nil {
		return api.NavigateResult{}, err
	}
	if _, err := h.destination(address); err != nil {
		return api.NavigateResult{}, err
	}
	if err := h.approveAddress(ctx, address); err != nil {
		return api.NavigateResult{}, err
	}
	if current, _ := t.hub.Tabs(call.SessionID(), h.link); p.TabID != 0 || current != 0 || call.Session == "" {
		existing, err := t.tab(ctx, call, p.Page, toAct, longTimeout)
		var result api.NavigateResult
		if err == nil {
			result, err = existing.open(ctx, address, p.WaitUntil)
		}
		// A session whose tab was closed gets a new one. So does a caller without a session, when
		// the active tab is one of the browser's own.
		if p.TabID != 0 || !isCode(err, api.CodeNoTab) && (existing != nil || !isCode(err, api.CodeForbidden)) {
			return result, err
		}
	}
	if _, err := h.openTab(ctx, wire.CreateTabParams{Active: call.Session == ""}); err != nil {
		return api.NavigateResult{}, err
	}
	h.timeout = cmp.Or(p.Timeout, longTimeout)
	return h.open(ctx, address, p.WaitUntil)
}

func isCode(err error, code api.Code) bool {
	failure, ok := errors.AsType[*api.Error](err)
	return ok && failure.Code == code
}

func (h *handle) open(ctx context.Context, address *url.URL, waitUntil string) (api.NavigateResult, error) {
	checked, err := h.destination(address)
	if err != nil {
		return api.NavigateResult{}, err
	}
	return h.navigate(ctx, checked, waitUntil)
}

func (h *handle) navigate(ctx context.Context, where, waitUntil string) (api.NavigateResult, error) {
	return h.arrival(perform(ctx, h, wire.Navigate, api.NavigateParams{URL: where, WaitUntil: waitUntil}))
}

// arrival says where an action has left the tab.
func (h *handle) arrival(_ wire.Report, action api.ActionResult, err error) (api.NavigateResult, error) {
	if err != nil {
		return api.NavigateResult{}, err
	}
	result := api.NavigateResult{TabID: h.tabID, Navigation: *cmp.Or(action.Navigation, &api.Navigation{}), Effects: action.Effects}
	result.Effects.Navigation, h.call.URL = nil, result.URL
	return result, nil
}

func (t *Tools) wait(ctx context.Context, call *gate.Call, p api.WaitParams) (api.WaitResult, error) {
	if given := slices.DeleteFunc([]string{p.Selector, p.Text, p.URL}, func(s string) bool { return strings.TrimSpace(s) == "" }); len(given)+min(p.Ms, 1) != 1 {
		return api.WaitResult{}, api.Errorf(api.CodeBadRequest, "wait needs exactly one of selector, text, url and ms.").WithHint("Name what should appear, or with state hidden, what should go.")
	}
	h, err := t.tab(ctx, call, p.Page, toRead, longTimeout)
	if err != nil {
		return api.WaitResult{}, err
	}
	h.timeout += p.Ms
	report, err := run(ctx, h, wire.Wait, wire.WaitParams{WaitParams: p, URLPattern: words.Wildcard(p.URL)})
	if report.Navigation != nil {
		h.visit(report.Navigation.URL)
	}
	result := api.WaitResult{Matched: report.Value, TabID: h.tabID, Effects: effectsOf(report)}
	if report.Matched != nil {
		result.Matched = snapshot.Format(*report.Matched)
	}
	return result, err
}

func (t *Tools) evaluate(ctx context.Context, call *gate.Call, p api.EvaluateParams) (api.EvaluateResult, error) {
	target, err := optionalTarget(p.Target)
	if err != nil {
		return api.EvaluateResult{}, err
	}
	result, err := onTab(ctx, t, call, p.Page, toAct, wire.Evaluate, wire.EvaluateParams{Target: target, Expression: p.Expression})
	if len(result.Value) > maxValue {
		return api.EvaluateResult{}, api.Errorf(api.CodeTooLarge, "The script ran, but its value is over %d MiB.", maxValue>>20).WithHint("Return a part of it at a time.")
	}
	return result, err
}

const blankURL = "about:blank"

// destination checks a URL to open, and gives the call the right to it if it is a local file.
func (h *handle) destination(parsed *url.URL) (string, error) {
	h.call.URL = parsed.String()
	if err := h.call.Principal.NeedSite(h.call.URL); err != nil || parsed.Scheme != "file" {
		return h.call.URL, err
	}
	file := url.URL{Scheme: "file", Host: parsed.Host, Path: parsed.Path, RawPath: parsed.RawPath}
	return h.call.URL, h.allowFile(file.String())
}

func (h *handle) allowFile(address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host != "" && parsed.Host != "localhost" || parsed.Path == "" {
		return api.Errorf(api.CodeForbidden, "%s is not a file on this machine.", words.Quote(address)).WithHint("Write it as file:///path/to/page.html.")
	}
	path := filepath.FromSlash(parsed.Path)
	if filepath.VolumeName(path[1:]) != "" {
		path = path[1:]
	}
	if _, err := h.call.Principal.Files(h.tools.home, h.call.WorkingDir).Resolve(path); err != nil {
		return err
	}
	h.files = append(h.files, address)
	return nil
}
