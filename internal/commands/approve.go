package commands

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/sites"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/gate/approval"
)

const (
	maxApprovals = 10
	maxMessage   = 1000
)

// neverAsk are the frequent operations that need no approval, and so no look at the grants.
var neverAsk = []string{wire.Walk.Name, wire.ReadMarkup.Name, wire.Query.Name, wire.Screenshot.Name, wire.GetTab.Name, wire.ListWindows.Name, wire.Status.Name}

func (h *handle) rules(ctx context.Context, op string) (rules *wire.Rules, err error) {
	principal, approvals := h.call.Principal, h.tools.approvals
	rules = &wire.Rules{Allow: principal.Sites.Allow, Deny: principal.Sites.Deny, Trusted: principal.Sites.Trusted, Unasked: approvals.Unasked(principal), Approved: h.approved}
	rules.IsForPage = principal.IsPage()
	rules.OwnsTab = h.tools.hub.HasOpened(h.call.SessionID(), h.link, h.tabID)
	if principal.Name != "" && !slices.Contains(neverAsk, op) {
		rules.Granted, err = approvals.Granted(ctx, principal.Name)
	}
	return rules, err
}

// visit notes that the reply draws on a page.
func (h *handle) visit(address string) {
	if h.call.Principal.Sites.Permit(address) {
		h.call.Visited = append(h.call.Visited, address)
	}
}

// approve asks the person about what the extension has stopped at.
func (h *handle) approve(ctx context.Context, request wire.Request, ask wire.Ask) error {
	h.call.URL = ask.Origin
	err := h.tools.approvals.Ask(ctx, h.call, approval.Question{
		Approval: api.Approval{Kind: ask.Kind, Browser: h.link.Name, TabID: h.tabID, Origin: ask.Origin, Action: words.Visible(ask.Action), Details: approval.Shown(ask.Details)},
		Subject:  approval.Subject(h.call.SessionID(), h.key(), request.Op, request.Params), Digest: ask.Digest,
	})
	if err == nil {
		h.approved = append(h.approved, ask.Digest)
	}
	return err
}

// approveProgram asks before a program is run by an agent that a page may have misled: one that has
// read a site outside the trusted ones, or whose tab shows one.
func (t *Tools) approveProgram(ctx context.Context, call *gate.Call, p api.NativeExecParams) error {
	if len(t.hub.Connected()) > 0 {
		if tab, err := t.getTab(ctx, call, api.TabParams{}); err == nil {
			t.Exposure.Note(call.Principal, tab.URL)
		}
	}
	details := []string{strings.TrimSuffix(fmt.Sprintf("%s %q", p.Command, p.Args), " []")}
	if p.Stdin != "" {
		details = append(details, "Its input: "+p.Stdin)
	}
	subject := approval.Subject(call.SessionID(), api.NativeExec.Name, p)
	return t.approvals.NeedAfter(ctx, call, t.Exposure.Of(call.Principal), approval.Question{
		Approval: api.Approval{Kind: "native", Action: "Run a program on this computer, after reading this site.", Details: approval.Shown(details)},
		Subject:  subject,
	})
}

func (t *Tools) handoff(ctx context.Context, call *gate.Call, p api.UserHandoffParams) (result api.NavigateResult, err error) {
	wait := cmp.Or(time.Duration(p.Timeout)*time.Millisecond, approval.Patience)
	p.Timeout = 0
	h, err := t.tab(ctx, call, p.Page, toAct, actionTimeout)
	if err != nil {
		return result, err
	}
	question := approval.Question{
		Approval: api.Approval{Kind: approval.Handoff, Browser: h.link.Name, TabID: h.tabID, Action: words.Clip(words.Visible(p.Message), maxMessage)},
		Subject:  approval.Subject(call.SessionID(), h.key(), api.UserHandoff.Name), Until: call.Tree.Began.Add(wait),
	}
	// A retry must not pull the person back from wherever the login has taken them.
	if !t.approvals.Knows(call.Principal.Name, question.Subject) {
		tab, err := run(ctx, h, wire.HandOver, api.None{})
		if err != nil {
			return result, err
		}
		question.Origin = cmp.Or(sites.Origin(tab.URL), tab.URL)
	}
	if err := t.approvals.Ask(ctx, call, question); err != nil {
		return result, err
	}
	return h.arrival(perform(ctx, h, wire.Resume, api.None{}))
}
