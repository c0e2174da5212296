package e2e

import (
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestADialogIsReportedAndAnsweredExplicitly(t *testing.T) {
	t.Parallel()
	a := agentOnPage(t, `<button onclick="o.append('Sure: ' + confirm('Erase it?'))">Erase</button><button onclick="alert('First'); did(prompt('Name?', 'Bo'))">Ask</button><p id=o></p>`)
	expect.Contains(t, a.click(`"Erase"`), `confirm "Erase it?"`)
	expect.Contains(t, a.refused(api.CodeDialogOpen, "read_page", nil), "Erase it?")
	expect.Contains(t, a.call("handle_dialog", args{"accept": false}), "Sure: false")
	expect.Contains(t, a.click(`"Ask"`), `alert "First"`)
	expect.Contains(t, a.call("handle_dialog", args{"accept": true}), `prompt "Name?"`)
	a.call("handle_dialog", args{"accept": true, "text": "Zoë"})
	a.expect("Zoë")
	expect.Equal(t, a.try("handle_dialog", args{"accept": true}).failed, true)
}

func TestDialogsFromOtherMomentsAndPlaces(t *testing.T) {
	t.Parallel()
	pageVariants{
		"on mouse down":   `<button onmousedown="did(confirm('Sure?'))">Go</button>`,
		"after a request": `<button onclick="fetch('/helpers.js').then(() => did(confirm('Sure?')))">Go</button>`,
		"in a frame":      srcdocFrame("", `<button onclick="did(confirm('Sure?'))">Go</button>`),
	}.each(t, func(t *testing.T, a *agent) {
		expect.Contains(t, a.click(`"Go"`), `"Sure?"`)
		a.call("handle_dialog", args{"accept": true})
		a.expect("true")
	})
}

func TestADialogDuringLoadingIsReported(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	expect.Contains(t, a.try("navigate", args{"url": a.page(`<script>alert("Welcome")</script><h1>Inside</h1>`)}).text, "alert", `"Welcome"`)
	a.call("handle_dialog", args{"accept": true})
	expect.Contains(t, a.snapshot(), "Inside")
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
			expect.Contains(t, a.try(way, leave).text, "handle_dialog")
			expect.Lacks(t, a.call("handle_dialog", args{"accept": false}), "still loading", "navigated")
			expect.Contains(t, a.snapshot(), `value="draft"`)
			expect.Contains(t, a.try(way, leave).text, "handle_dialog")
			expect.Contains(t, a.call("handle_dialog", args{"accept": true}), "Elsewhere")
		})
	}
}
