package e2e

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const badge = `chrome.action.getBadgeText({})`

// tabsAt counts the browser's tabs on a site. It is asked of one of the extension's pages.
func (p *personsTab) tabsAt(url string) string {
	p.t.Helper()
	return p.run(`chrome.tabs.query({}).then((tabs) => tabs.filter((tab) => (tab.pendingUrl ?? tab.url).startsWith("` + url + `")).length)`)
}

func TestTrafficIsWatchedFromTheControllerPage(t *testing.T) {
	t.Parallel()
	d, s := newDesk(t), newChatSite(t)
	w := &watched{chatSite: s, Client: d.trusting(t, s).owner(""), daemon: d.daemon, account: api.Account{Site: s.url}}
	popup, page := d.open("popup.html"), d.open("controller.html")
	page.shows("Connected", "No site is watched.")
	expect.Equal(t, page.run(badge), "")
	page.fill("Site", "not a site")
	page.press("Watch")
	page.shows("is not a site")

	t.Log("it opens one tab, however often that is asked for")
	page.fill("Site", s.url+"/some/page")
	page.press("Keep its credentials")
	page.press("Watch")
	s.expect("anonymous")
	page.shows("● Recording", "default Present")
	expect.Equal(t, page.run(badge), "rec")
	popup.front().shows(strings.TrimPrefix(s.url, "http://"))
	page.front().press("Show tab")
	expect.Equal(t, w.openTab().Opened, false)
	expect.Equal(t, page.tabsAt(s.url), "1")

	t.Log("a login gives credentials, endpoints and chunks, in the page and in the daemon's log")
	w.logIn("ada").run(`chat.claude("first")`)
	page.front().shows("Present Seen", "Credentials cookie", "New endpoint POST /api/organizations/{id}/chat_conversations/{id}/completion",
		"/completion → 200", `First chunk {"delta":null,"type":"message_start"}`, `complete, after 10 chunks. Last chunk: {"delta":null,"type":"message_stop"}`)
	expect.Contains(t, d.log(), "/completion", "status=200", "message_start", "Grüße", "reason=complete")
	expect.Lacks(t, page.text()+d.log()+page.run(`chrome.storage.local.get()`), s.cookie, s.csrf, s.bearer)

	t.Log("it all resumes in a new tab")
	do(t, w.Client, api.TabClose, api.TabParams{Page: w.tab})
	page.front().shows("default Missing")
	w.awaitLoad(func() { page.press("Open tab") })
	expect.Equal(t, w.openTab().Opened, false)
	expect.Equal(t, page.tabsAt(s.url), "1")
	w.logIn("bea").run(`chat.chatgpt("second")`)
	page.front().shows("New endpoint POST "+chatgptPath, "after 8 chunks")
	expect.Contains(t, d.cli(t, "traffic", "credentials", s.url, "--reveal", "--owner"), s.cookie+"bea")
	expect.Contains(t, d.log(), "second")

	page.press("Stop watching")
	page.shows("Not recording", "Not kept")
	expect.Equal(t, page.run(badge), "")
	page.press("Delete its endpoints")
	page.shows("No site is watched.")

	t.Log("opening it connects")
	d.stop()
	page.shows("Disconnected")
	t.Cleanup(func() { _ = d.command(context.Background(), "stop").Run() })
	d.open("controller.html").shows("Connected")
}

func TestTrafficOutlastsTheDaemonAndTheBrowser(t *testing.T) {
	isSlow(t)
	t.Parallel()
	d, s := newDesk(t), newChatSite(t)
	s.serve("/ping", "application/json", "{}")
	s.serve("/flood", "text/event-stream", strings.Repeat("data: "+strings.Repeat("x", 1<<20)+"\n\n", 7))
	w := d.watch(t, s, api.TrafficWatchParams{Credentials: true}).logIn("ada")
	tab := d.open(s.url)

	t.Log("what happens while the daemon is away is delivered once")
	d.whileAway(func() { tab.run(`chat.claude("unheard")`) })
	expect.Equal(t, outline(w.lastStream()), replyText("ada", "unheard")+" | complete")
	expect.Equal(t, fmt.Sprint(len(w.streams()), w.state().Lost), "1 0")
	expect.Contains(t, d.cli(t, "traffic", "credentials", s.url, "--reveal", "--owner"), s.cookie+"ada")

	t.Log("what does not fit is counted")
	d.whileAway(func() {
		for range 6 {
			tab.run(`fetch("/flood").then((reply) => reply.text()).then(() => 0)`)
		}
	})
	expect.Eventually(t, "the loss is told", func() bool { return w.state().Lost > 0 })
	for _, stream := range w.streams() {
		if isWhole := stream.Chunks == 7; !isWhole && stream.Reason == "complete" && stream.Cut == "" {
			t.Errorf("a stream of %d chunks passes for whole", stream.Chunks)
		}
	}

	t.Log("a new browser goes on watching, and the endpoints are still known")
	d.quit()
	d.whileAway(d.reopenBrowser)
	d.open(s.url).run(`fetch("/ping").then((reply) => reply.text())`)
	w.exchange("/ping")
	expect.Equal(t, w.endpoints()["POST /api/organizations/{id}/chat_conversations/{id}/completion"].Calls, 1)
}

func TestTrafficStopsWhileThePersonHasPaused(t *testing.T) {
	t.Parallel()
	d, s := newDesk(t), newChatSite(t)
	s.serve("/calls/", "application/json", "{}")
	w := d.watch(t, s, api.TrafficWatchParams{})
	tab, popup := d.open(s.url), d.open("popup.html")
	call := func(name string) { tab.run(`fetch("/calls/` + name + `").then((reply) => reply.text())`) }
	popup.press("Pause")
	expect.Eventually(t, "the pause shows", func() bool { return popup.run(badge) == "off" })
	call("private")
	expect.Contains(t, d.cliFailure(t, "traffic", "request", s.url+"/calls/agent", "--owner"), "paused")
	popup.press("Pause")
	expect.Eventually(t, "recording shows", func() bool { return popup.run(badge) == "rec" })
	call("public")
	w.exchange("/calls/public")
	expect.Lacks(t, jsonText(t, []any{w.events(""), w.endpoints()}), "private", "calls/agent")
}

func TestTrafficKeepsFirefoxContainersApart(t *testing.T) {
	t.Parallel()
	notIn(t, "only Firefox has containers", managedChromium, nativeChromium)
	s := newChatSite(t)
	personal := shared(t).watch(t, s, api.TrafficWatchParams{Credentials: true}).logIn("ada")
	work := *personal
	work.account.Account = "container-2"
	expect.Equal(t, work.openTab().Opened, true)
	expect.Eventually(t, "the second tab loads", func() bool { return strings.Count(fmt.Sprint(s.seen()), "anonymous") == 2 })
	work.logIn("bea")
	for user, w := range map[string]*watched{"ada": personal, "bea": &work} {
		w.run(`chat.claude("mine")`)
		expect.Equal(t, outline(w.lastStream()), replyText(user, "mine")+" | complete")
		expect.Equal(t, len(w.streams()), 1)
		expect.Contains(t, w.request(api.TrafficRequestParams{URL: organization + "/chat_conversations"}).Body, "Notes of "+user)
		expect.Contains(t, do(t, w.Client, api.TrafficCredentials, api.TrafficCredentialsParams{Account: w.account, Reveal: true}).Headers["cookie"], s.cookie+user)
		expect.Equal(t, w.openTab().Opened, false)
	}
}
