package rest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/access"
	"github.com/tabwire/tabwire/internal/events"
)

const (
	feedHeartbeat = 15 * time.Second
	maxFeeds      = 256
)

func maySee(p access.Principal, notice events.Notice) bool {
	return (notice.Scope == "" || p.Has(notice.Scope)) && (notice.Key == "" || notice.Key == p.Name || p.Has(api.ScopeAdmin)) &&
		p.Sites.Permit(notice.URL) && p.Sites.Permit(notice.AlsoURL)
}

// events streams what the key may see, for as long as the key holds.
func (s *Server) events(w http.ResponseWriter, r *http.Request, principal access.Principal) {
	defer s.feeds.Add(-1)
	if s.feeds.Add(1) > maxFeeds {
		s.refuse(w, r, principal, &api.Error{Code: api.CodeRateLimited, RetryAfter: 5, Message: fmt.Sprintf("%d event feeds are open.", maxFeeds), Hint: "Close one."})
		return
	}
	reader, unsubscribe := s.Gate.Events.Subscribe(func(notice events.Notice) bool { return maySee(principal, notice) })
	defer unsubscribe()
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	heartbeat := time.NewTicker(feedHeartbeat)
	defer heartbeat.Stop()
	for send(w, reader.Take()) == nil {
		select {
		case <-reader.Ready:
		case <-heartbeat.C:
		case <-r.Context().Done():
			return
		}
		if _, err := s.Authenticator.Authenticate(r.Context(), bearerOf(r), peerOf(r)); err != nil {
			return
		}
	}
}

// send writes a comment where there is nothing to tell, which keeps proxies from closing the feed.
func send(w http.ResponseWriter, notices []events.Notice) error {
	defer limitWrite(w)()
	if len(notices) == 0 {
		fmt.Fprint(w, ":\n\n")
	}
	for _, notice := range notices {
		data, err := json.Marshal(notice.Data)
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", notice.Type, data)
	}
	return http.NewResponseController(w).Flush()
}
