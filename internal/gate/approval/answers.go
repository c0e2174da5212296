package approval

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/sites"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/gate"
)

func (d *Approvals) resolve(ctx context.Context, call *gate.Call, answer api.Answer) (api.Done, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.expire(time.Now())
	at := slices.IndexFunc(d.requests, func(r *request) bool {
		return strings.EqualFold(r.ID, strings.TrimSpace(answer.ID)) && r.decision == ""
	})
	if at < 0 {
		return api.Done{}, api.Errorf(api.CodeNotFound, "No request %s is waiting. It may have been answered, replaced or have expired.", words.Quote(answer.ID)).
			WithHint("See those that are with: tabwire approval list --owner")
	}
	r := d.requests[at]
	call.URL, call.Note = r.Origin, fmt.Sprintf("%s for %s: %s", r.Kind, r.Key, answer.Decision)
	r.chosen = slices.DeleteFunc(slices.Clone(r.Choices), func(choice string) bool { return answer.Choices != nil && !slices.Contains(answer.Choices, choice) })
	switch {
	case answer.Decision == forSession && (r.Kind == pageKind || r.Kind == Handoff || r.session.Name == ""):
		return api.Done{}, api.Errorf(api.CodeBadRequest, "This request is no session's, or cannot be allowed for one.").WithHint("Answer once instead.")
	case answer.Decision == forSession:
		d.grantForSession(r)
	case answer.Decision != always || r.Kind == pageKind:
		d.decide(r, answer.Decision)
	case r.Kind == Handoff:
		d.decide(r, once)
	default:
		if _, err := sites.Normalize(r.Origin); err != nil {
			return api.Done{}, api.AsError(err).WithHint("Answer once instead.")
		}
		return api.Done{Success: true}, d.grant(ctx, api.Grant{Key: r.Key, Origin: r.Origin, Scopes: []string{r.Kind}})
	}
	return api.Done{Success: true}, nil
}

func (d *Approvals) decide(r *request, decision string) {
	r.decision, r.Expires = decision, time.Now().Add(lifetime)
	d.close(r)
	// The grant speaks for a call that begins anew.
	if decision == always || decision == forSession {
		d.drop(r)
	}
}

// hearCaller takes the answer that a call brings from its own user, where the owner allows that.
// Without one, it reports whether the caller should go and ask.
func (d *Approvals) hearCaller(ctx context.Context, call api.Request, a api.Approval) (shouldAsk bool, err error) {
	if !call.CanAsk && call.Answer == nil || a.Kind == Handoff {
		return false, nil
	}
	mayAnswer, err := d.isGranted(ctx, a.Key, answerScope, a.Origin)
	switch {
	case err != nil || call.Answer == nil:
		return mayAnswer, err
	case !mayAnswer || call.Answer.Decision != once && call.Answer.Decision != deny:
		return false, api.Errorf(api.CodeForbidden, "This key may not give that answer.").WithHint("The person answers in the Tabwire window.")
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, r := range d.requests {
		if r.ID == a.ID && a.ID == call.Answer.ID && r.decision == "" {
			d.decide(r, call.Answer.Decision)
		}
	}
	return false, nil
}
