package rest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/tabwire/tabwire/internal/base/events"
	"github.com/tabwire/tabwire/internal/policy/access"
)

const feedHeartbeat = 15 * time.Second

// events streams what the key may see, for as long as the key holds. ?nodes=NAME,… keeps to some of the other nodes.
func (s *Server) events(w http.ResponseWriter, r *http.Request, principal access.Principal) {
	var nodes []string
	if r.URL.Query().Has("nodes") {
		nodes = append([]string{}, strings.Fields(strings.ReplaceAll(strings.ToLower(r.URL.Query().Get("nodes")), ",", " "))...)
	}
	reader, unsubscribe, err := s.Gate.Events.SubscribeFeed(principal.MaySee)
	if err == nil {
		defer unsubscribe()
		err = s.Follow(r.Context(), principal, nodes, reader.Add)
	}
	if err != nil {
		s.refuse(w, r, principal, err)
		return
	}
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
