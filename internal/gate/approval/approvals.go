// Package approval asks the person before a risky action, and keeps what they have granted.
package approval

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/config"
	"github.com/tabwire/tabwire/internal/base/events"
	"github.com/tabwire/tabwire/internal/base/home"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/browser"
	"github.com/tabwire/tabwire/internal/gate"
)

const (
	// lifetime is how long a request waits, and then how long its answer does.
	lifetime      = 15 * time.Minute
	maxOpenPerKey = 50
)

// Handoff is the kind of a request that the person act in a tab. No grant covers it.
const Handoff = "handoff"

const (
	once       = "once"
	forSession = "session"
	always     = "always"
	deny       = "deny"
)

// Question is what a call needs the person's answer to.
type Question struct {
	api.Approval
	// Digest is of what the call would do: an answer does not hold once that has changed.
	Digest string
	// MayChange is as in gate.Suspension. The request then stays open after gate.ErrRecheck, until the context ends.
	MayChange bool
	// Tab is the one that it is about, if any.
	Tab     browser.TabKey
	session browser.SessionID
}

type request struct {
	Question
	// subject names the call, so that its answer is kept for the same call if that begins anew.
	subject  string
	waiters  int
	decision string
	chosen   []string
	// isMoot says that its tab has closed.
	isMoot bool
	// closed closes when the request is answered, replaced, withdrawn or has expired.
	closed chan struct{}
}

// Approvals is the one queue of requests to the person.
type Approvals struct {
	Store  *store.Store
	Events *events.Bus
	Config *config.File
	// OnChange is called when the open requests have changed. It must not block.
	OnChange func()
	// OnPageGrants is called when what pages are granted has changed. It must not block either.
	OnPageGrants func()

	mu            sync.Mutex
	requests      []*request
	sessionGrants []sessionGrant
}

// Ask suspends the call, and returns nil once the person has approved. Their answer is used up by one call.
func (d *Approvals) Ask(ctx context.Context, call *gate.Call, q Question) error {
	q.Key, q.Session = call.Principal.Name, cmp.Or(call.Session, call.Principal.ForwardedFor)
	q.session, q.Wants = call.SessionID(), wants[q.Kind]
	note := func(what string) { call.Note = strings.TrimSpace(call.Note + " " + q.Kind + " " + what) }
	if d.Config.Settings().Safety.Confirm == config.Deny && q.Kind != Handoff {
		note("not granted")
		return api.Errorf(api.CodeDenied, "On %s this needs the owner's grant of %s, and was not done.", q.Origin, q.Kind).
			WithHint("Do without it, or tell the owner.")
	}
	for subject := call.Fingerprint(); ; {
		decision, err := d.await(ctx, call, q, subject)
		switch {
		case err != nil:
			return err
		case decision == deny:
			note("denied")
			return api.Errorf(api.CodeDenied, "The person said no.").WithHint("Do not try this another way. Ask them what they want instead.")
		case decision != "":
			note("approved " + decision)
			return nil
		case d.isReplaced(q, subject):
			return api.Errorf(api.CodeDenied, "The page changed, and a later call has asked about it anew. This one was not done.").WithHint("Send one call at a time.")
		}
	}
}

// await gives no decision if the request has expired, or another call has used its answer.
func (d *Approvals) await(ctx context.Context, call *gate.Call, q Question, subject string) (decision string, err error) {
	r, shown, err := d.open(q, subject)
	if err != nil {
		return "", err
	}
	// The request goes as soon as its action does, although a parked call hears of that only with its next caller.
	leave := sync.OnceFunc(func() { d.leave(r) })
	stop := context.AfterFunc(ctx, leave)
	err = call.Suspend(ctx, gate.Suspension{
		Pending: pending(shown), Answered: r.closed, MayChange: q.MayChange,
		Hear: func(ctx context.Context, request api.Request) (bool, error) { return d.hearCaller(ctx, request, shown) },
	})
	if !errors.Is(err, gate.ErrRecheck) {
		defer leave()
		stop()
	}
	if err != nil {
		return "", err
	}
	decision, isMoot := d.collect(r)
	if isMoot {
		return "", api.Errorf(api.CodeNoTab, "Tab %d has closed, so the request to the person is withdrawn.", q.Tab.ID).WithHint("Open the page again with navigate.")
	}
	if decision == always {
		// The grant may have been revoked while the call was parked.
		if isGranted, err := d.isGranted(ctx, q.Key, q.Kind, q.Origin); !isGranted {
			return "", err
		}
	}
	return decision, nil
}

func pending(a api.Approval) *api.Error {
	refusal := api.Errorf(api.CodeConfirmationPending, "The person has been asked to approve this (%s on %s), and has not answered. It was not done.", a.Kind, a.Origin).
		WithHint("Tell them to answer in the Tabwire window. Then send the same call again: their answer is kept for it.")
	if a.Kind == Handoff {
		refusal.Message, refusal.Hint = "The person has been asked, and has not finished yet.", "Send the same call again to go on waiting."
	}
	refusal.Approval = &a
	return refusal
}

// open returns the question's request, which is new unless an earlier call has asked the same.
func (d *Approvals) open(q Question, subject string) (*request, api.Approval, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.expire(time.Now())
	waiting := 0
	for _, r := range slices.Clone(d.requests) {
		switch {
		case r.Key != q.Key:
		case r.subject == subject && r.Digest == q.Digest:
			r.waiters++
			return r, r.Approval, nil
		case r.subject == subject:
			d.drop(r)
		case r.decision == "":
			waiting++
		}
	}
	if waiting >= maxOpenPerKey {
		refusal := api.Errorf(api.CodeRateLimited, "This key has %d requests waiting for the person.", waiting)
		refusal.RetryAfter = int(gate.Patience.Seconds())
		return nil, api.Approval{}, refusal.WithHint("Wait until they have answered some.")
	}
	q.ID, q.Created = "apr_"+home.RandomHex()[:8], time.Now().UTC().Truncate(time.Millisecond)
	q.Expires = q.Created.Add(lifetime)
	r := &request{Question: q, subject: subject, waiters: 1, closed: make(chan struct{})}
	d.requests = append(d.requests, r)
	d.announce(api.EventApprovalRequested, r)
	return r, r.Approval, nil
}

// collect takes the request's answer, unless another call has.
func (d *Approvals) collect(r *request) (decision string, isMoot bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if r.decision == once && !slices.Contains(d.requests, r) {
		return "", r.isMoot
	}
	d.drop(r)
	return r.decision, r.isMoot
}

// WithdrawClosed withdraws the requests about a browser's closed tabs.
func (d *Approvals) WithdrawClosed(link *browser.Link, isClosed func(browser.TabKey) bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, r := range slices.Clone(d.requests) {
		if r.decision == "" && r.Tab.ID != 0 && r.Browser == link.Name && isClosed(r.Tab) {
			r.isMoot = true
			d.drop(r)
		}
	}
}

func (d *Approvals) isReplaced(q Question, subject string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.ContainsFunc(d.requests, func(r *request) bool { return r.Key == q.Key && r.subject == subject && r.Digest != q.Digest })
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
	d.announce(api.EventApprovalClosed, r)
}

func (d *Approvals) announce(what string, r *request) {
	d.Events.Emit(api.Event{Type: what, Approval: new(r.Approval), Decision: r.decision}, events.Notice{Key: r.Key, URL: r.Origin})
	d.OnChange()
}

// leave withdraws an open request once no call waits for it.
func (d *Approvals) leave(r *request) {
	d.mu.Lock()
	defer d.mu.Unlock()
	r.waiters--
	if r.waiters == 0 && r.decision == "" {
		d.drop(r)
	}
}

// Expire drops the requests and answers that nobody came back for.
func (d *Approvals) Expire(now time.Time) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.expire(now)
}

func (d *Approvals) expire(now time.Time) {
	d.sessionGrants = slices.DeleteFunc(d.sessionGrants, func(grant sessionGrant) bool { return now.After(grant.expires) })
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
