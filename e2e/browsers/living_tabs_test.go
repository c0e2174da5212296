package browsers

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestDiscardedTabsAreListedAsleepAndWokenOneByOne(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	a := harness.AgentWithPerson(t)
	owner := a.Daemon.Person(t)
	discarded := func() int {
		tab := owner.Opens(a.Page(`<button onclick="did('pressed')">Press</button>`), false)
		return int(owner.Does(`(await chrome.tabs.discard(%d)).id`, tab).(float64))
	}
	read, clicked, left, asleep := discarded(), discarded(), discarded(), discarded()
	expect.Contains(t, a.ListedTab(read), "unloaded")
	expect.Contains(t, a.Call("tab_get", args{"tabId": asleep}), "unloaded")
	expect.Contains(t, a.Call("read_page", args{"tabId": read}), `button "Press"`)
	expect.Lacks(t, a.Call("click", args{"tabId": clicked, "name": "Press"}), "trusted: false", "navigated")
	a.Expect("pressed")
	expect.Contains(t, a.Call("navigate", args{"tabId": left, "url": a.Page(`<h1>Elsewhere</h1>`)}), "Elsewhere")
	expect.Equal(t, owner.Sees(asleep, "discarded"), any(true))
	expect.Equal(t, owner.Sees(read, "active"), any(false))
	a.Call("tabs_close", args{"tabId": asleep})
}

func TestASessionKeepsItsTabThroughADiscard(t *testing.T) {
	t.Parallel()
	a := harness.AgentWithPerson(t)
	tab := harness.FirstTabIn(t, a.Open(`<button onclick="did('pressed')">Press</button>`))
	old := a.Ref(`button "Press"`)
	a.Daemon.Person(t).Does(`chrome.tabs.discard(%d)`, tab)
	a.Click(`button "Press"`)
	a.Expect("pressed")
	a.Refused(api.CodeStaleRef, "click", args{"ref": old})
}

func TestAPageServedByItsServiceWorkerIsDriven(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	a.Mux.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(w, `onactivate = (event) => event.waitUntil(clients.claim());
			const answers = {
				"/offline": "<button onclick='fetch(\"/answer\").then(r => r.text()).then(text => this.after(text))'>Ask</button>",
				"/answer": "From the worker",
			};
			onfetch = (event) => {
				const body = answers[new URL(event.request.url).pathname];
				if (body) event.respondWith(new Response(body, {headers: {"Content-Type": "text/html"}}));
			};`)
	})
	a.Open(`<a href=/offline>Next</a><script>
		navigator.serviceWorker.oncontrollerchange = () => did("controlled");
		navigator.serviceWorker.register("/worker.js");
	</script>`)
	a.Expect("controlled")
	expect.Contains(t, a.Click(`link "Next"`), `button "Ask"`)
	expect.Contains(t, a.Click(`button "Ask"`), "From the worker")
	expect.Contains(t, a.Call("navigate", args{"url": "reload"}), `button "Ask"`)
	expect.Lacks(t, a.Call("get_tabs", nil), "worker.js")
}

func TestTheBrowsersOwnPagesAreRefused(t *testing.T) {
	t.Parallel()
	a := harness.AgentWithPerson(t)
	owner := a.Daemon.Person(t)
	popup := owner.Does(`chrome.runtime.getURL("popup.html")`).(string)
	a.Open(`<h1>Home</h1>`)
	for _, url := range []string{"chrome://version", "about:version", popup, "view-source:" + a.Page("")} {
		for _, tool := range []string{"navigate", "tabs_create", "window_create", "tab_update"} {
			reply := a.Try(tool, args{"url": url})
			if !reply.Failed || !strings.Contains(reply.Text, "forbidden: ") && !strings.Contains(reply.Text, "bad_request: ") {
				t.Errorf("%s %s gave: %s", tool, url, reply.Text)
			}
		}
	}
	expect.Contains(t, a.Snapshot(), "Home")
	for _, url := range []string{"chrome://version", popup} {
		tab := owner.Opens(url, true)
		expect.Equal(t, a.ListedTab(tab), "")
		for _, tool := range []string{"read_page", "get_page_text", "screenshot", "read_console_messages", "tabs_close"} {
			a.Refused(api.CodeForbidden, tool, args{"tabId": tab})
		}
		a.Refused(api.CodeForbidden, "javascript_tool", args{"tabId": tab, "expression": "1"})
		a.Refused(api.CodeForbidden, "press_key", args{"tabId": tab, "key": "Enter"})
	}
}

func TestATabThatThePersonTakesToABrowserPageIsRefused(t *testing.T) {
	t.Parallel()
	a := harness.AgentWithPerson(t)
	owner := a.Daemon.Person(t)
	tab := harness.FirstTabIn(t, a.Open(`<h1>Home</h1>`))
	steer := func(url string) {
		owner.Does(`chrome.tabs.update(%d, {url: %q})`, tab, url)
		expect.Eventually(t, "the tab shows "+url, func() bool { return owner.Sees(tab, "url") == url && owner.Sees(tab, "status") == "complete" })
	}
	steer("chrome://version/")
	a.Refused(api.CodeForbidden, "read_page", nil)
	a.Refused(api.CodeForbidden, "screenshot", nil)
	steer(a.Page(`<button>Press</button>`))
	expect.Lacks(t, a.Click(`button "Press"`), "trusted: false")
	a.Refused(api.CodeForbidden, "navigate", args{"url": "back"})
}
