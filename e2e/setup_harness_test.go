package e2e

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

// A setup is a browser and the way that it is connected. $TABWIRE_SETUP picks the one that the suite runs on.
type setup string

const (
	managedChromium setup = "chromium"
	managedFirefox  setup = "firefox"
	// ownFirefox has the extension alone, paired by the native host.
	ownFirefox setup = "own-firefox"
	// nativeChromium has its link carried by the native host.
	nativeChromium setup = "native"
)

var current = setup(cmp.Or(os.Getenv("TABWIRE_SETUP"), string(managedChromium)))

var isFirefox = current == managedFirefox || current == ownFirefox

// realInput is what a page finds in isTrusted.
var realInput = fmt.Sprint(current != ownFirefox)

// notIn skips a test of something that docs/browsers.md lists as different there.
func notIn(t *testing.T, why string, setups ...setup) {
	t.Helper()
	if slices.Contains(setups, current) {
		t.Skip(why)
	}
}

func notInFirefox(t *testing.T, why string) {
	t.Helper()
	notIn(t, why, managedFirefox, ownFirefox)
}

// runsOnce is for a test that chooses its own browser, whatever the setup.
func runsOnce(t *testing.T) {
	t.Helper()
	notIn(t, "it sets up its own browser", managedFirefox, ownFirefox, nativeChromium)
}

// isSlow leaves a test to "make test-all", which keeps "make test" within its time.
func isSlow(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("it is slow")
	}
}

func needsFrames(t *testing.T) {
	t.Helper()
	notIn(t, "observers and animations of a background tab run only once a second", ownFirefox)
}

func needsRealInput(t *testing.T) {
	t.Helper()
	notIn(t, "the extension alone has no real input", ownFirefox)
}

// startSetup starts a daemon with a browser of the current setup, in a machine at root.
func startSetup(root string) (*daemon, error) {
	config := map[setup]string{managedChromium: debuggable, nativeChromium: "[server]\nwebsocket = false\n"}[current]
	m, err := machineAt(root, config)
	if err != nil {
		return nil, err
	}
	if current == managedChromium || current == managedFirefox {
		return m.launch(append(slices.Clone(upHeadless), "--browser", string(current))...)
	}
	name := map[setup]string{ownFirefox: "firefox", nativeChromium: "chromium"}[current]
	if out, err := m.command(context.Background(), "install", "--browser", name).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("install: %w\n%s", err, out)
	}
	d, err := m.launch(serveOnLoopback...)
	if err != nil {
		return nil, err
	}
	if d.quitBrowser, err = m.openBrowser(name, "--headless"); err == nil {
		err = m.awaitConnected()
	}
	if err != nil {
		d.stop()
	}
	return d, err
}

func (m *machine) awaitConnected() error {
	for giveUp := time.Now().Add(expect.Patience); time.Now().Before(giveUp); time.Sleep(100 * time.Millisecond) {
		if out, _ := m.command(context.Background(), "status").Output(); strings.Contains(string(out), "Connected: ") {
			return nil
		}
	}
	return errors.New("no browser connected")
}

func (m *machine) chromiumProfile() string { return filepath.Join(m.root, ".config", "chromium") }

// openBrowser is the person starting their own browser, with the extension loaded as install says.
func (m *machine) openBrowser(name string, flags ...string) (quit func(), err error) {
	var cmd *exec.Cmd
	if name == "firefox" {
		profile := filepath.Join(m.root, "firefox")
		err = m.prepareFirefox(profile)
		cmd = exec.Command(firstOnPath("firefox-esr", "firefox"), "--no-remote", "--profile", profile, "--width", "1280", "--height", "800")
	} else {
		// Branded Chrome ignores --load-extension.
		cmd = exec.Command(firstOnPath("chromium", "chromium-browser"), "--disable-gpu", "--no-first-run", "--window-size=1280,800",
			"--disable-background-networking", "--disable-component-update", "--remote-debugging-port=0",
			"--user-data-dir="+m.chromiumProfile(), "--load-extension="+filepath.Join(m.home, "extension"))
		if os.Geteuid() == 0 {
			cmd.Args = append(cmd.Args, "--no-sandbox")
		}
	}
	cmd.Args = append(append(cmd.Args, flags...), "about:blank")
	cmd.Env, cmd.SysProcAttr = append(slices.Clone(m.env), "MOZ_REMOTE_SETTINGS_DEVTOOLS=1"), &syscall.SysProcAttr{Setpgid: true}
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	return func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
	}, nil
}

func firstOnPath(names ...string) string {
	at := slices.IndexFunc(names, func(name string) bool {
		_, err := exec.LookPath(name)
		return err == nil
	})
	return names[max(at, 0)]
}

// prepareFirefox keeps Firefox's own way with background tabs, popups and focus. The person has allowed all that is optional.
func (m *machine) prepareFirefox(profile string) error {
	const id = "tabwire@tabwire.github.io"
	managedPrefs, err := os.ReadFile("../internal/browser/launch/firefox-prefs.js")
	_, quietPrefs, _ := strings.Cut(string(managedPrefs), "// Nothing may cover")
	prefs := `user_pref("xpinstall.signatures.required", false); user_pref("extensions.autoDisableScopes", 0);
		user_pref("extensions.webextensions.uuids", '{"` + id + `":"` + firefoxUUID + `"}'); user_pref("privacy.userContext.enabled", true); //` + quietPrefs
	allowed := `{"` + id + `":{"permissions":["userScripts","bookmarks","cookies","downloads","history"],"origins":["<all_urls>"],"data_collection":[]}}`
	extension, readErr := os.ReadFile(filepath.Join(m.home, "extension-firefox.xpi"))
	return errors.Join(err, readErr, os.MkdirAll(filepath.Join(profile, "extensions"), 0o700),
		os.WriteFile(filepath.Join(profile, "extensions", id+".xpi"), extension, 0o600),
		os.WriteFile(filepath.Join(profile, "user.js"), []byte(prefs), 0o600),
		os.WriteFile(filepath.Join(profile, "extension-preferences.json"), []byte(allowed), 0o600))
}
