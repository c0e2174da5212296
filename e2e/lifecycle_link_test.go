package e2e

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestTheLinkRecoversWhenTheWorkerIsKilled(t *testing.T) {
	t.Parallel()
	s, d := newSite(t), newMachine(t, debuggable).start(t, upHeadless...)
	c, tools := d.owner("agent"), d.devtools(t)
	button := refIn(t, do(t, c, api.Navigate, api.NavigateParams{URL: s.page(clickCounterPage)}).Snapshot, `button "Count"`)
	scriptValue(t, c, "window.runs = 0")
	counted := heldScript
	counted.Expression = "runs++; " + counted.Expression
	pending := inBackground(t.Context(), c, api.Evaluate, counted)
	s.expect("holding")

	tools.send("", "Target.closeTarget", args{"targetId": tools.target("/background.js").TargetID}, nil)
	wantFailure(t, <-pending, api.CodeBrowserLost)

	expect.Equal(t, do(t, c, api.Click, clickOnRef(button)).Trusted, true)
	s.expect("click 1")
	expect.Equal(t, scriptValue(t, c, "runs"), "1")
	status, err := c.Status(t.Context())
	expect.OK(t, err)
	expect.Equal(t, status.Connected, true)
}

func TestTheFirstCallAfterALongIdleWorks(t *testing.T) {
	isSlow(t)
	// The browser has no debugging port, since an inspected worker is never put to sleep.
	s, d := newSite(t), newMachine(t, "").start(t, upHeadless...)
	button := refIn(t, d.cli(t, "navigate", s.page(clickCounterPage)), `button "Count"`)
	// The time spent queueing behind other tests counts as idle too.
	idle := time.After(90 * time.Second)
	t.Parallel()
	<-idle
	d.cli(t, "click", button)
	s.expect("click 1")
}

func TestControlFollowsAPostThatRedirectsToAnotherSite(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	a.mux.Handle("POST /pay", http.RedirectHandler(a.otherPage(clickCounterPage), http.StatusSeeOther))
	a.open(`<form method=post action=/pay><button>Pay</button></form>`)
	expect.Contains(t, a.click(`button "Pay"`), a.otherOrigin)
	a.click(`button "Count"`)
	a.expect("click 1")
}

func TestAPagesServiceWorkerIsNotTakenForATab(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	a.mux.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(w, `onfetch = (event) => event.respondWith(fetch(event.request))`)
	})
	a.open(clickCounterPage + `<script>navigator.serviceWorker.register("/worker.js"); navigator.serviceWorker.ready.then(() => did("active"))</script>`)
	a.expect("active")
	a.call("navigate", args{"url": "reload"})
	a.click(`button "Count"`)
	a.expect("click 1")
	expect.Lacks(t, a.call("get_tabs", nil), a.origin+"/worker.js")
	// A later test's site may get the same port.
	a.call("javascript_tool", args{"expression": "navigator.serviceWorker.ready.then((worker) => worker.unregister())"})
}
