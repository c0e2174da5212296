package launch

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/home"
	"github.com/tabwire/tabwire/internal/browser/bundle"
)

// Managed is the browser that Tabwire runs itself. It starts again whenever it is needed and has exited.
type Managed struct {
	Home home.Dir
	// Name and Path choose the browser; both may be empty.
	Name, Path string
	Headless   bool
	Args       []string
	// Address and Token pair the extension.
	Address func() string
	Token   string
	Log     *slog.Logger

	firefox atomic.Pointer[process]
	mu      sync.Mutex
	running *process
	stopped bool
}

// Ensure starts the browser unless it runs. The channel closes when it exits.
func (m *Managed) Ensure(ctx context.Context, onRemote func(message string)) (<-chan struct{}, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.stopped {
		return nil, api.Errorf(api.CodeNoBrowser, "The daemon is stopping.")
	}
	if m.running == nil || m.running.hasExited() {
		// The browser is for every caller, so it does not end with the one who happened to start it.
		started, err := m.start(context.WithoutCancel(ctx), onRemote)
		if err != nil {
			return nil, err
		}
		m.running = started
	}
	return m.running.exited, nil
}

func (m *Managed) start(ctx context.Context, onRemote func(string)) (started *process, err error) {
	name, executable := cmp.Or(filepath.Base(strings.ToLower(m.Name)), "."), m.Path
	if executable == "" {
		if name, executable, err = host.find(m.Name); err != nil {
			return nil, err
		}
	} else if name == "." || name == ".." {
		name = "chromium"
		if strings.Contains(strings.ToLower(filepath.Base(executable)), "firefox") {
			name = "firefox"
		}
	}
	extension, err := m.writeExtension(name)
	if err != nil {
		return nil, err
	}
	headless := m.Headless || !host.hasDisplay()
	m.Log.Info("starting browser", "path", executable, "headless", headless)
	profile := m.Home.Path("profiles", name)
	if FamilyOf(name) == bundle.Chromium {
		return startChromium(ctx, executable, append(chromiumFlags(profile, headless), m.Args...), extension)
	}
	started, err = startFirefox(ctx, executable, append(firefoxFlags(profile, headless), m.Args...), profile, extension, onRemote)
	m.firefox.Store(started)
	return started, err
}

// writeExtension gives each build a folder of its own, which makes it a new extension to the browser.
// Under one name, the browser would go on running the worker that it has cached.
func (m *Managed) writeExtension(browser string) (string, error) {
	parent, build := m.Home.Path("profiles", browser+"-extension"), bundle.Build()
	earlier, _ := os.ReadDir(parent) // at first there is none
	for _, entry := range earlier {
		if entry.Name() != build {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name())) // one that stays is unused
		}
	}
	dir := filepath.Join(parent, build)
	if err := bundle.Write(dir, bundle.Flavor{Family: FamilyOf(browser), Managed: true}); err != nil {
		return "", err
	}
	pairing, err := json.Marshal(map[string]string{"address": m.Address(), "token": m.Token, "profile": "managed " + browser})
	if err != nil {
		return "", err
	}
	return dir, os.WriteFile(filepath.Join(dir, "pairing.json"), pairing, 0o600)
}

// Remote passes a WebDriver BiDi command to a running Firefox.
func (m *Managed) Remote(command string) {
	if firefox := m.firefox.Load(); firefox != nil {
		_ = firefox.send([]byte(command)) // it fails only as the browser exits, which ends the link too
	}
}

// Stop ends the browser for good.
func (m *Managed) Stop() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.stopped = true
	if m.running != nil {
		m.running.stop()
	}
}
