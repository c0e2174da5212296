package commands

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/jellydator/ttlcache/v3"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/commands/keyboard"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/render/snapshot"
)

// Budgets for the text in an action's reply, in tokens.
const (
	changesBudget   = 900
	shortViewBudget = 1200
)

// act runs an action in the tab that a call means.
func act[P any](ctx context.Context, t *Tools, call *gate.Call, p api.Page, op wire.Op[P, wire.Report], params P) (wire.Report, api.ActionResult, error) {
	h, err := t.tab(ctx, call, p, toAct, actionTimeout)
	if err != nil {
		return wire.Report{}, api.ActionResult{}, err
	}
	return perform(ctx, h, op, params)
}

func perform[P any](ctx context.Context, h *handle, op wire.Op[P, wire.Report], params P) (wire.Report, api.ActionResult, error) {
	report, err := run(ctx, h, op, params)
	if err != nil {
		return report, api.ActionResult{}, err
	}
	if report.Navigation != nil {
		h.visit(report.Navigation.URL)
	}
	h.record(ctx, report)
	h.mapErrors(ctx, report.ConsoleErrors)
	if view := report.View; view != nil && !view.Partial {
		h.tools.baselines.Set(baselineOf(h, api.SnapshotParams{}), view.Lines, ttlcache.DefaultTTL)
	}
	result := api.ActionResult{Success: true, Outcome: api.OutcomeDone, Trusted: report.Trusted, TabID: h.tabID, Effects: effectsOf(report)}
	if closed, opener := h.tools.hub.LeaveClosedPopup(h.call.SessionID(), h.link); closed != 0 {
		result.Notes = append(result.Notes, fmt.Sprintf("The session is back in tab %d, which opened this one.", opener))
	}
	if report.IsUnconfirmed {
		result.Outcome = api.OutcomeUnconfirmed
	}
	return report, result, nil
}

func effectsOf(report wire.Report) api.Effects {
	effects := report.Effects
	effects.Changes = snapshot.Changes(report.Regions, changesBudget)
	if view := report.View; view != nil {
		lines := snapshot.SplitProse(view.Lines)
		shown := snapshot.Nearest(lines, shortViewBudget)
		if view.Partial || len(shown) < len(lines) {
			shown = append(shown, "(The page has more: take a snapshot, or use find.)")
		}
		effects.Snapshot = strings.Join(append(shown, unseenNote(view.Unseen)...), "\n")
	}
	effects.Messages = snapshot.Unsaid(effects.Messages, effects.Changes+"\n"+effects.Snapshot)
	return effects
}

func unseenNote(count int) []string {
	if count == 0 {
		return nil
	}
	return []string{fmt.Sprintf("(Left out: %s that a person cannot see.)", words.Count(count, "text"))}
}

func (t *Tools) click(ctx context.Context, call *gate.Call, p api.ClickParams) (result api.ActionResult, err error) {
	params := wire.ClickParams{Button: cmp.Or(p.Button, "left"), Count: max(p.ClickCount, 1), HoldMs: p.HoldMs}
	if params.Target, err = requiredTarget(p.Target); err != nil {
		return result, err
	}
	if params.Modifiers, err = keyboard.Modifiers(p.Modifiers); err != nil {
		return result, err
	}
	p.Timeout = cmp.Or(p.Timeout, actionTimeout) + p.HoldMs
	_, result, err = act(ctx, t, call, p.Page, wire.Click, params)
	return result, err
}

func (t *Tools) hover(ctx context.Context, call *gate.Call, p api.HoverParams) (result api.ActionResult, err error) {
	target, err := requiredTarget(p.Target)
	if err != nil {
		return result, err
	}
	_, result, err = act(ctx, t, call, p.Page, wire.Hover, target)
	return result, err
}

func (t *Tools) drag(ctx context.Context, call *gate.Call, p api.DragParams) (result api.ActionResult, err error) {
	params := wire.DragParams{Via: p.Via}
	if params.From, err = requiredTarget(p.Target); err != nil {
		return result, err
	}
	if params.To, err = requiredTarget(api.Target{Ref: p.ToRef, Selector: p.ToSelector, Name: p.ToName, Within: p.ToWithin, X: p.ToX, Y: p.ToY}); err != nil {
		return result, api.AsError(err).WithHint("Give the destination as one of: toRef, toSelector, toName, or toX with toY.")
	}
	p.Timeout = cmp.Or(p.Timeout, actionTimeout+len(p.Via)*timePerInput)
	_, result, err = act(ctx, t, call, p.Page, wire.Drag, params)
	return result, err
}

func (t *Tools) scroll(ctx context.Context, call *gate.Call, p api.ScrollParams) (api.ScrollResult, error) {
	target, err := optionalTarget(api.Target{Ref: p.Ref, Selector: p.Selector, Role: p.Role, Name: p.Name, Within: p.Within})
	switch {
	case err != nil:
		return api.ScrollResult{}, err
	case target == nil && p.X == nil && p.Y == nil && p.DX == 0 && p.DY == 0:
		return api.ScrollResult{}, api.Errorf(api.CodeBadRequest, "Nothing says where to scroll.").WithHint("Give a ref or selector, a distance (dy: 600), or a position (y: 0).")
	}
	report, result, err := act(ctx, t, call, p.Page, wire.Scroll, wire.ScrollParams{Target: target, X: p.X, Y: p.Y, DX: p.DX, DY: p.DY})
	at := cmp.Or(report.Scroll, &wire.ScrollPosition{})
	return api.ScrollResult{X: at.X, Y: at.Y, MaxX: at.MaxX, MaxY: at.MaxY, ActionResult: result}, err
}

func (t *Tools) press(ctx context.Context, call *gate.Call, p api.PressParams) (result api.ActionResult, err error) {
	params := wire.PressParams{Repeat: max(p.Repeat, 1)}
	if params.Target, err = optionalTarget(api.Target{Ref: p.Ref, Selector: p.Selector, Role: p.Role, Name: p.Name, Within: p.Within}); err != nil {
		return result, err
	}
	if params.Key, err = keyboard.Parse(p.Key, p.Modifiers); err != nil {
		return result, err
	}
	if params.Key.HoldMs = p.HoldMs; p.HoldMs*params.Repeat > longTimeout {
		return result, api.Errorf(api.CodeBadRequest, "The key would be down for over %d s in all.", longTimeout/1000).WithHint("Lower repeat or holdMs.")
	}
	p.Timeout = cmp.Or(p.Timeout, actionTimeout+(params.Repeat-1)*timePerInput) + params.Repeat*p.HoldMs
	_, result, err = act(ctx, t, call, p.Page, wire.Press, params)
	return result, err
}

func (t *Tools) handleDialog(ctx context.Context, call *gate.Call, p api.DialogHandleParams) (api.ActionResult, error) {
	_, result, err := act(ctx, t, call, p.Page, wire.AnswerDialog, p)
	return result, err
}

const targetHint = "Give one of: ref, selector, name (with role, if you like), or x with y."

// optionalTarget checks a target, and returns nil if it names nothing.
func optionalTarget(target api.Target) (*api.Target, error) {
	ways := 0
	for _, isGiven := range []bool{target.Ref != "", target.Selector != "", target.Role+target.Name != "", target.X != nil || target.Y != nil} {
		if isGiven {
			ways++
		}
	}
	switch {
	case target.Within != "" && (ways == 0 || target.X != nil):
		return nil, api.Errorf(api.CodeBadRequest, "within says only where to look.").WithHint(`Say what to look for too, such as name: "Delete", within: "Ada".`)
	case ways == 0:
		return nil, nil
	case ways > 1:
		return nil, api.Errorf(api.CodeBadRequest, "The element is named in more than one way.").WithHint(targetHint)
	case (target.X == nil) != (target.Y == nil):
		return nil, api.Errorf(api.CodeBadRequest, "A position needs both x and y.").WithHint(targetHint)
	}
	target.Role = strings.ToLower(target.Role)
	if target.Ref != "" {
		// Agents copy refs as [e12] and @e12.
		digits := strings.TrimPrefix(strings.Trim(strings.ToLower(target.Ref), "[]@ "), "e")
		number, err := strconv.ParseUint(digits, 10, 31)
		if err != nil {
			return nil, api.Errorf(api.CodeBadRequest, "%s is not a ref.", words.Quote(target.Ref)).WithHint("A ref looks like e12, and comes from a snapshot. For CSS, use selector.")
		}
		target.Ref = "e" + strconv.FormatUint(number, 10)
	}
	return &target, nil
}

func requiredTarget(target api.Target) (api.Target, error) {
	checked, err := optionalTarget(target)
	if err != nil {
		return target, err
	}
	if checked == nil {
		return target, api.Errorf(api.CodeBadRequest, "No element is named.").WithHint(targetHint)
	}
	return *checked, nil
}
