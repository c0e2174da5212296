package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// sharedBrowserArgs go to the peers' browser and to Tabwire's. They keep it on loopback and let the observer in.
var sharedBrowserArgs = []string{
	"--remote-debugging-port=0",
	"--disable-background-networking",
	"--disable-component-update",
	"--disable-sync",
	"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*, EXCLUDE localhost",
}

// startChromium starts the headless browser that a peer attaches to.
func (a *arena) startChromium(ctx context.Context) error {
	profile := filepath.Join(a.dir, "profile")
	args := append([]string{"--headless", "--no-first-run", "--window-size=1280,800", "--user-data-dir=" + profile},
		sharedBrowserArgs...)
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	if _, err := a.spawn(nil, a.chromium, append(args, "about:blank")...); err != nil {
		return err
	}
	if err := a.readDebugPort(ctx, profile); err != nil {
		return err
	}
	_, err := findPage(ctx, a.debugPort, "about:blank")
	return err
}

func (a *arena) readDebugPort(ctx context.Context, profile string) error {
	return poll(ctx, 20*time.Second, func() error {
		content, err := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
		if err != nil {
			return err
		}
		port, _, complete := strings.Cut(string(content), "\n")
		if !complete {
			return errors.New("DevToolsActivePort holds no port")
		}
		a.debugPort = port
		return nil
	})
}

// startDesktop starts an X server with a window manager, and returns its DISPLAY setting.
func (a *arena) startDesktop(ctx context.Context) (string, error) {
	server, err := a.spawn(nil, "Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp")
	if err != nil {
		return "", err
	}
	number, err := server.readLine(ctx)
	if err != nil {
		return "", fmt.Errorf("starting Xvfb: %w", err)
	}
	display := "DISPLAY=:" + strings.TrimSpace(string(number))
	manager, err := a.spawn([]string{display, "HOME=" + a.dir}, "openbox", "--startup", "echo ready")
	if err != nil {
		return "", err
	}
	if _, err := manager.readLine(ctx); err != nil {
		return "", fmt.Errorf("starting openbox: %w", err)
	}
	return display, nil
}
