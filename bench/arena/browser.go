package arena

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// SharedBrowserArgs go to the peers' browser and to Tabwire's. They keep it on loopback and let the observer in.
var SharedBrowserArgs = []string{
	"--remote-debugging-port=0",
	"--disable-background-networking",
	"--disable-component-update",
	"--disable-sync",
	"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*, EXCLUDE localhost",
}

// StartChromium starts the headless browser that a peer attaches to.
func (a *Arena) StartChromium(ctx context.Context) error {
	profile := filepath.Join(a.Dir, "profile")
	args := append([]string{"--headless", "--no-first-run", "--window-size=1280,800", "--user-data-dir=" + profile},
		SharedBrowserArgs...)
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	if _, err := a.Spawn(nil, a.Chromium, append(args, "about:blank")...); err != nil {
		return err
	}
	if err := a.ReadDebugPort(ctx, profile); err != nil {
		return err
	}
	_, err := findPage(ctx, a.DebugPort, "about:blank")
	return err
}

// ReadDebugPort waits for Chromium to write its port into the profile, and sets DebugPort.
func (a *Arena) ReadDebugPort(ctx context.Context, profile string) error {
	return Poll(ctx, 20*time.Second, func() error {
		content, err := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
		if err != nil {
			return err
		}
		port, _, complete := strings.Cut(string(content), "\n")
		if !complete {
			return errors.New("DevToolsActivePort holds no port")
		}
		a.DebugPort = port
		return nil
	})
}

// StartDesktop starts an X server with a window manager, and returns its DISPLAY setting.
func (a *Arena) StartDesktop(ctx context.Context) (string, error) {
	server, err := a.Spawn(nil, "Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp")
	if err != nil {
		return "", err
	}
	number, err := server.ReadLine(ctx)
	if err != nil {
		return "", fmt.Errorf("starting Xvfb: %w", err)
	}
	display := "DISPLAY=:" + strings.TrimSpace(string(number))
	manager, err := a.Spawn([]string{display, "HOME=" + a.Dir}, "openbox", "--startup", "echo ready")
	if err != nil {
		return "", err
	}
	if _, err := manager.ReadLine(ctx); err != nil {
		return "", fmt.Errorf("starting openbox: %w", err)
	}
	return display, nil
}
