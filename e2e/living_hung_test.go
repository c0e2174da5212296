package e2e

import (
	"testing"

	"github.com/coder/websocket/wsjson"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

// The request is synchronous, so that the test hears of the loop although the page never runs again.
const endlessLoop = `<script>function spin() {
	const request = new XMLHttpRequest();
	request.open("POST", "/did", false);
	request.send("spinning");
	for (;;);
}</script><button onclick="spin()">Spin</button>`

// waysOutOfAHang each leave the tab, within the ten seconds that are promised.
var waysOutOfAHang = map[string]func(a *agent, tab int){
	"same-site": func(a *agent, tab int) {
		expect.Contains(a.t, a.call("navigate", args{"tabId": tab, "url": a.page(`<button>Calm</button>`), "timeout": 10000}), `button "Calm"`)
		a.click(`button "Calm"`)
	},
	"cross-site": func(a *agent, tab int) {
		expect.Contains(a.t, a.call("navigate", args{"tabId": tab, "url": a.otherPage(`<button>Calm</button>`), "timeout": 10000}), `button "Calm"`)
		a.click(`button "Calm"`)
	},
	"close": func(a *agent, tab int) {
		a.call("tabs_close", args{"tabId": tab})
		expect.Equal(a.t, a.listedTab(tab), "")
	},
}

func TestAHungPageTimesOutAloneAndCanBeLeft(t *testing.T) {
	t.Parallel()
	d := newMachine(t, debuggable).start(t, upHeadless...)
	other := d.agent(t)
	other.call("navigate", args{"url": other.otherPage(`<button>Fine</button>`)})
	for name, leave := range waysOutOfAHang {
		t.Run(name, func(t *testing.T) {
			a := d.agent(t)
			tab := firstTabIn(t, a.open(endlessLoop))
			expect.Contains(t, a.refused(api.CodeTimeout, "click", args{"name": "Spin", "timeout": 3000}), "outcome is unknown")
			a.expect("spinning")
			a.refused(api.CodeTimeout, "read_page", args{"timeout": 300})
			expect.Contains(t, a.listedTab(tab), a.origin)
			expect.Lacks(t, other.try("click", args{"name": "Fine"}).text, "timeout")
			leave(a, tab)
		})
	}
}

func TestAPageThatHungBeforeItWasTouchedCanBeLeft(t *testing.T) {
	isSlow(t)
	t.Parallel()
	d := newMachine(t, debuggable).start(t, upHeadless...)
	for name, leave := range waysOutOfAHang {
		t.Run(name, func(t *testing.T) {
			a := d.agent(t)
			tab := d.person(t).opens(a.page(endlessLoop+`<script>onload = () => held().then(spin)</script>`), false)
			a.release()
			a.expect("spinning")
			a.refused(api.CodeTimeout, "read_page", args{"tabId": tab, "timeout": 500})
			leave(a, tab)
		})
	}
}

func TestAPageThatHangsWhileLoadingCanBeLeft(t *testing.T) {
	isSlow(t)
	t.Parallel()
	a := agentAlone(t)
	tab := firstTabIn(t, a.open(`<p>Start</p>`))
	a.refused(api.CodeTimeout, "navigate", args{"url": a.page(endlessLoop + `<script>spin()</script>`), "timeout": 2000})
	a.expect("spinning")
	waysOutOfAHang["same-site"](a, tab)
}

func TestAHungFrameLeavesItsPageUsable(t *testing.T) {
	isSlow(t)
	t.Parallel()
	a := agentAlone(t)
	frame := a.otherPage(endlessLoop + `<script>held().then(spin)</script>`)
	a.open(`<button onclick="did('pressed')">Press</button><iframe src="` + frame + `"></iframe>`)
	a.release()
	a.expect("spinning")
	a.click(`button "Press"`)
	a.expect("pressed")
}

func TestACrashedTabIsReportedAndReloads(t *testing.T) {
	t.Parallel()
	a := agentWithPerson(t)
	tools := a.daemon.devtools(t)
	url := a.page(`<button>Press</button>`)
	a.call("navigate", args{"url": url})
	old := a.ref(`button "Press"`)
	session := tools.attach(url)
	atOnce(t, 2, func(t *testing.T, i int) {
		if i == 0 {
			a.expect("waiting")
			tools.tell(session, "Page.crash", args{})
			return
		}
		waiter := &agent{site: &site{t: t}, session: a.session}
		expect.Contains(t, waiter.refused(api.CodeNoTab, "javascript_tool", args{"expression": "did('waiting'), new Promise(() => {})", "timeout": 30000}), "crashed")
	})
	expect.Contains(t, a.refused(api.CodeNoTab, "read_page", nil), "crashed")
	expect.Contains(t, a.call("navigate", args{"url": "reload"}), `button "Press"`)
	a.refused(api.CodeStaleRef, "click", args{"ref": old})
	expect.Lacks(t, a.click(`button "Press"`), "trusted: false")
}

func TestATabThatCrashedBeforeItWasTouchedIsReported(t *testing.T) {
	t.Parallel()
	a := agentWithPerson(t)
	owner, url := a.daemon.person(t), a.page(`<button>Press</button>`)
	tab := owner.opens(url, false)
	session := owner.attach(url)
	owner.tell(session, "Page.crash", args{})
	for event := (struct{ Method string }{}); event.Method != "Inspector.targetCrashed"; {
		expect.OK(t, wsjson.Read(t.Context(), owner.socket, &event))
	}
	// The browser may count it as unloaded, and then it is woken like any other.
	if reply := a.try("read_page", args{"tabId": tab, "timeout": 10000}); reply.failed {
		expect.Contains(t, reply.text, "crashed")
	}
	expect.Contains(t, a.call("navigate", args{"tabId": tab, "url": "reload"}), `button "Press"`)
}

func TestAnEndlessScriptOfTheAgentIsStopped(t *testing.T) {
	t.Parallel()
	notInFirefox(t, "Firefox lets no extension stop a script")
	a := agentAlone(t)
	a.open(`<button>Calm</button>`)
	a.refused(api.CodeTimeout, "javascript_tool", args{"expression": "for (;;);", "timeout": 2000})
	a.click(`button "Calm"`)
}
