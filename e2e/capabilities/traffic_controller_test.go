package capabilities

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const badge = `chrome.action.getBadgeText({})`

// tabsAt counts the browser's tabs on a site. It is asked of one of the extension's pages.
func tabsAt(p *harness.UserTab, url string) string {
	p.T.Helper()
	return p.Run(`chrome.tabs.query({}).then((tabs) => tabs.filter((tab) => (tab.pendingUrl ?? tab.url).startsWith("` + url + `")).length)`)
}

func TestTrafficIsWatchedFromTheControllerPage(t *testing.T) {
	t.Parallel()
	d, s := harness.NewUserBrowser(t), newChatSite(t)
	w := &watched{chatSite: s, Client: trusting(t, d.Daemon, s).Owner(""), daemon: d.Daemon, account: api.Account{Site: s.url}}
	popup, page := d.Open("popup.html"), d.Open("controller.html")
	page.Shows("Connected", "No site is watched.")
	expect.Equal(t, page.Run(badge), "")
	page.Fill("Site", "not a site")
	page.Press("Watch")
	page.Shows("is not a site")

	t.Log("it opens one tab, however often that is asked for")
	page.Fill("Site", s.url+"/some/page")
	page.Press("Keep its credentials")
	page.Press("Watch")
	s.Expect("anonymous")
	page.Shows("● Recording", "default Present")
	expect.Equal(t, page.Run(badge), "rec")
	popup.Front().Shows(strings.TrimPrefix(s.url, "http://"))
	page.Front().Press("Show tab")
	expect.Equal(t, w.openTab().Opened, false)
	expect.Equal(t, tabsAt(page, s.url), "1")

	t.Log("a login gives credentials, endpoints and chunks, in the page and in the daemon's log")
	w.logIn("ada").run(`chat.claude("first")`)
	page.Front().Shows("Present Seen", "Credentials cookie", "New endpoint POST /api/organizations/{id}/chat_conversations/{id}/completion",
		"/completion → 200", `First chunk {"delta":null,"type":"message_start"}`, `complete, after 10 chunks. Last chunk: {"delta":null,"type":"message_stop"}`)
	expect.Contains(t, d.Log(), "/completion", "status=200", "message_start", "Grüße", "reason=complete")
	expect.Lacks(t, page.Text()+d.Log()+page.Run(`chrome.storage.local.get()`), s.cookie, s.csrf, s.bearer)

	t.Log("it all resumes in a new tab")
	harness.Do(t, w.Client, api.TabClose, api.TabParams{Page: w.tab})
	page.Front().Shows("default Missing")
	w.awaitLoad(func() { page.Press("Open tab") })
	expect.Equal(t, w.openTab().Opened, false)
	expect.Equal(t, tabsAt(page, s.url), "1")
	w.logIn("bea").run(`chat.chatgpt("second")`)
	page.Front().Shows("New endpoint POST "+chatgptPath, "after 8 chunks")
	expect.Contains(t, d.CLI(t, "traffic", "credentials", s.url, "--reveal", "--owner"), s.cookie+"bea")
	expect.Contains(t, d.Log(), "second")

	page.Press("Stop watching")
	page.Shows("Not recording", "Not kept")
	expect.Equal(t, page.Run(badge), "")
	page.Press("Delete its endpoints")
	page.Shows("Endpoints deleted")
	expect.Lacks(t, d.CLI(t, "traffic", "list", "--owner"), s.url)
}

func TestTrafficOutlastsTheDaemonAndTheBrowser(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	d, s := harness.NewUserBrowser(t), newChatSite(t)
	s.serve("/ping", "application/json", "{}")
	s.serve("/flood", "text/event-stream", strings.Repeat("data: "+strings.Repeat("x", 1<<20)+"\n\n", 7))
	w := watchSite(t, d.Daemon, s, api.TrafficWatchParams{Credentials: true}).logIn("ada")
	tab := d.Open(s.url)

	t.Log("what happens while the daemon is away is delivered once")
	d.WhileAway(func() { tab.Run(`chat.claude("unheard")`) })
	expect.Equal(t, outline(w.lastStream()), replyText("ada", "unheard")+" | complete")
	expect.Equal(t, fmt.Sprint(len(w.streams()), w.state().Lost), "1 0")
	expect.Contains(t, d.CLI(t, "traffic", "credentials", s.url, "--reveal", "--owner"), s.cookie+"ada")

	t.Log("what does not fit is counted")
	d.WhileAway(func() {
		for range 6 {
			tab.Run(`fetch("/flood").then((reply) => reply.text()).then(() => 0)`)
		}
	})
	expect.Eventually(t, "the loss is told", func() bool { return w.state().Lost > 0 })
	for _, stream := range w.streams() {
		if isWhole := stream.Chunks == 7; !isWhole && stream.Reason == "complete" && stream.Cut == "" {
			t.Errorf("a stream of %d chunks passes for whole", stream.Chunks)
		}
	}

	t.Log("a new browser goes on watching, and the endpoints are still known")
	d.Quit()
	d.WhileAway(d.ReopenBrowser)
	d.Open(s.url).Run(`fetch("/ping").then((reply) => reply.text())`)
	w.exchange("/ping")
	expect.Equal(t, w.endpoints()["POST /api/organizations/{id}/chat_conversations/{id}/completion"].Calls, 1)
}

func TestTrafficStopsWhileThePersonHasPaused(t *testing.T) {
	t.Parallel()
	d, s := harness.NewUserBrowser(t), newChatSite(t)
	s.serve("/calls/", "application/json", "{}")
	w := watchSite(t, d.Daemon, s, api.TrafficWatchParams{})
	tab, popup := d.Open(s.url), d.Open("popup.html")
	call := func(name string) { tab.Run(`fetch("/calls/` + name + `").then((reply) => reply.text())`) }
	popup.Press("Pause")
	expect.Eventually(t, "the pause shows", func() bool { return popup.Run(badge) == "off" })
	call("private")
	expect.Contains(t, d.CLIFailure(t, "traffic", "request", s.url+"/calls/agent", "--owner"), "paused")
	popup.Press("Pause")
	expect.Eventually(t, "recording shows", func() bool { return popup.Run(badge) == "rec" })
	call("public")
	w.exchange("/calls/public")
	expect.Lacks(t, harness.JSONText(t, []any{w.events(""), w.endpoints()}), "private", "calls/agent")
}

func TestTrafficKeepsFirefoxContainersApart(t *testing.T) {
	t.Parallel()
	harness.NotIn(t, "only Firefox has containers", harness.ManagedChromium, harness.NativeChromium)
	s := newChatSite(t)
	personal := watchSite(t, harness.SharedDaemon(t), s, api.TrafficWatchParams{Credentials: true}).logIn("ada")
	work := *personal
	work.account.Account = "container-2"
	expect.Equal(t, work.openTab().Opened, true)
	expect.Eventually(t, "the second tab loads", func() bool { return strings.Count(fmt.Sprint(s.Seen()), "anonymous") == 2 })
	work.logIn("bea")
	for user, w := range map[string]*watched{"ada": personal, "bea": &work} {
		w.run(`chat.claude("mine")`)
		expect.Equal(t, outline(w.lastStream()), replyText(user, "mine")+" | complete")
		expect.Equal(t, len(w.streams()), 1)
		expect.Contains(t, w.request(api.TrafficRequestParams{URL: organization + "/chat_conversations"}).Body, "Notes of "+user)
		expect.Contains(t, harness.Do(t, w.Client, api.TrafficCredentials, api.TrafficCredentialsParams{Account: w.account, Reveal: true}).Headers["cookie"], s.cookie+user)
		expect.Equal(t, w.openTab().Opened, false)
	}
}
