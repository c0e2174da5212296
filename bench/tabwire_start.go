package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

type tabwireSetup struct {
	door       door
	headed     bool
	foreground bool
	firefox    bool
}

func (t tabwireSetup) start(ctx context.Context, a *arena) (driver, error) {
	home := filepath.Join(a.dir, "home")
	if err := t.writeConfig(home); err != nil {
		return nil, err
	}
	env := []string{"TABWIRE_HOME=" + home}
	args := []string{"up", "--listen", "127.0.0.1:0", "--json"}
	if t.headed {
		display, err := a.startDesktop(ctx)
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
	daemon, err := a.spawn(env, a.tabwire, args...)
	if err != nil {
		return nil, err
	}
	a.toolPID = daemon.pid
	ready, err := daemon.readLine(ctx)
	if err != nil {
		return nil, err
	}
	var rest tabwireREST
	if err := json.Unmarshal(ready, &rest); err != nil {
		return nil, fmt.Errorf("the first line of `tabwire up`: %w", err)
	}
	if a.rest = rest; t.firefox {
		a.observer = &observer{evaluate: rest.observe}
	} else if err := a.readDebugPort(ctx, filepath.Join(home, "profiles", "chromium")); err != nil {
		return nil, err
	}

	d := tabwire{daemon: daemon, send: rest.send}
	switch t.door {
	case doorMCP:
		mcp, err := a.startMCP(ctx, env, a.tabwire, "mcp")
		if err != nil {
			return nil, err
		}
		d.send = tabwireMCP{mcp}.send
	case doorCLI:
		d.send = tabwireCLI{commandLine{a.tabwire, a.dir, environment(env)}}.send
	}
	return d, t.openTab(ctx, d, rest, a.site+"/small")
}

func (t tabwireSetup) writeConfig(home string) error {
	if err := os.Mkdir(home, 0o700); err != nil || t.firefox {
		return err
	}
	config := "[browser]\nargs = [\"" + strings.Join(sharedBrowserArgs, `", "`) + "\"]\n"
	return os.WriteFile(filepath.Join(home, "config.toml"), []byte(config), 0o600)
}

// openTab checks where the tab is by the tab list, since focus emulation makes a hidden page claim to be visible.
func (t tabwireSetup) openTab(ctx context.Context, d tabwire, rest tabwireREST, url string) error {
	command, params := "navigate", object{"url": url}
	if t.foreground {
		command, params["active"] = "tab.create", true
	}
	if _, err := d.send(ctx, command, params); err != nil {
		return fmt.Errorf("%s: %w", command, err)
	}
	return poll(ctx, 5*time.Second, func() error {
		result, err := rest.post(ctx, "tab.list", object{})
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
		return fmt.Errorf("no tab on %s with active=%t: %s", url, t.foreground, excerpt(string(result)))
	})
}
