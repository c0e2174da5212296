package browsers

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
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
	harness.IsSlow(t)
	t.Parallel()
	browser := filepath.Join(t.TempDir(), "chromium")
	expect.OK(t, os.WriteFile(browser, []byte(noisyChromium), 0o700))
	d := harness.NewDesktop(t, harness.DebuggableConfig+fmt.Sprintf("path = %q\n", browser))
	a, owner := d.Agent(t), d.Person(t)
	d.OpenDiary(a.Site)
	a.Open(`<button onclick="did('trusted ' + event.isTrusted)">Press</button>`)

	// Alt+Shift+A moves the keyboard to the notice, where Cancel comes first.
	expect.Eventually(t, "the notice is cancelled", func() bool {
		d.Input("key", "alt+shift+a", "space")
		return strings.Contains(a.Try("read_page", nil).Text, "denied: ")
	})
	expect.Contains(t, a.Refused(api.CodeDenied, "click", args{"name": "Press"}), "resume")
	d.Agent(t).Refused(api.CodeDenied, "navigate", args{"url": a.Page("")})
	a.Refused(api.CodeDenied, "cookie_get", args{"url": a.Origin})

	owner.Opens(owner.Does(`chrome.runtime.getURL("popup.html")`).(string), true)
	popup := owner.Attach("/popup.html")
	isOffered := func() bool {
		return owner.Evaluate(popup, `document.getElementById("paused")?.checked`) == true
	}
	expect.Eventually(t, "the popup shows the pause", isOffered)
	owner.Evaluate(popup, `document.getElementById("paused").click()`)
	expect.Eventually(t, "the popup has resumed", func() bool {
		return owner.Evaluate(popup, `document.getElementById("status").innerText`) == "Connected"
	})
	a.Never("trusted false")
	a.Never("trusted true")
	a.Click(`button "Press"`)
	a.Expect("trusted true")
}
