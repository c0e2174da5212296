package gate

import (
	"context"
	"sync"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/browser"
	"github.com/tabwire/tabwire/internal/policy/access"
)

// holds are the sessions whose clients keep a connection open, by which the daemon learns of one that has been killed.
type holds struct {
	mu   sync.Mutex
	open map[browser.SessionID]int
	// lapsed are those whose last connection has closed.
	lapsed map[browser.SessionID]*time.Timer
}

// Hold ends the session some time after its last release, unless its client has been heard from again by then.
func (g *Gate) Hold(principal access.Principal, session string, grace time.Duration) (release func()) {
	h, end := &g.holds, &Call{Request: api.Request{Command: api.SessionEnd.Name, Session: session}, Principal: principal}
	id := end.SessionID()
	h.heardFrom(id)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.open == nil {
		h.open, h.lapsed = map[browser.SessionID]int{}, map[browser.SessionID]*time.Timer{}
	}
	h.open[id]++
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.open[id]--; h.open[id] > 0 {
			return
		}
		delete(h.open, id)
		// A key that cannot act has no tabs to close.
		if principal.Has(api.SessionEnd.Scope) {
			h.lapsed[id] = time.AfterFunc(grace, func() { g.Dispatch(context.Background(), end) })
		}
	}
}

func (h *holds) heardFrom(id browser.SessionID) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if timer := h.lapsed[id]; timer != nil {
		timer.Stop()
		delete(h.lapsed, id)
	}
}
