package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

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
	expect.Contains(t, curlShopper(t, d.URL, c.Key)("tab.list", args{}), "about:blank")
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
	expect.Eventually(t, "the daemon misses the browser", func() bool { return strings.Contains(m.cli(t, "status"), "No browser") })
	expect.Contains(t, m.cliFailure(t, "navigate", s.page(""), "--session", "new"), "no_browser")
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
	expect.Equal(t, len(browsers), 2)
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
		expect.Contains(t, tabs, urls[i])
		expect.Lacks(t, tabs, urls[1-i])
	}
}
