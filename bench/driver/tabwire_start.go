package driver

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tabwire/tabwire/bench/arena"
)

type tabwireSetup struct {
	door       arena.Door
	headed     bool
	foreground bool
	firefox    bool
}

func (t tabwireSetup) start(ctx context.Context, a *arena.Arena) (arena.Driver, error) {
	home := filepath.Join(a.Dir, "home")
	if err := t.writeConfig(home); err != nil {
		return nil, err
	}
	env := []string{"TABWIRE_HOME=" + home, "MOZ_REMOTE_SETTINGS_DEVTOOLS=1"}
	args := []string{"up", "--listen", "127.0.0.1:0", "--json"}
	if t.headed {
		display, err := a.StartDesktop(ctx)
		if err != nil {
			return nil, err
		}
		env = append(env, display)
	} else {
		args = append(args, "--headless")
	}
	if t.firefox {
		args = append(args, "--browser", "firefox")
	}
	daemon, err := a.Spawn(env, a.Tabwire, args...)
	if err != nil {
		return nil, err
	}
	a.ToolPID = daemon.PID
	ready, err := daemon.ReadLine(ctx)
	if err != nil {
		return nil, err
	}
	var rest tabwireREST
	if err := json.Unmarshal(ready, &rest); err != nil {
		return nil, fmt.Errorf("the first line of `tabwire up`: %w", err)
	}
	if a.REST = rest.RESTClient; t.firefox {
		a.Observer = &arena.Observer{Evaluate: rest.observe}
	} else if err := a.ReadDebugPort(ctx, filepath.Join(home, "profiles", "chromium")); err != nil {
		return nil, err
	}

	d := tabwire{daemon: daemon, send: rest.send}
	switch t.door {
	case arena.DoorMCP:
		mcp, err := a.StartMCP(ctx, env, a.Tabwire, "mcp")
		if err != nil {
			return nil, err
		}
		d.send = tabwireMCP{mcp}.send
	case arena.DoorCLI:
		d.send = tabwireCLI{a.CommandLine(env, a.Tabwire)}.send
	}
	return d, t.openTab(ctx, d, rest, a.Site+"/small")
}

func (t tabwireSetup) writeConfig(home string) error {
	profile := filepath.Join(home, "profiles", "firefox")
	if err := os.MkdirAll(profile, 0o700); err != nil {
		return err
	} else if t.firefox {
		offline := `user_pref("services.settings.server", "data:,#remote-settings-dummy/v1"); user_pref("browser.safebrowsing.update.enabled", false);`
		return os.WriteFile(filepath.Join(profile, "prefs.js"), []byte(offline), 0o600)
	}
	config := "[browser]\nargs = [\"" + strings.Join(arena.SharedBrowserArgs, `", "`) + "\"]\n"
	return os.WriteFile(filepath.Join(home, "config.toml"), []byte(config), 0o600)
}

// openTab checks where the tab is by the tab list, since focus emulation makes a hidden page claim to be visible.
func (t tabwireSetup) openTab(ctx context.Context, d tabwire, rest tabwireREST, url string) error {
	command, params := "navigate", arena.Object{"url": url}
	if t.foreground {
		command, params["active"] = "tab.create", true
	}
	if _, err := d.send(ctx, command, params); err != nil {
		return fmt.Errorf("%s: %w", command, err)
	}
	return arena.Poll(ctx, 5*time.Second, func() error {
		result, err := rest.Post(ctx, "tab.list", arena.Object{})
		if err != nil {
			return err
		}
		var list struct {
			Tabs []struct {
				URL    string
				Active bool
			}
		}
		if err := json.Unmarshal(result, &list); err != nil {
			return err
		}
		for _, tab := range list.Tabs {
			if tab.URL == url && tab.Active == t.foreground {
				return nil
			}
		}
		return fmt.Errorf("no tab on %s with active=%t: %s", url, t.foreground, arena.Excerpt(string(result)))
	})
}
