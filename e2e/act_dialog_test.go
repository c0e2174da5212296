package e2e

import (
	"testing"

	"github.com/tabwire/tabwire/api"
)

func TestADialogIsReportedAndAnsweredExplicitly(t *testing.T) {
	t.Parallel()
	a := agentOnPage(t, `<button onclick="o.append('Sure: ' + confirm('Erase it?'))">Erase</button><button onclick="alert('First'); did(prompt('Name?', 'Bo'))">Ask</button><p id=o></p>`)
	has(t, a.click(`"Erase"`), `confirm "Erase it?"`)
	has(t, a.refused(api.CodeDialogOpen, "read_page", nil), "Erase it?")
	has(t, a.call("handle_dialog", args{"accept": false}), "Sure: false")
	has(t, a.click(`"Ask"`), `alert "First"`)
	has(t, a.call("handle_dialog", args{"accept": true}), `prompt "Name?"`)
	a.call("handle_dialog", args{"accept": true, "text": "Zoë"})
	a.expect("Zoë")
	equal(t, a.try("handle_dialog", args{"accept": true}).failed, true)
}

func TestDialogsFromOtherMomentsAndPlaces(t *testing.T) {
	t.Parallel()
	pageVariants{
		"on mouse down":   `<button onmousedown="did(confirm('Sure?'))">Go</button>`,
		"after a request": `<button onclick="fetch('/helpers.js').then(() => did(confirm('Sure?')))">Go</button>`,
		"in a frame":      srcdocFrame("", `<button onclick="did(confirm('Sure?'))">Go</button>`),
	}.each(t, func(t *testing.T, a *agent) {
		has(t, a.click(`"Go"`), `"Sure?"`)
		a.call("handle_dialog", args{"accept": true})
		a.expect("true")
	})
}

func TestADialogDuringLoadingIsReported(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	has(t, a.try("navigate", args{"url": a.page(`<script>alert("Welcome")</script><h1>Inside</h1>`)}).text, "alert", `"Welcome"`)
	a.call("handle_dialog", args{"accept": true})
	has(t, a.snapshot(), "Inside")
}

func TestALeavePagePromptKeepsTheEditsUntilItIsAccepted(t *testing.T) {
	t.Parallel()
	needsRealInput(t)
	for _, way := range []string{"navigate", "click"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			a := newAgent(t)
			next := a.page(`<h1>Elsewhere</h1>`)
			a.open(`<input><a href=` + next + `>Leave</a><script>onbeforeunload = e => e.preventDefault()</script>`)
			a.call("type", args{"selector": "input", "text": "draft"})
			leave := map[string]args{"navigate": {"url": next}, "click": {"selector": "a"}}[way]
			has(t, a.try(way, leave).text, "handle_dialog")
			lacks(t, a.call("handle_dialog", args{"accept": false}), "still loading", "navigated")
			has(t, a.snapshot(), `value="draft"`)
			has(t, a.try(way, leave).text, "handle_dialog")
			has(t, a.call("handle_dialog", args{"accept": true}), "Elsewhere")
		})
	}
}
