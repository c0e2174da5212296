package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

// ownBrowser is a Chromium that the person started, with the extension's popup open in a tab.
type ownBrowser struct {
	*devtools
	popup string
	quit  func()
}

func startOwnBrowser(t *testing.T, d *daemon) *ownBrowser {
	t.Helper()
	executable, err := exec.LookPath("chromium")
	if err != nil {
		executable, err = exec.LookPath("chromium-browser")
	}
	if err != nil {
		t.Fatal("this test needs chromium on PATH, since branded Chrome ignores --load-extension")
	}
	profile := t.TempDir()
	cmd := exec.Command(executable, "--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--remote-debugging-port=0", "--user-data-dir="+profile, "--load-extension="+d.Extension, "about:blank")
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	cmd.Env = d.env
	expect.OK(t, cmd.Start())
	b := &ownBrowser{quit: sync.OnceFunc(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
		expect.Eventually(t, "the browser's processes end", func() bool { return processesUsing(t, profile) == 0 })
	})}
	t.Cleanup(b.quit)
	b.devtools = dialDevtools(t, profile)
	popup := strings.Replace(b.target("/background.js").URL, "background.js", "popup.html", 1)
	b.send("", "Target.createTarget", args{"url": popup}, nil)
	b.popup = b.attach(popup)
	b.shows("Disconnected")
	return b
}

func (b *ownBrowser) shows(text string) {
	b.t.Helper()
	expect.Eventually(b.t, "the popup shows "+text, func() bool {
		return strings.Contains(fmt.Sprint(b.evaluate(b.popup, "document.body?.innerText")), text)
	})
}

func (b *ownBrowser) enter(address, token string) {
	b.t.Helper()
	for label, text := range map[string]string{"Relay address": address, "Token": token} {
		b.evaluate(b.popup, fmt.Sprintf(`{
			const field = [...document.querySelectorAll("label")].find((label) => label.innerText.includes(%q)).control;
			field.focus();
			field.select();
		}`, label))
		b.send(b.popup, "Input.insertText", args{"text": text}, nil)
	}
	b.evaluate(b.popup, `document.querySelector("[type=submit]").click()`)
}

func (b *ownBrowser) pair(d *daemon) {
	b.t.Helper()
	b.enter(d.Address, d.Token)
	b.shows("Connected")
}

// press clicks the popup's control whose label or text begins so.
func (b *ownBrowser) press(label string) {
	b.t.Helper()
	control := controlNamed(label)
	expect.Eventually(b.t, "the popup has "+label, func() bool { return b.evaluate(b.popup, control+" !== undefined") == true })
	b.evaluate(b.popup, control+".click()")
}
