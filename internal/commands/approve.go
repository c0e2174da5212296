package commands

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/sites"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/browser"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/gate/approval"
	"github.com/tabwire/tabwire/internal/policy/access"
	"github.com/tabwire/tabwire/internal/policy/mask"
)

const (
	maxMessage = 1000
	maxActors  = 10_000
)

// actor is who answers for what a tab's page sends.
type actor struct {
	principal access.Principal
	session   string
}

// AskLate puts the requests that a page has made after an action returned to the person, in the name of that action's session.
func (t *Tools) AskLate(ctx context.Context, link *browser.Link, tabID int) {
	h := t.own(link)
	h.tabID = tabID
	actor, isKnown := cached(t.actors, h.key())
	if !isKnown {
		return // they fail when the tab is let go
	}
	h.call.Principal, h.call.Session, h.call.Command = actor.principal, actor.session, "page.request"
	h.call.Tree.OnAsk = func(api.Approval) {}
	t.gate.Audited(h.call, func() error {
		_, err := run(ctx, h, wire.AskLate, api.None{})
		return err
	})
}

func (h *handle) rules(ctx context.Context, op wire.Traits) (rules *wire.Rules, err error) {
	principal, approvals := h.call.Principal, h.tools.approvals
	rules = &wire.Rules{
		Allow: principal.Sites.Allow, Deny: principal.Sites.Deny, Trusted: principal.Sites.Trusted, Unasked: approvals.Unasked(principal),
		IsForPage: principal.IsPage(), OwnsTab: h.tools.hub.HasOpened(h.call.SessionID(), h.link, h.tabID),
	}
	if !op.Reads {
		rules.Granted, err = approvals.Granted(ctx, h.call)
	}
	return rules, err
}

// visit notes that the reply draws on a page.
func (h *handle) visit(address string) {
	if h.call.Principal.Sites.Permit(address) {
		h.call.Visited = append(h.call.Visited, address)
	}
}

// answer decides on what the extension has stopped at. The value is a secret's.
func (h *handle) answer(ctx context.Context, question wire.Question) (value string, err error) {
	switch {
	case question.Secret != nil:
		return h.tools.secrets.Reveal(ctx, h.call, question.Secret.Name, question.Secret.Origin)
	case question.Ask != nil:
		return "", h.approve(ctx, *question.Ask)
	}
	return "", h.allowFile(question.File)
}

func (h *handle) approve(ctx context.Context, ask wire.Ask) error {
	h.call.URL = ask.Origin
	if hide := h.tools.secrets.Hide([]string{ask.Origin}); hide != nil {
		ask.Action = hide(ask.Action)
		for i, detail := range ask.Details {
			ask.Details[i] = hide(detail)
		}
	}
	err := h.tools.approvals.Need(ctx, h.call, approval.Question{
		Approval: api.Approval{
			Kind: ask.Kind, Browser: h.link.Name, TabID: h.tabID, Origin: ask.Origin,
			Action: words.Visible(ask.Action), Details: approval.Shown(ask.Details),
		},
		Digest: fmt.Sprint(h.key(), ask.Digest), MayChange: true, Tab: h.key(),
	})
	if err == nil && h.leases {
		// The person may have taken longer than a lease lasts.
		err = h.tools.hub.Lease(h.call.SessionID(), h.link, h.tabID, false)
	}
	return err
}

// DropHeld is for a daemon that is about to close its browser.
func (t *Tools) DropHeld(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	for _, link := range t.hub.Connected() {
		_, _ = link.Call(ctx, wire.Request{Op: wire.DropHeld.Name, Timeout: actionTimeout}, time.Second, nil) // a browser that is hung sends nothing
	}
}

// approveAddress asks before an address takes to one site what the agent has read on another.
func (h *handle) approveAddress(ctx context.Context, address *url.URL) error {
	t, to := h.tools, sites.Origin(address.String())
	if !strings.HasPrefix(address.Scheme, "http") || t.approvals.Unasked(h.call.Principal).Has(to) {
		return nil
	}
	for _, from := range t.gate.Readings.CarriedBy(h.call.Principal, address) {
		h.call.URL = to
		err := t.approvals.NeedOnce(ctx, h.call, from, approval.Question{Digest: from, Approval: api.Approval{
			Kind: "share", Browser: h.link.Name, Origin: to, Details: approval.Shown([]string{mask.Address(address.String())}),
			Action: "Open an address that carries text from " + from + ". A yes holds for these two sites, in this session.",
		}})
		if err != nil {
			return err
		}
	}
	return nil
}

// approveProgram asks before a program is run by an agent that a page may have misled: one that has
// read a site outside the trusted ones, or whose tab shows one.
func (t *Tools) approveProgram(ctx context.Context, call *gate.Call, p api.NativeExecParams) error {
	if len(t.hub.Connected()) > 0 {
		if tab, err := t.getTab(ctx, call, api.TabParams{}); err == nil {
			t.gate.Exposure.Note(call.Principal, tab.URL)
		}
	}
	details := []string{strings.TrimSuffix(fmt.Sprintf("%s %q", p.Command, p.Args), " []")}
	if p.Stdin != "" {
		details = append(details, "Its input: "+p.Stdin)
	}
	return t.approvals.NeedAfter(ctx, call, t.gate.Exposure.Of(call.Principal), approval.Question{
		Approval: api.Approval{Kind: "native", Action: "Run a program on this computer, after reading this site.", Details: approval.Shown(details)},
	})
}

func (t *Tools) handoff(ctx context.Context, call *gate.Call, p api.UserHandoffParams) (result api.NavigateResult, err error) {
	p.Timeout = 0
	h, err := t.tab(ctx, call, p.Page, toAct, actionTimeout)
	if err != nil {
		return result, err
	}
	tab, err := run(ctx, h, wire.HandOver, api.None{})
	if err != nil {
		return result, err
	}
	err = t.approvals.Ask(ctx, call, approval.Question{Tab: h.key(), Approval: api.Approval{
		Kind: approval.Handoff, Browser: h.link.Name, TabID: h.tabID, Origin: cmp.Or(sites.Origin(tab.URL), tab.URL),
		Action: words.Clip(words.Visible(p.Message), maxMessage),
	}})
	if err != nil {
		return result, err
	}
	// The link may have been made anew while the person was at work.
	if _, link := t.hub.Find(h.link.Profile); link != nil && link.Run == h.link.Run {
		h.link = link
	}
	return h.arrival(perform(ctx, h, wire.Resume, api.None{}))
}
