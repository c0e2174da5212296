package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/tabwire/tabwire/api"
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
	must(t, cmd.Start())
	b := &ownBrowser{quit: sync.OnceFunc(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
		eventually(t, "the browser's processes end", func() bool { return processesUsing(t, profile) == 0 })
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
	eventually(b.t, "the popup shows "+text, func() bool {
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

func TestThePersonsOwnBrowserIsPairedByHand(t *testing.T) {
	isSlow(t)
	t.Parallel()
	s, m := newSite(t), newMachine(t, "")
	d := m.start(t, serveOnLoopback...)
	c, _ := d.issueKey(t)
	wantFailure(t, tryListingTabs(t, c), api.CodeNoBrowser)

	b := startOwnBrowser(t, d)
	b.enter(d.Address, strings.Repeat("0", len(d.Token)))
	b.shows("The token is wrong")
	b.shows("Disconnected")
	b.pair(d)
	has(t, curlShopper(t, d.URL, c.Key)("tab.list", args{}), "about:blank")
	button := refIn(t, m.cli(t, "navigate", s.page(clickCounterPage)), `button "Count"`)

	t.Log("the tab and its refs outlast the daemon, also when the next one starts on demand")
	d.stop()
	b.shows("Disconnected")
	d = m.start(t, "serve", "--listen", d.Address)
	m.cli(t, "click", button)
	s.expect("click 1")
	d.stop()
	m.cli(t, "click", button)
	s.expect("click 2")
	b.shows("Connected")

	t.Log("no other profile stands in for a browser that is closed")
	b.quit()
	eventually(t, "the daemon misses the browser", func() bool { return strings.Contains(m.cli(t, "status"), "No browser") })
	has(t, m.cliFailure(t, "navigate", s.page(""), "--session", "new"), "no_browser")
	if _, err := os.Stat(filepath.Join(m.home, "profiles")); err == nil {
		t.Fatal("a managed browser was started")
	}
}

func TestEachSessionKeepsItsChoiceOfBrowser(t *testing.T) {
	t.Parallel()
	s, m := newSite(t), newMachine(t, "")
	d := m.start(t, upHeadless...)
	relay := m.addRelay(t)
	startOwnBrowser(t, relay).pair(relay)
	browsers := do(t, d.owner(""), api.BrowserList, api.None{}).Browsers
	equal(t, len(browsers), 2)
	var urls []string
	for _, browser := range browsers {
		urls = append(urls, s.page(""))
		do(t, d.owner(browser.Name), api.BrowserUse, api.BrowserUseParams{Name: browser.Name})
	}
	for i, browser := range browsers {
		do(t, d.owner(browser.Name), api.Navigate, api.NavigateParams{URL: urls[i]})
	}
	for i, browser := range browsers {
		tabs := m.cli(t, "tab", "list", "--browser", browser.Name)
		has(t, tabs, urls[i])
		lacks(t, tabs, urls[1-i])
	}
}
