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

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/bundle"
	"github.com/tabwire/tabwire/internal/home"
)

// Managed is the browser that Tabwire runs itself. It starts again whenever it is needed and has exited.
type Managed struct {
	Home home.Dir
	// Name and Path choose the browser; both may be empty.
	Name, Path string
	Headless   bool
	Args       []string
	// Address and Token pair the extension.
	Address, Token string
	Log            *slog.Logger

	mu      sync.Mutex
	running *process
	stopped bool
}

// Ensure starts the browser unless it runs. The channel closes when it exits.
func (m *Managed) Ensure(ctx context.Context) (<-chan struct{}, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.stopped {
		return nil, api.Errorf(api.CodeNoBrowser, "The daemon is stopping.")
	}
	if m.running == nil || m.running.hasExited() {
		// The browser is for every caller, so it does not end with the one who happened to start it.
		started, err := m.start(context.WithoutCancel(ctx))
		if err != nil {
			return nil, err
		}
		m.running = started
	}
	return m.running.exited, nil
}

func (m *Managed) start(ctx context.Context) (started *process, err error) {
	name, executable := cmp.Or(filepath.Base(strings.ToLower(m.Name)), "."), m.Path
	if executable == "" {
		if name, executable, err = host.find(m.Name); err != nil {
			return nil, err
		}
	} else if name == "." || name == ".." {
		name = "chromium"
	}
	extension, err := m.writeExtension(name)
	if err != nil {
		return nil, err
	}
	headless := m.Headless || !host.hasDisplay()
	m.Log.Info("starting browser", "path", executable, "headless", headless)
	return startChromium(ctx, executable, append(flags(m.Home.Path("profiles", name), headless), m.Args...), extension)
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
	if err := bundle.Write(dir); err != nil {
		return "", err
	}
	pairing, err := json.Marshal(map[string]string{"address": m.Address, "token": m.Token, "profile": "managed " + browser})
	if err != nil {
		return "", err
	}
	return dir, os.WriteFile(filepath.Join(dir, "pairing.json"), pairing, 0o600)
}

func flags(profile string, headless bool) []string {
	flags := []string{
		"--user-data-dir=" + profile, "--no-first-run", "--no-default-browser-check", "--hide-crash-restore-bubble",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--window-size=1280,800",
		// Branded Chrome ignores --load-extension, and loads an extension only through the pipe.
		"--remote-debugging-pipe", "--enable-unsafe-extension-debugging",
		// The notice would change the viewport's size under an action, in a browser that is there for agents.
		"--silent-debugger-extension-api",
	}
	if headless {
		flags = append(flags, "--headless")
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // Chromium does not start as root without it
	}
	return flags
}

// Stop ends the browser for good.
func (m *Managed) Stop() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.stopped = true; m.running != nil {
		m.running.stop()
	}
}
