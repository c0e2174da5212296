package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestDiscardedTabsAreListedAsleepAndWokenOneByOne(t *testing.T) {
	isSlow(t)
	t.Parallel()
	a := agentWithPerson(t)
	owner := a.daemon.person(t)
	discarded := func() int {
		tab := owner.opens(a.page(`<button onclick="did('pressed')">Press</button>`), false)
		return int(owner.does(`(await chrome.tabs.discard(%d)).id`, tab).(float64))
	}
	read, clicked, left, asleep := discarded(), discarded(), discarded(), discarded()
	expect.Contains(t, a.listedTab(read), "unloaded")
	expect.Contains(t, a.call("tab_get", args{"tabId": asleep}), "unloaded")
	expect.Contains(t, a.call("read_page", args{"tabId": read}), `button "Press"`)
	expect.Lacks(t, a.call("click", args{"tabId": clicked, "name": "Press"}), "trusted: false", "navigated")
	a.expect("pressed")
	expect.Contains(t, a.call("navigate", args{"tabId": left, "url": a.page(`<h1>Elsewhere</h1>`)}), "Elsewhere")
	expect.Equal(t, owner.sees(asleep, "discarded"), any(true))
	expect.Equal(t, owner.sees(read, "active"), any(false))
	a.call("tabs_close", args{"tabId": asleep})
}

func TestASessionKeepsItsTabThroughADiscard(t *testing.T) {
	t.Parallel()
	a := agentWithPerson(t)
	tab := firstTabIn(t, a.open(`<button onclick="did('pressed')">Press</button>`))
	old := a.ref(`button "Press"`)
	a.daemon.person(t).does(`chrome.tabs.discard(%d)`, tab)
	a.click(`button "Press"`)
	a.expect("pressed")
	a.refused(api.CodeStaleRef, "click", args{"ref": old})
}

func TestAPageServedByItsServiceWorkerIsDriven(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	a.mux.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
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
	a.open(`<a href=/offline>Next</a><script>
		navigator.serviceWorker.oncontrollerchange = () => did("controlled");
		navigator.serviceWorker.register("/worker.js");
	</script>`)
	a.expect("controlled")
	expect.Contains(t, a.click(`link "Next"`), `button "Ask"`)
	expect.Contains(t, a.click(`button "Ask"`), "From the worker")
	expect.Contains(t, a.call("navigate", args{"url": "reload"}), `button "Ask"`)
	expect.Lacks(t, a.call("get_tabs", nil), "worker.js")
}

func TestTheBrowsersOwnPagesAreRefused(t *testing.T) {
	t.Parallel()
	a := agentWithPerson(t)
	owner := a.daemon.person(t)
	popup := owner.does(`chrome.runtime.getURL("popup.html")`).(string)
	a.open(`<h1>Home</h1>`)
	for _, url := range []string{"chrome://version", "about:version", popup, "view-source:" + a.page("")} {
		for _, tool := range []string{"navigate", "tabs_create", "window_create", "tab_update"} {
			reply := a.try(tool, args{"url": url})
			if !reply.failed || !strings.Contains(reply.text, "forbidden: ") && !strings.Contains(reply.text, "bad_request: ") {
				t.Errorf("%s %s gave: %s", tool, url, reply.text)
			}
		}
	}
	expect.Contains(t, a.snapshot(), "Home")
	for _, url := range []string{"chrome://version", popup} {
		tab := owner.opens(url, true)
		expect.Equal(t, a.listedTab(tab), "")
		for _, tool := range []string{"read_page", "get_page_text", "screenshot", "read_console_messages", "tabs_close"} {
			a.refused(api.CodeForbidden, tool, args{"tabId": tab})
		}
		a.refused(api.CodeForbidden, "javascript_tool", args{"tabId": tab, "expression": "1"})
		a.refused(api.CodeForbidden, "press_key", args{"tabId": tab, "key": "Enter"})
	}
}

func TestATabThatThePersonTakesToABrowserPageIsRefused(t *testing.T) {
	t.Parallel()
	a := agentWithPerson(t)
	owner := a.daemon.person(t)
	tab := firstTabIn(t, a.open(`<h1>Home</h1>`))
	steer := func(url string) {
		owner.does(`chrome.tabs.update(%d, {url: %q})`, tab, url)
		expect.Eventually(t, "the tab shows "+url, func() bool { return owner.sees(tab, "url") == url && owner.sees(tab, "status") == "complete" })
	}
	steer("chrome://version/")
	a.refused(api.CodeForbidden, "read_page", nil)
	a.refused(api.CodeForbidden, "screenshot", nil)
	steer(a.page(`<button>Press</button>`))
	expect.Lacks(t, a.click(`button "Press"`), "trusted: false")
	a.refused(api.CodeForbidden, "navigate", args{"url": "back"})
}
