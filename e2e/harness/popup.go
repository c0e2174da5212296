package harness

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

// PopupWindow is a Chromium that the person started, with the extension's popup open in a tab.
type PopupWindow struct {
	*Devtools
	Popup string
	Quit  func()
}

func StartOwnBrowser(t *testing.T, d *Daemon) *PopupWindow {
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
	cmd.Env = d.Env
	expect.OK(t, cmd.Start())
	b := &PopupWindow{Quit: sync.OnceFunc(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
		expect.Eventually(t, "the browser's processes end", func() bool { return ProcessesUsing(t, profile) == 0 })
	})}
	t.Cleanup(b.Quit)
	b.Devtools = DialDevtools(t, profile)
	popup := strings.Replace(b.Target("/background.js").URL, "background.js", "popup.html", 1)
	b.Send("", "Target.createTarget", Args{"url": popup}, nil)
	b.Popup = b.Attach(popup)
	b.Shows("Disconnected")
	return b
}

func (b *PopupWindow) Shows(text string) {
	b.T.Helper()
	expect.Eventually(b.T, "the popup shows "+text, func() bool {
		return strings.Contains(fmt.Sprint(b.Evaluate(b.Popup, "document.body?.innerText")), text)
	})
}

func (b *PopupWindow) Enter(address, token string) {
	b.T.Helper()
	for label, text := range map[string]string{"Relay address": address, "Token": token} {
		b.Evaluate(b.Popup, fmt.Sprintf(`{
			const field = [...document.querySelectorAll("label")].find((label) => label.innerText.includes(%q)).control;
			field.focus();
			field.select();
		}`, label))
		b.Send(b.Popup, "Input.insertText", Args{"text": text}, nil)
	}
	b.Evaluate(b.Popup, `document.querySelector("[type=submit]").click()`)
}

func (b *PopupWindow) Pair(d *Daemon) {
	b.T.Helper()
	b.Enter(d.Address, d.Token)
	b.Shows("Connected")
}

// Press clicks the popup's control whose label or text begins so.
func (b *PopupWindow) Press(label string) {
	b.T.Helper()
	control := controlNamed(label)
	expect.Eventually(b.T, "the popup has "+label, func() bool { return b.Evaluate(b.Popup, control+" !== undefined") == true })
	b.Evaluate(b.Popup, control+".click()")
}
