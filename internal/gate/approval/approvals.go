// Package approval asks the person before a risky action, and keeps what they have granted.
package approval

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/config"
	"github.com/tabwire/tabwire/internal/base/events"
	"github.com/tabwire/tabwire/internal/base/home"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/gate"
)

const (
	// Patience is how long a call waits for the person. MCP clients give up after 30 or 60 s.
	Patience = 20 * time.Second
	// lifetime is how long a request waits, and then how long its answer does.
	lifetime      = 15 * time.Minute
	maxOpenPerKey = 50
)

// Handoff is the kind of a request that the person act in a tab. No grant covers it.
const Handoff = "handoff"

const (
	once   = "once"
	always = "always"
	deny   = "deny"
)

// Question is what a call needs the person's answer to.
type Question struct {
	api.Approval
	// Subject names the call, so that its retry finds the same request. Digest is of what it would do:
	// an answer does not hold once that has changed.
	Subject, Digest string
	// Until is when the call stops waiting. Default: Patience after it began.
	Until time.Time
}

type request struct {
	Question
	decision string
	chosen   []string
	// closed closes when the request is answered, replaced or has expired.
	closed chan struct{}
}

// Approvals is the one queue of requests to the person.
type Approvals struct {
	Store  *store.Store
	Events *events.Bus
	// Confirm is the owner's setting.
	Confirm string
	// OnChange is called when the open requests have changed. It must not block.
	OnChange func()
	// OnPageGrants is called when what pages are granted has changed. It must not block either.
	OnPageGrants func()

	mu       sync.Mutex
	requests []*request
}

// Ask returns nil once the person has approved. Their answer is used up by one call.
func (d *Approvals) Ask(ctx context.Context, call *gate.Call, q Question) error {
	noted := call.Note
	q.Key, q.Session = call.Principal.Name, cmp.Or(call.Session, call.Principal.ForwardedFor)
	if d.Confirm == config.Deny && q.Kind != Handoff {
		call.Note = strings.TrimSpace(noted + " " + q.Kind + " not granted")
		return api.Errorf(api.CodeDenied, "On %s this needs the owner's grant of %s, and was not done.", q.Origin, q.Kind).
			WithHint("Do without it, or tell the owner.")
	}
	if q.Until.IsZero() {
		q.Until = call.Tree.Began.Add(Patience)
	}
	giveUp := time.NewTimer(time.Until(q.Until))
	defer giveUp.Stop()
	for {
		r, shown, err := d.open(q)
		if err == nil {
			shown.MayAnswer, err = d.hearCaller(ctx, call, shown)
		}
		if err != nil {
			return err
		}
		if shown.MayAnswer {
			giveUp.Reset(0)
		}
		select {
		case <-r.closed:
		case <-giveUp.C:
		case <-ctx.Done():
			return pending(shown)
		}
		switch decision, isOpen := d.collect(r); {
		case decision == deny:
			call.Note = strings.TrimSpace(noted + " " + q.Kind + " denied")
			return api.Errorf(api.CodeDenied, "The person said no.").WithHint("Do not try this another way. Ask them what they want instead.")
		case decision != "":
			call.Note = strings.TrimSpace(noted + " " + q.Kind + " approved " + decision)
			return nil
		case isOpen || !time.Now().Before(q.Until):
			call.Note = strings.TrimSpace(noted + " " + q.Kind + " asked")
			return pending(shown)
		case d.isReplaced(q):
			return api.Errorf(api.CodeDenied, "The page changed, and a later call has asked about it anew. This one was not done.").WithHint("Send one call at a time.")
		}
	}
}

func pending(a api.Approval) error {
	refusal := api.Errorf(api.CodeConfirmationPending, "The person has been asked to approve this (%s on %s), and has not answered. It was not done.", a.Kind, a.Origin).
		WithHint("Tell them to answer in the Tabwire window. Then send the same call again: their answer is kept for it.")
	if a.Kind == Handoff {
		refusal.Message, refusal.Hint = "The person has been asked, and has not finished yet.", "Send the same call again to go on waiting."
	}
	refusal.Approval = &a
	return refusal
}

// open returns the question's request, which is new unless an earlier call has asked the same.
func (d *Approvals) open(q Question) (*request, api.Approval, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.expire(time.Now())
	waiting := 0
	for _, r := range slices.Clone(d.requests) {
		switch {
		case r.Key != q.Key:
		case r.Subject == q.Subject && r.Digest == q.Digest:
			return r, r.Approval, nil
		case r.Subject == q.Subject:
			d.drop(r)
		case r.decision == "":
			waiting++
		}
	}
	if waiting >= maxOpenPerKey {
		refusal := api.Errorf(api.CodeRateLimited, "This key has %d requests waiting for the person.", waiting)
		refusal.RetryAfter = int(Patience.Seconds())
		return nil, api.Approval{}, refusal.WithHint("Wait until they have answered some.")
	}
	q.ID, q.Created = "apr_"+home.RandomHex()[:8], time.Now().UTC().Truncate(time.Millisecond)
	q.Expires = q.Created.Add(lifetime)
	r := &request{Question: q, closed: make(chan struct{})}
	d.requests = append(d.requests, r)
	d.announce("approval_requested", r)
	return r, r.Approval, nil
}

// collect takes the request's answer, unless another call has.
func (d *Approvals) collect(r *request) (decision string, isOpen bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	isListed := slices.Contains(d.requests, r)
	if r.decision == "" || !isListed && r.decision == once {
		return "", isListed
	}
	d.drop(r)
	return r.decision, false
}

func (d *Approvals) isReplaced(q Question) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.ContainsFunc(d.requests, func(r *request) bool { return r.Key == q.Key && r.Subject == q.Subject && r.Digest != q.Digest })
}

// Knows reports whether the key has asked about the subject, and not yet collected the answer.
func (d *Approvals) Knows(key, subject string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.ContainsFunc(d.requests, func(r *request) bool { return r.Key == key && r.Subject == subject })
}

func (d *Approvals) drop(r *request) {
	isListed := slices.Contains(d.requests, r)
	d.requests = slices.DeleteFunc(d.requests, func(other *request) bool { return other == r })
	if isListed && r.decision == "" {
		d.close(r)
	}
}

func (d *Approvals) close(r *request) {
	close(r.closed)
	d.announce("approval_closed", r)
}

func (d *Approvals) announce(what string, r *request) {
	d.Events.Emit(api.Event{Type: what, Approval: new(r.Approval), Decision: r.decision}, events.Notice{Key: r.Key, URL: r.Origin})
	d.OnChange()
}

// Withdraw drops a request whose call will not come back.
func (d *Approvals) Withdraw(id string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if at := slices.IndexFunc(d.requests, func(r *request) bool { return r.ID == id }); at >= 0 {
		d.drop(d.requests[at])
	}
}

// Expire drops the requests and answers that nobody came back for.
func (d *Approvals) Expire(now time.Time) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.expire(now)
}

func (d *Approvals) expire(now time.Time) {
	for _, r := range slices.Clone(d.requests) {
		if now.After(r.Expires) {
			d.drop(r)
		}
	}
}

func (d *Approvals) list(context.Context, *gate.Call, api.None) (api.ApprovalListResult, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.expire(time.Now())
	open := []api.Approval{}
	for _, r := range d.requests {
		if r.decision == "" {
			open = append(open, r.Approval)
		}
	}
	return api.ApprovalListResult{Approvals: open}, nil
}

// Register adds the owner's commands to the catalog.
func (d *Approvals) Register(catalog gate.Catalog) {
	gate.Handle(catalog, api.ApprovalList, d.list)
	gate.Handle(catalog, api.ApprovalResolve, d.resolve)
	gate.Handle(catalog, api.GrantSet, d.setGrant)
	gate.Handle(catalog, api.GrantList, d.listGrants)
	gate.Handle(catalog, api.GrantRevoke, d.revokeGrants)
}
