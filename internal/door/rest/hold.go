package rest

import (
	"net/http"
	"time"

	"github.com/tabwire/tabwire/internal/policy/access"
)

// HoldPath is the route that "tabwire mcp" keeps open, so that its session ends if it is killed. It is no public API.
const HoldPath = "/hold"

func (s *Server) hold(w http.ResponseWriter, r *http.Request, principal access.Principal) {
	// Across a network, a connection also ends when its client is only out of reach.
	grace := time.Minute
	if peerOf(r).IsLoopback() {
		grace = 3 * time.Second
	}
	defer s.Gate.Hold(principal, r.URL.Query().Get("session"), grace)()
	heartbeat := time.NewTicker(feedHeartbeat)
	defer heartbeat.Stop()
	for w.Header().Set("Content-Type", "text/event-stream"); send(w, nil) == nil; {
		select {
		case <-heartbeat.C:
		case <-r.Context().Done():
			return
		}
	}
}
