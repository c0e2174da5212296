package safety

import (
	"fmt"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestAContentScriptReachesNeitherThePairingNorThePause(t *testing.T) {
	t.Parallel()
	d, s := harness.NewUserBrowser(t), harness.NewSite(t)
	tab := harness.Do(t, d.Owner("work"), api.Navigate, api.NavigateParams{URL: s.Page("<p>Hostile")}).TabID
	popup := d.Open("popup.html")
	popup.Run(fmt.Sprintf(`chrome.runtime.sendMessage({type: "pair", address: %q, token: %q})`, d.Address, d.Token))
	popup.Press("Pause all agents")
	popup.Shows("Paused")
	seen := popup.Run(fmt.Sprintf(`chrome.scripting.executeScript({target: {tabId: %d}, func: async () => {
		const seen = await Promise.all([chrome.storage.local.get(), chrome.storage.session?.get().catch(String), indexedDB.databases()]);
		await chrome.storage.local.set({controls: {paused: false}});
		return "seen " + JSON.stringify(seen);
	}})`, tab))
	expect.Contains(t, seen, "seen [{}")
	expect.Lacks(t, seen, d.Token, "tabwire")
	d.Quit()
	d.WhileAway(d.ReopenBrowser)
	expect.Contains(t, d.CLI(t, "status"), "paused")
}

func TestAPrivateWindowIsNotThereForAgents(t *testing.T) {
	t.Parallel()
	d, s := harness.NewUserBrowser(t), harness.NewSite(t)
	d.OpenPrivate(s.Page(`<script>did("open")</script>`) + "?diary")
	s.Expect("open")
	expect.Lacks(t, harness.SendText(t, d.Owner(""), "tab.list", args{})+harness.SendText(t, d.Owner(""), "tab.get", args{}), "diary")
}

func TestCookiesAreThoseOfTheTabsContainerAndPartition(t *testing.T) {
	t.Parallel()
	d, s := harness.SharedDaemon(t), harness.NewSite(t)
	c := d.RestSession(t)
	frame := s.OtherPage(`<script>document.cookie = "framed=1"; document.cookie = "framed=2; Path=/page1; Secure; SameSite=None; Partitioned"; did("framed")</script>`)
	harness.Do(t, c, api.Navigate, api.NavigateParams{URL: s.Page(`<iframe src="` + frame + `"></iframe>`)})
	s.Expect("framed")
	expect.Contains(t, harness.SendText(t, c, "cookie.get", args{"url": frame}), `"framed"`)
	expect.Lacks(t, harness.SendText(t, d.Owner(""), "cookie.get", args{"url": frame}), `"framed"`)
	if harness.CurrentSetup != harness.OwnFirefox {
		return
	}

	own := harness.NewUserBrowser(t)
	signIn := func(account string) string {
		return s.Page(`<script>document.cookie = "who=` + account + `"; did("` + account + `")</script>`)
	}
	own.Open(signIn("home"))
	var work int
	_, err := fmt.Sscan(own.Open("popup.html").Run(`browser.tabs.create({url: "`+signIn("work")+`", cookieStoreId: "firefox-container-2"}).then(({id}) => id)`), &work)
	expect.OK(t, err)
	s.Expect("home", "work")
	harness.SendText(t, own.Owner(""), "cookie.set", args{"tabId": work, "cookie": args{"name": "added", "value": "1"}})
	inContainer, outside := harness.SendText(t, own.Owner(""), "cookie.get", args{"tabId": work}), harness.SendText(t, own.Owner(""), "cookie.get", args{"url": s.Origin})
	expect.Contains(t, inContainer, `"work"`, `"added"`)
	expect.Lacks(t, inContainer, `"home"`)
	expect.Contains(t, outside, `"home"`)
	expect.Lacks(t, outside, `"work"`, `"added"`)
}
