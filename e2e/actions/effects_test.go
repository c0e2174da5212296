package actions

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestAReplyShowsWhatTheClickBroughtAbout(t *testing.T) {
	t.Parallel()
	on := func(script string) string { return `<button onclick="` + script + `">Go</button><div id=o></div>` }
	const show = `o.append('Outcome')`
	large := harness.NumberedMarkup(5000, `<p>Filler %d</p>`)
	harness.PageVariants{
		"after a request":    on(`fetch('/helpers.js').then(r => r.text()).then(() => ` + show + `)`),
		"after two requests": on(`fetch('/helpers.js').then(() => fetch('/helpers.js?2')).then(() => ` + show + `)`),
		"after two frames":   on(`requestAnimationFrame(() => requestAnimationFrame(() => ` + show + `))`),
		"after one frame":    on(`requestAnimationFrame(() => ` + show + `)`),
		"after a timer":      on(`setTimeout(() => ` + show + `, 1)`),
		"after a message":    on(`onmessage = () => ` + show + `; postMessage(0)`),
		"after slow tasks":   on(`let n = 0; onmessage = () => { for (const end = Date.now() + 5; Date.now() < end;); ++n < 4 ? postMessage(0) : ` + show + ` }; postMessage(0)`),
		"by a size observer": on(`new ResizeObserver(() => o.innerText || ` + show + `).observe(o.appendChild(document.createElement('hr')))`),
		// The slow handler lets a frame come between the press and the click.
		"by a later observer": `<button onpointerdown="o.append(document.createElement('hr'))" onpointerup="for (const end = Date.now() + 40; Date.now() < end;);"
			onclick="new ResizeObserver(() => o.innerText || ` + show + `).observe(o.appendChild(document.createElement('hr')))">Go</button><div id=o></div>`,
		"by an observer's observer": on(`const watch = then => new IntersectionObserver((_, it) => { it.disconnect(); then() }).observe(o.appendChild(document.createElement('hr'))); watch(() => watch(() => ` + show + `))`),
		"by a class far away":       `<style>p{display:none}.on p{display:block}</style>` + on(`document.body.className = 'on'`) + `<div><p>Outcome</div>`,
		"by style alone":            `<style>p{display:none}:checked~p{display:block}</style><input type=checkbox aria-label=Go><p>Outcome`,
		"a popover":                 `<button popovertarget=p>Go</button><div popover id=p>Outcome</div>`,
		"details":                   `<details><summary>Go</summary>Outcome</details>`,
		"a field's value":           on(`i.value = 'Outcome'`) + `<div><input id=i></div>`,
		"in a closed root":          on(`r.append('Outcome')`) + `<script>r = o.attachShadow({mode: "closed"})</script>`,
		"in a frame":                on(`frames[0].document.body.append('Outcome')`) + harness.SrcdocFrame("", "<p>Frame"),
		"on a large page":           on(show) + large,
		"a toast, large page":       on(`document.body.insertAdjacentHTML('beforeend', '<div style=position:fixed;top:0;right:0>Outcome</div>')`) + large,
		"a browser's refusal":       `<form><input required id=i><button>Go</button></form><script>i.setCustomValidity("Outcome")</script>`,
		"a route change":            on(`history.pushState(0, '', '/Outcome')`),
		"an uncaught error":         on(`throw new Error('Outcome')`),
		"a rejection":               on(`Promise.reject(new Error('Outcome'))`),
		"a failed request":          on(`fetch('/Outcome')`),
	}.Each(t, func(t *testing.T, a *harness.Agent) {
		if strings.HasSuffix(t.Name(), "observer") {
			harness.NeedsFrames(t)
		}
		reply := a.Click(`"Go"`)
		expect.Contains(t, reply, "Outcome")
		expect.Lacks(t, reply, "Filler")
	})
}

func TestWhatArrivesLateComesWithTheNextReply(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<button id=a onclick="held().then(() => { o.append('Saved'); console.error('Late trouble'); did('done') })">Save</button><button id=b>Idle</button><p id=o></p>`)
	expect.Contains(t, a.Call("click", args{"selector": "#a"}), "Still loading", "/held")
	expect.Lacks(t, a.Call("click", args{"selector": "#b"}), "Still loading")
	a.Release()
	a.Expect("done")
	expect.Contains(t, a.Call("click", args{"selector": "#b"}), "Saved", "Late trouble")
}

func TestAHugeChangeIsSummarised(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<button onclick="for (let i = 0; i < 3000; i++) { o.append(Object.assign(document.createElement('p'), {textContent: 'Line ' + i})); i < 300 && console.error('Bad ' + i) }">Go</button><div id=o></div>`)
	reply := a.Click(`"Go"`)
	expect.Contains(t, reply, "Line 0")
	if len(reply) > 8000 {
		t.Fatalf("the reply has %d bytes", len(reply))
	}
}

func TestAClickRepliesWithTheNextPageOrTab(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	next := a.OtherPage(`<h1>Receipt</h1>`)
	a.Mux.Handle("/pay", http.RedirectHandler(next, http.StatusSeeOther))
	a.Open(`<a target=_blank href=` + next + `>Preview</a><form method=post action=/pay><button>Pay</button></form>`)
	expect.Contains(t, a.Click(`"Preview"`), "opened tab", next)
	expect.Contains(t, a.Click(`"Pay"`), "navigated", next, `heading "Receipt"`)
}

func TestNavigationOutcomes(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	a.Mux.HandleFunc("/broken", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	a.Mux.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound))
	expect.Contains(t, a.Refused(api.CodeNavigationFailed, "navigate", args{"url": a.Origin + "/broken"}), "ERR")
	expect.Contains(t, a.Refused(api.CodeNavigationFailed, "navigate", args{"url": a.Origin + "/loop"}), "REDIRECT")
	expect.Contains(t, a.Call("navigate", args{"url": a.Origin + "/missing"}), "HTTP 404")
	expect.Contains(t, a.Open(`<script>location.replace("`+a.Page("Landed")+`")</script>`), "Landed")
	a.Refused(api.CodeNavigationFailed, "navigate", args{"url": "forward"})
	expect.Contains(t, a.Open(`<h1>Usable</h1><img src=/held><a href=/broken>Dead</a>`), "Usable")
	if reply := a.Try("click", args{"selector": "a"}); !strings.Contains(reply.Text, "ERR") {
		t.Fatalf("a dead link gave:\n%s", reply.Text)
	}
}

func TestWaitForTextSelectorAndURL(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<p id=s>Busy</p><p hidden>All done</p><script>held().then(() => { s.outerHTML = "<p>All <b>done</b>"; location.hash = "ready" })</script>`)
	a.Refused(api.CodeTimeout, "wait_for", args{"text": "All done", "timeout": 500})
	a.Release()
	a.Call("wait_for", args{"text": "All done"})
	a.Call("wait_for", args{"selector": "#s", "state": "detached"})
	a.Call("wait_for", args{"url": "page*#ready"})
}

func TestDebouncedSuggestionsAreInTheReply(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<input aria-label=City oninput="clearTimeout(window.wait); wait = setTimeout(() => o.append(value + 'bon'), 300)"><p id=o>`)
	expect.Contains(t, a.Call("type", args{"name": "City", "text": "Lis"}), "Lisbon")
}

func TestValuesThatThePageTakesBackAreReported(t *testing.T) {
	t.Parallel()
	const forgetful = ` onblur="value = ''" onkeydown="if (event.key == 'Enter') value = ''">`
	a := harness.AgentOnPage(t, `<input aria-label=From`+forgetful+`<input aria-label=To`+forgetful+`<input aria-label=Note>`)
	expect.Contains(t, a.Call("type", args{"name": "From", "text": "soon", "submit": true}), "field is empty")
	expect.Contains(t, a.Try("form_input", harness.ByLabels("From", "a", "To", "b")).Text, "failed From", "failed To")
	missing := harness.ByLabels("Note", "kept", "Nowhere", "x", "To", "y")
	missing["timeout"] = 1500
	expect.Contains(t, a.Try("form_input", missing).Text, `value="kept"`, "failed Nowhere", "Not tried: To")
}

func TestAnEditorThatIsAFramesBodyTakesText(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<input autofocus>`+harness.SrcdocFrame("", `<body contenteditable aria-label=Draft oninput="did(document.body.textContent)">Old`))
	a.Call("type", args{"ref": a.Ref(`textbox "Draft"`), "text": "er"})
	a.Expect("Older")
}

func TestAReplyShowsWhatAFilterHidesOnALargePage(t *testing.T) {
	t.Parallel()
	page := func(toggle string) string {
		return `<style>.is-hidden{display:none}</style><div><button onclick="for (const row of rows.children) ` + toggle + `">Filter</button></div>
			<div id=rows>` + harness.NumberedMarkup(7, `<p>Row %d</p>`) + `</div>` + strings.Repeat(`<i></i>`, 2500)
	}
	harness.PageVariants{
		"by style":     page(`row.style.display = row.style.display ? '' : 'none'`),
		"by attribute": page(`row.hidden = !row.hidden`),
		"by class":     page(`row.classList.toggle('is-hidden')`),
	}.Each(t, func(t *testing.T, a *harness.Agent) {
		expect.Contains(t, a.Call("click", args{"name": "Filter"}), "- (7 elements elsewhere)")
		expect.Contains(t, a.Call("click", args{"name": "Filter"}), `+ "Row 1"`, `+ "Row 6"`)
	})
}

func TestAReplyHasTheNavigationThatFollowsARequest(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	const next = "/saved"
	for path, takes := range map[string]time.Duration{"/save": 30 * time.Millisecond, next: 150 * time.Millisecond} {
		a.Mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(takes)
			_, _ = io.WriteString(w, `<p>Saved`)
		})
	}
	// It is a race between the reply's body and the end of the wait.
	for range 6 {
		a.Open(`<button onclick="fetch('/save', {method: 'POST', body: 'a=1'}).then((reply) => reply.text()).then(() => location = '` + next + `')">Save</button>`)
		expect.Contains(t, a.Click(`"Save"`), next, "Saved")
	}
}

func TestAnActionWaitsOnlyForItsOwnRequests(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	a.Mux.HandleFunc("/never", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	a.Open(`<input type=checkbox checked aria-label=Gift><button onclick="new SharedWorker('/helpers.js')">Share</button><button onclick="fetch('/never')">Poll</button>`)
	expect.Lacks(t, a.Click(`"Share"`), "Still loading")
	expect.Lacks(t, a.Call("read_network_requests", args{}), "pending")
	expect.Contains(t, a.Click(`"Poll"`), "Still loading")
	expect.Lacks(t, a.Call("form_input", args{"fields": []args{{"label": "Gift", "value": "true"}}}), "Still loading")
	a.Open(`<p>Done`)
}
