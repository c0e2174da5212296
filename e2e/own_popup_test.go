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

func TestThePopupPairsByCodeNamesAndPauses(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "")
	d := m.start(t, serveOnLoopback...)
	b := startOwnBrowser(t, d)
	code, _, _ := strings.Cut(m.cli(t, "pair"), "\n")
	b.enter("", code[:len(code)-4]+"0000")
	b.shows("The code is wrong")
	b.enter("", " "+strings.ToLower(code))
	b.shows("Connected")

	b.evaluate(b.popup, `document.getElementById("name").value = "Work laptop"`)
	b.press("Rename")
	expect.Eventually(t, "the name is taken", func() bool { return strings.Contains(m.cli(t, "status"), "Work laptop (") })
	d.stop()
	d = m.start(t, "serve", "--listen", d.Address)
	a := d.agent(t)
	a.call("browser_use", args{"name": "work LAPTOP"})
	a.open(`<script>document.title = "<b>Basket</b>"</script><button onclick="did('pressed')">Press</button>`)
	b.shows("<b>Basket</b>\nDriven by local · mcp-")

	t.Log("an optional permission is asked for when it is first needed")
	a.refused(api.CodeConfirmationPending, "cookie_get", args{"url": a.origin})
	b.target("popup.html#ask")
	b.shows("An agent wants to read and set cookies")
	b.press("Don’t allow")
	b.shows("You have not let agents")
	a.refused(api.CodeDenied, "cookie_get", args{"url": a.origin})

	t.Log("a pause ends a call that is running")
	pending := inBackground(t.Context(), d.owner("waiter"), api.Navigate, api.NavigateParams{URL: a.page(`<script>did("waiting")</script><script src=/held></script>`)})
	a.expect("waiting")
	b.press("Pause all agents")
	wantFailure(t, <-pending, api.CodeDenied)
	a.refused(api.CodeDenied, "click", args{"name": "Press"})
	a.refused(api.CodeDenied, "get_tabs", nil)
	expect.Contains(t, m.cli(t, "status"), "paused")
	b.press("Pause all agents")
	b.shows("Connected")
	a.call("click", args{"name": "Press"})
	a.expect("pressed")
}

// The extension is loaded without access to any site, and the person uses only the keyboard.
func TestSharedTabsNeedNoAccessToAllSites(t *testing.T) {
	isSlow(t)
	t.Parallel()
	m := machineWithDisplay(t, "")
	m.cli(t, "install", "--browser", "chromium")
	d := &desktop{m.start(t, serveOnLoopback...), t}
	path := filepath.Join(m.home, "extension", "manifest.json")
	manifest, err := os.ReadFile(path)
	expect.OK(t, err)
	expect.OK(t, os.WriteFile(path, []byte(strings.Replace(string(manifest), `"host_permissions"`, `"optional_host_permissions"`, 1)), 0o600))
	quit, err := m.openBrowser("chromium")
	expect.OK(t, err)
	t.Cleanup(quit)
	expect.OK(t, m.awaitConnected())
	a, tools := d.agent(t), dialDevtools(t, m.chromiumProfile())
	owner := &person{tools, tools.attach("/background.js")}
	private := owner.opens(a.page(`<h1>Private</h1>`), false)
	next := a.page(`<a href="` + a.otherPage(`<h1>Bank</h1>`) + `">Onward</a>`)
	owner.opens(a.page(`<script>document.title = "Notes"</script><a href="`+next+`">Next</a>`), true)
	d.awaitFront("Notes")
	a.refused(api.CodeUnsupported, "read_page", nil)

	d.input("key", "alt+shift+u")
	b := &ownBrowser{devtools: tools, popup: tools.attach("/popup.html")}
	b.shows("Connected")
	pressByKeys := func(id string) {
		expect.Eventually(t, "Tab reaches "+id, func() bool {
			b.send(b.popup, "Input.dispatchKeyEvent", args{"type": "rawKeyDown", "key": "Tab", "windowsVirtualKeyCode": 9}, nil)
			return strings.HasPrefix(b.evaluate(b.popup, "document.activeElement.id").(string), id)
		})
		d.input("key", "space")
	}
	pressByKeys("sharedOnly")
	b.shows("This tab")
	a.refused(api.CodeForbidden, "read_page", nil)
	pressByKeys("share-")
	b.shows("Unshare")
	d.input("key", "Escape")

	tabs := a.call("get_tabs", nil)
	expect.Contains(t, tabs, "Notes")
	expect.Lacks(t, tabs, fmt.Sprint(private), "about:blank")
	a.refused(api.CodeForbidden, "read_page", args{"tabId": private})
	a.refused(api.CodeForbidden, "tabs_create", nil)
	a.refused(api.CodeForbidden, "cookie_get", args{"url": a.origin})
	shared := firstTabIn(t, tabs)
	a.refused(api.CodeForbidden, "navigate", args{"tabId": shared, "url": a.otherOrigin})
	expect.Contains(t, a.call("click", args{"tabId": shared, "name": "Next"}), "Onward")
	left := a.call("click", args{"name": "Onward"})
	expect.Contains(t, left, "has not shared")
	expect.Lacks(t, left, "Bank")
	a.refused(api.CodeForbidden, "javascript_tool", args{"expression": "1"})
}
