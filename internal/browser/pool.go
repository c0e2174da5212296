package browser

import (
	"slices"
	"strings"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
)

// claimIdle is how long after its last call a session keeps a browser from counting as free.
const claimIdle = 10 * time.Minute

// SetLabels gives every browser of this daemon those labels.
func (h *Hub) SetLabels(labels []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.labels = labels
}

// Labels are the daemon's, and the browser's product and whether it is managed.
func (h *Hub) Labels(link *Link) []string {
	owner := "own"
	if link.Managed {
		owner = "managed"
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	return append(slices.Clone(h.labels), familyOf(link.Hello), owner)
}

// HasLabels reports whether all that are wanted are there.
func HasLabels(held, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(label string) bool { return !slices.Contains(held, strings.ToLower(strings.TrimSpace(label))) })
}

// Knows reports whether a browser of that name has been paired.
func (h *Hub) Knows(name string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	_, err := h.choose("", name)
	return name != "" && err == nil
}

// Taken has the profiles in which other sessions are at work.
func (s *Sessions) Taken(besides SessionID) map[string]bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	taken := map[string]bool{}
	for id, one := range s.all {
		if id != besides && time.Since(one.used) < claimIdle {
			taken[one.Profile] = true
		}
	}
	return taken
}

// Claim gives the session a free browser with those labels, unless it has one.
func (h *Hub) Claim(id SessionID, labels []string) (*Link, error) {
	h.claiming.Lock()
	defer h.claiming.Unlock()
	fitting := slices.DeleteFunc(h.Connected(), func(link *Link) bool { return isProfile(link.Profile) || !HasLabels(h.Labels(link), labels) })
	own, taken := h.profileOf(id), h.Taken(id)
	at := slices.IndexFunc(fitting, func(link *Link) bool { return link.Profile == own && (h.claims[own] == id || !taken[own]) })
	if at < 0 {
		at = slices.IndexFunc(fitting, func(link *Link) bool { return !taken[link.Profile] })
	}
	if at < 0 {
		return nil, NoneFree(labels)
	}
	h.Use(id, fitting[at])
	h.claims[fitting[at].Profile] = id
	return fitting[at], nil
}

// NoneFree is the failure of a claim.
func NoneFree(labels []string) *api.Error {
	return api.Errorf(api.CodeNoBrowser, "No browser with the labels %s is free.", words.Quote(strings.Join(labels, ","))).
		WithHint("browser.list shows each one's labels. A browser is free once its sessions have ended, or been idle for %.0f minutes.", claimIdle.Minutes())
}
