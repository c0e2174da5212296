package browsers

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestTheLinkRecoversWhenTheWorkerIsKilled(t *testing.T) {
	t.Parallel()
	s, d := harness.NewSite(t), harness.NewMachine(t, harness.DebuggableConfig).Start(t, harness.UpHeadless...)
	c, tools := d.Owner("agent"), d.Devtools(t)
	button := harness.RefIn(t, harness.Do(t, c, api.Navigate, api.NavigateParams{URL: s.Page(harness.ClickCounterPage)}).Snapshot, `button "Count"`)
	harness.ScriptValue(t, c, "window.runs = 0")
	counted := harness.HeldScript
	counted.Expression = "runs++; " + counted.Expression
	pending := harness.InBackground(t.Context(), c, api.Evaluate, counted)
	s.Expect("holding")

	tools.Send("", "Target.closeTarget", args{"targetId": tools.Target("/background.js").TargetID}, nil)
	harness.WantFailure(t, <-pending, api.CodeBrowserLost)

	expect.Equal(t, harness.Do(t, c, api.Click, harness.ClickOnRef(button)).Trusted, true)
	s.Expect("click 1")
	expect.Equal(t, harness.ScriptValue(t, c, "runs"), "1")
	status, err := c.Status(t.Context())
	expect.OK(t, err)
	expect.Equal(t, status.Connected, true)
}

func TestTheFirstCallAfterALongIdleWorks(t *testing.T) {
	harness.IsSlow(t)
	// The browser has no debugging port, since an inspected worker is never put to sleep.
	s, d := harness.NewSite(t), harness.NewMachine(t, "").Start(t, harness.UpHeadless...)
	button := harness.RefIn(t, d.CLI(t, "navigate", s.Page(harness.ClickCounterPage)), `button "Count"`)
	// The time spent queueing behind other tests counts as idle too.
	idle := time.After(90 * time.Second)
	t.Parallel()
	<-idle
	d.CLI(t, "click", button)
	s.Expect("click 1")
}

func TestControlFollowsAPostThatRedirectsToAnotherSite(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	a.Mux.Handle("POST /pay", http.RedirectHandler(a.OtherPage(harness.ClickCounterPage), http.StatusSeeOther))
	a.Open(`<form method=post action=/pay><button>Pay</button></form>`)
	expect.Contains(t, a.Click(`button "Pay"`), a.OtherOrigin)
	a.Click(`button "Count"`)
	a.Expect("click 1")
}

func TestAPagesServiceWorkerIsNotTakenForATab(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	a.Mux.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(w, `onfetch = (event) => event.respondWith(fetch(event.request))`)
	})
	a.Open(harness.ClickCounterPage + `<script>navigator.serviceWorker.register("/worker.js"); navigator.serviceWorker.ready.then(() => did("active"))</script>`)
	a.Expect("active")
	a.Call("navigate", args{"url": "reload"})
	a.Click(`button "Count"`)
	a.Expect("click 1")
	expect.Lacks(t, a.Call("get_tabs", nil), a.Origin+"/worker.js")
	// A later test's site may get the same port.
	a.Call("javascript_tool", args{"expression": "navigator.serviceWorker.ready.then((worker) => worker.unregister())"})
}
