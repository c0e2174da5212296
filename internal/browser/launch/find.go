// Package launch finds a browser, and runs it with the extension in a profile of Tabwire's own.
package launch

import (
	"os"
	"os/exec"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/browser/bundle"
)

type product struct {
	name string
	// commands are names on PATH; mac is the name of an app; windows is a path under a programs folder.
	commands     []string
	mac, windows string
}

var products = []product{
	{"chromium", []string{"chromium", "chromium-browser"}, "Chromium", `Chromium\Application\chrome.exe`},
	{"chrome", []string{"google-chrome", "google-chrome-stable", "/opt/google/chrome/chrome"}, "Google Chrome", `Google\Chrome\Application\chrome.exe`},
	{"edge", []string{"microsoft-edge", "microsoft-edge-stable"}, "Microsoft Edge", `Microsoft\Edge\Application\msedge.exe`},
	{"brave", []string{"brave-browser", "brave"}, "Brave Browser", `BraveSoftware\Brave-Browser\Application\brave.exe`},
	{"firefox", []string{"firefox", "firefox-esr"}, "Firefox", `Mozilla Firefox\firefox.exe`},
}

// FamilyOf says which build of the extension a browser takes.
func FamilyOf(name string) bundle.Family {
	if name == "firefox" {
		return bundle.Firefox
	}
	return bundle.Chromium
}

// Installed lists the names of the browsers on this machine.
func Installed() (names []string) {
	for _, p := range products {
		if _, _, err := host.find(p.name); err == nil {
			names = append(names, p.name)
		}
	}
	return names
}

// system is the machine, as far as finding a browser needs it.
type system struct {
	os       string
	getenv   func(string) string
	lookPath func(string) (string, error)
}

var host = system{runtime.GOOS, os.Getenv, exec.LookPath}

func (s system) candidates(p product) (paths []string) {
	switch s.os {
	case "darwin":
		for _, folder := range []string{"/Applications", path.Join(s.getenv("HOME"), "Applications")} {
			paths = append(paths, path.Join(folder, p.mac+".app/Contents/MacOS", strings.Replace(p.mac, "Firefox", "firefox", 1)))
		}
	case "windows":
		for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
			if folder := s.getenv(variable); folder != "" {
				paths = append(paths, folder+`\`+p.windows)
			}
		}
	}
	return append(paths, p.commands...)
}

// find returns the named browser or, without a name, the first that is installed.
func (s system) find(name string) (found, executable string, err error) {
	name = strings.ToLower(name)
	var names []string
	for _, p := range products {
		names = append(names, p.name)
		if name != "" && name != p.name {
			continue
		}
		for _, candidate := range s.candidates(p) {
			if executable, err := s.lookPath(candidate); err == nil {
				return p.name, executable, nil
			}
		}
	}
	switch {
	case name == "":
		name = "Chromium, Chrome, Edge, Brave or Firefox"
	case !slices.Contains(names, name):
		return "", "", api.Errorf(api.CodeUnsupported, "Tabwire cannot start the browser %s.", words.Quote(name)).WithHint("It starts %s.", strings.Join(names, ", "))
	}
	install := map[string]string{"darwin": "brew install --cask google-chrome", "windows": "winget install Google.Chrome"}[s.os]
	if install == "" {
		install = "sudo apt-get install chromium"
	}
	if name == "firefox" {
		install = strings.NewReplacer("google-chrome", "firefox", "Google.Chrome", "Mozilla.Firefox", "chromium", "firefox-esr").Replace(install)
	}
	return "", "", api.Errorf(api.CodeNoBrowser, "Tabwire did not find %s.", name).WithHint("Install a browser (%s), or set path under [browser] in config.toml.", install)
}

func (s system) hasDisplay() bool {
	return s.os == "darwin" || s.os == "windows" || s.getenv("DISPLAY") != "" || s.getenv("WAYLAND_DISPLAY") != ""
}
