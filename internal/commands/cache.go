package commands

import (
	"slices"
	"sync"
	"time"
)

const cacheLifetime = 30 * time.Minute

// cache keeps the values that were last used, for a while.
type cache[K comparable, V any] struct {
	capacity int
	mu       sync.Mutex
	// entries has the most recently used one last.
	entries []cacheEntry[K, V]
}

type cacheEntry[K comparable, V any] struct {
	key   K
	value V
	used  time.Time
}

func newCache[K comparable, V any](capacity int) *cache[K, V] {
	return &cache[K, V]{capacity: capacity}
}

func (c *cache[K, V]) put(key K, value V) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.remove(key)
	if c.entries = append(c.entries, cacheEntry[K, V]{key, value, time.Now()}); len(c.entries) > c.capacity {
		c.entries = slices.Delete(c.entries, 0, 1)
	}
}

func (c *cache[K, V]) get(key K) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	value, found := c.remove(key)
	if found {
		c.entries = append(c.entries, cacheEntry[K, V]{key, value, time.Now()})
	}
	return value, found
}

func (c *cache[K, V]) take(key K) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.remove(key)
}

func (c *cache[K, V]) remove(key K) (value V, found bool) {
	at := slices.IndexFunc(c.entries, func(entry cacheEntry[K, V]) bool { return entry.key == key })
	if at < 0 {
		return value, false
	}
	value = c.entries[at].value
	c.entries = slices.Delete(c.entries, at, at+1)
	return value, true
}

func (c *cache[K, V]) expire(now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries = slices.DeleteFunc(c.entries, func(entry cacheEntry[K, V]) bool { return now.Sub(entry.used) > cacheLifetime })
}
