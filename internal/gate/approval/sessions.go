package approval

import (
	"context"
	"slices"
	"time"

	"github.com/tabwire/tabwire/internal/browser"
	"github.com/tabwire/tabwire/internal/gate"
)

const sessionLifetime = time.Hour

// sessionGrant is an answer that holds for one session, site and kind.
type sessionGrant struct {
	session      browser.SessionID
	origin, kind string
	expires      time.Time
}

// grantForSession also answers the session's other requests of that kind.
func (d *Approvals) grantForSession(answered *request) {
	d.sessionGrants = append(d.sessionGrants, sessionGrant{answered.session, answered.Origin, answered.Kind, time.Now().Add(sessionLifetime)})
	for _, r := range slices.Clone(d.requests) {
		if r.decision == "" && r.session == answered.session && r.Origin == answered.Origin && r.Kind == answered.Kind {
			d.decide(r, forSession)
		}
	}
}

func (d *Approvals) grantsOfSession(call *gate.Call) []sessionGrant {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.expire(time.Now())
	return slices.DeleteFunc(slices.Clone(d.sessionGrants), func(grant sessionGrant) bool { return grant.session != call.SessionID() })
}

// EndSession drops what the session has been allowed.
func (d *Approvals) EndSession(session browser.SessionID) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.sessionGrants = slices.DeleteFunc(d.sessionGrants, func(grant sessionGrant) bool { return grant.session == session })
}

// NeedOnce is Need for a question whose yes holds for the session, as far as it has the same topic.
func (d *Approvals) NeedOnce(ctx context.Context, call *gate.Call, topic string, q Question) error {
	grant := sessionGrant{session: call.SessionID(), origin: q.Origin, kind: q.Kind + " " + topic}
	isSame := func(other sessionGrant) bool { return other.origin == grant.origin && other.kind == grant.kind }
	if slices.ContainsFunc(d.grantsOfSession(call), isSame) {
		return nil
	}
	if err := d.Need(ctx, call, q); err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	grant.expires = time.Now().Add(sessionLifetime)
	d.sessionGrants = append(d.sessionGrants, grant)
	return nil
}
