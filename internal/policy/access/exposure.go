package access

import (
	"slices"
	"sync"
)

const maxExposure = 100

// Exposure remembers the untrusted sites that each key has read, any of which may have misled its agent.
type Exposure struct {
	mu      sync.Mutex
	origins map[string][]string
}

// Note adds the address's site, unless that is trusted.
func (e *Exposure) Note(p Principal, address string) {
	origin := p.Sites.Distrusted(address)
	if origin == "" {
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.origins == nil {
		e.origins = map[string][]string{}
	}
	if earlier := e.origins[p.Name]; len(earlier) == 0 || earlier[0] != origin {
		all := append([]string{origin}, slices.DeleteFunc(slices.Clone(earlier), func(one string) bool { return one == origin })...)
		e.origins[p.Name] = all[:min(len(all), maxExposure)]
	}
}

// Of lists them, the latest first.
func (e *Exposure) Of(p Principal) []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.origins[p.Name])
}
