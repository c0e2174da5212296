package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

// noisyChromium starts the browser without the flag that hides the notice about the debugger.
const noisyChromium = `#!/bin/sh
for flag; do
	shift
	[ "$flag" = --silent-debugger-extension-api ] || set -- "$@" "$flag"
done
exec chromium "$@"
`

func TestCancellingTheDebuggerNoticeStopsAgentsUntilResume(t *testing.T) {
	isSlow(t)
	t.Parallel()
	browser := filepath.Join(t.TempDir(), "chromium")
	expect.OK(t, os.WriteFile(browser, []byte(noisyChromium), 0o700))
	d := newDesktop(t, debuggable+fmt.Sprintf("path = %q\n", browser))
	a, owner := d.agent(t), d.person(t)
	d.openDiary(a.site)
	a.open(`<button onclick="did('trusted ' + event.isTrusted)">Press</button>`)

	// Alt+Shift+A moves the keyboard to the notice, where Cancel comes first.
	expect.Eventually(t, "the notice is cancelled", func() bool {
		d.input("key", "alt+shift+a", "space")
		return strings.Contains(a.try("read_page", nil).text, "denied: ")
	})
	expect.Contains(t, a.refused(api.CodeDenied, "click", args{"name": "Press"}), "resume")
	d.agent(t).refused(api.CodeDenied, "navigate", args{"url": a.page("")})
	a.refused(api.CodeDenied, "cookie_get", args{"url": a.origin})

	owner.opens(owner.does(`chrome.runtime.getURL("popup.html")`).(string), true)
	popup := owner.attach("/popup.html")
	isOffered := func() bool {
		return owner.evaluate(popup, `document.getElementById("paused")?.checked`) == true
	}
	expect.Eventually(t, "the popup shows the pause", isOffered)
	owner.evaluate(popup, `document.getElementById("paused").click()`)
	expect.Eventually(t, "the popup has resumed", func() bool {
		return owner.evaluate(popup, `document.getElementById("status").innerText`) == "Connected"
	})
	a.never("trusted false")
	a.never("trusted true")
	a.click(`button "Press"`)
	a.expect("trusted true")
}
