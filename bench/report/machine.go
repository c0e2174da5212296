package report

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

func processorName() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // Without it there is no match.
	if match := regexp.MustCompile(`model name\s*: (.+)`).FindSubmatch(info); match != nil {
		return string(match[1])
	}
	return "an unknown processor"
}

// peerVersions reads what is installed, which need not be what is pinned.
func peerVersions(modules string) string {
	var versions []string
	for _, name := range []string{"@playwright/mcp", "chrome-devtools-mcp", "agent-browser"} {
		var manifest struct{ Version string }
		content, err := os.ReadFile(filepath.Join(modules, name, "package.json"))
		if err != nil || json.Unmarshal(content, &manifest) != nil {
			manifest.Version = "not installed"
		}
		versions = append(versions, name+" "+manifest.Version)
	}
	return strings.Join(versions, ", ")
}

func browserVersion(program string) string {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	out, err := exec.CommandContext(ctx, program, "--version").Output()
	if err != nil {
		return "Chromium of unknown version"
	}
	return strings.TrimSpace(string(out))
}
