// Package events passes what happens in the daemon to those who may see it.
package events

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tabwire/tabwire/api"
)

// backlog is how many events a reader may fall behind before it loses some.
const backlog = 16_384

const maxFeeds = 256

// Notice is an event, with who may see it.
type Notice struct {
	Type string
	Data any
	// Scope is needed to see it. So is access to the sites of the URLs, and being Key or an admin, where those are set.
	Scope             api.Scope
	URL, AlsoURL, Key string
}

// Bus never makes a publisher wait. The zero value is ready for use.
type Bus struct {
	mu      sync.RWMutex
	readers map[*Reader]struct{}
	feeds   atomic.Int64
}

// Reader is one subscription.
type Reader struct {
	// Ready has a value whenever there may be something to take.
	Ready chan struct{}

	maySee  func(Notice) bool
	mu      sync.Mutex
	waiting []Notice
	lost    int
}

// Subscribe starts a subscription, which the function that it returns ends.
func (b *Bus) Subscribe(maySee func(Notice) bool) (*Reader, func()) {
	reader := &Reader{Ready: make(chan struct{}, 1), maySee: maySee}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.readers == nil {
		b.readers = map[*Reader]struct{}{}
	}
	b.readers[reader] = struct{}{}
	return reader, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.readers, reader)
	}
}

// SubscribeFeed is Subscribe for a caller from outside, of whom there may be only so many.
func (b *Bus) SubscribeFeed(maySee func(Notice) bool) (*Reader, func(), error) {
	if b.feeds.Add(1) > maxFeeds {
		b.feeds.Add(-1)
		return nil, nil, &api.Error{Code: api.CodeRateLimited, RetryAfter: 5, Message: fmt.Sprintf("%d event feeds are open.", maxFeeds), Hint: "Close one."}
	}
	reader, unsubscribe := b.Subscribe(maySee)
	return reader, sync.OnceFunc(func() {
		unsubscribe()
		b.feeds.Add(-1)
	}), nil
}

// Emit publishes one of the daemon's own events.
func (b *Bus) Emit(event api.Event, audience Notice) {
	event.Time = time.Now().UTC()
	audience.Type, audience.Data = event.Type, event
	b.Publish(audience)
}

// Publish hands the notice to each reader that may see it.
func (b *Bus) Publish(notice Notice) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	for reader := range b.readers {
		if reader.maySee(notice) {
			reader.Add(notice)
		}
	}
}

// Add gives this reader alone a notice, unchecked.
func (r *Reader) Add(notice Notice) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.waiting) < backlog {
		r.waiting = append(r.waiting, notice)
	} else {
		r.lost++
	}
	select {
	case r.Ready <- struct{}{}:
	default:
	}
}

// Take returns what is waiting. Any loss is the last of it.
func (r *Reader) Take() []Notice {
	r.mu.Lock()
	defer r.mu.Unlock()
	taken := r.waiting
	if r.lost > 0 {
		loss := api.Event{Type: api.EventsLost, Time: time.Now().UTC(), Lost: r.lost}
		taken = append(taken, Notice{Type: loss.Type, Data: loss})
	}
	r.waiting, r.lost = nil, 0
	return taken
}
