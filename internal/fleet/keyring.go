package fleet

import (
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/tabwire/tabwire/internal/base/config"
)

// keyring follows [fleet.keys] in config.toml, so that a pool can grow without a restart.
type keyring struct {
	path string
	log  *slog.Logger

	mu       sync.Mutex
	modified time.Time
	size     int64
	keys     map[string]string
}

// current returns a map that is never changed.
func (k *keyring) current() map[string]string {
	info, err := os.Stat(k.path)
	if err != nil {
		return nil
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if !info.ModTime().Equal(k.modified) || info.Size() != k.size {
		k.modified, k.size = info.ModTime(), info.Size()
		if settings, err := config.Load(k.path); err == nil {
			k.keys = settings.Fleet.Keys
		} else {
			k.log.Warn("the fleet's keys stay as they were", "error", err)
		}
	}
	return k.keys
}
