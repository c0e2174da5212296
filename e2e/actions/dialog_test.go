package actions

import (
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestADialogIsReportedAndAnsweredExplicitly(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<button onclick="o.append('Sure: ' + confirm('Erase it?'))">Erase</button><button onclick="alert('First'); did(prompt('Name?', 'Bo'))">Ask</button><p id=o></p>`)
	expect.Contains(t, a.Click(`"Erase"`), `confirm "Erase it?"`)
	expect.Contains(t, a.Refused(api.CodeDialogOpen, "read_page", nil), "Erase it?")
	expect.Contains(t, a.Call("handle_dialog", args{"accept": false}), "Sure: false")
	expect.Contains(t, a.Click(`"Ask"`), `alert "First"`)
	expect.Contains(t, a.Call("handle_dialog", args{"accept": true}), `prompt "Name?"`)
	a.Call("handle_dialog", args{"accept": true, "text": "Zoë"})
	a.Expect("Zoë")
	expect.Equal(t, a.Try("handle_dialog", args{"accept": true}).Failed, true)
}

func TestDialogsFromOtherMomentsAndPlaces(t *testing.T) {
	t.Parallel()
	harness.PageVariants{
		"on mouse down":   `<button onmousedown="did(confirm('Sure?'))">Go</button>`,
		"after a request": `<button onclick="fetch('/helpers.js').then(() => did(confirm('Sure?')))">Go</button>`,
		"in a frame":      harness.SrcdocFrame("", `<button onclick="did(confirm('Sure?'))">Go</button>`),
	}.Each(t, func(t *testing.T, a *harness.Agent) {
		expect.Contains(t, a.Click(`"Go"`), `"Sure?"`)
		a.Call("handle_dialog", args{"accept": true})
		a.Expect("true")
	})
}

func TestADialogDuringLoadingIsReported(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	expect.Contains(t, a.Try("navigate", args{"url": a.Page(`<script>alert("Welcome")</script><h1>Inside</h1>`)}).Text, "alert", `"Welcome"`)
	a.Call("handle_dialog", args{"accept": true})
	expect.Contains(t, a.Snapshot(), "Inside")
}

func TestALeavePagePromptKeepsTheEditsUntilItIsAccepted(t *testing.T) {
	t.Parallel()
	harness.NeedsRealInput(t)
	for _, way := range []string{"navigate", "click"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			a := harness.NewAgent(t)
			next := a.Page(`<h1>Elsewhere</h1>`)
			a.Open(`<input><a href=` + next + `>Leave</a><script>onbeforeunload = e => e.preventDefault()</script>`)
			a.Call("type", args{"selector": "input", "text": "draft"})
			leave := map[string]args{"navigate": {"url": next}, "click": {"selector": "a"}}[way]
			expect.Contains(t, a.Try(way, leave).Text, "handle_dialog")
			expect.Lacks(t, a.Call("handle_dialog", args{"accept": false}), "still loading", "navigated")
			expect.Contains(t, a.Snapshot(), `value="draft"`)
			expect.Contains(t, a.Try(way, leave).Text, "handle_dialog")
			expect.Contains(t, a.Call("handle_dialog", args{"accept": true}), "Elsewhere")
		})
	}
}
