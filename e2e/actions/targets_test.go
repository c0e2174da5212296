package actions

import (
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestANameFindsWhatAPersonWouldMean(t *testing.T) {
	t.Parallel()
	const right, wrong = ` onclick="did('right')"`, ` onclick="did('wrong')"`
	for name, c := range map[string]struct {
		markup string
		target args
	}{
		"the control before the text": {`<h1` + wrong + `>Export</h1><button` + right + `>Export [e]</button>`, args{"name": "Export"}},
		"curly quotes":                {`<button` + right + `>Don’t&shy; ask&#8203;</button>`, args{"name": "Don't ask"}},
		"the very name":               {`<button` + wrong + `>Keep...</button><button` + right + `>Keep</button>`, args{"name": "Keep"}},
		"in front of a modal's page":  {`<button` + wrong + `>Keep</button><div role=dialog aria-modal=true><button` + right + `>Keep</button></div>`, args{"name": "Keep"}},
		"within a row":                {`<table><tr><td>Adam<td><button` + wrong + `>Open</button><tr><td>Ada<td><button` + right + `>Open</button></table>`, args{"name": "Open", "within": "Ada"}},
		"words in a paragraph":        {`<p style="width:600px" onclick="did(event.clientX < 80 ? 'right' : 'wrong')">Brass is what the old lamps of the harbour were made of, long before there was any light.</p>`, args{"name": "Brass"}},
		"a caption on a shape":        {`<svg><g><rect width=120 height=30 fill=#ccc` + right + ` /><text x=9 y=20 pointer-events=none>Pump</text></g></svg>`, args{"name": "Pump"}},
		"only under the pointer": {`<style>li button { display: none } li:hover button { display: inline }</style>
			<ul><li>Lamp <button` + wrong + `>Open</button><li>Desk <button` + right + `>Open</button></ul>`, args{"name": "Open", "within": "Desk"}},
	} {
		harness.OnOwnPage(t, name, c.markup, func(t *testing.T, a *harness.Agent) {
			if name == "only under the pointer" {
				harness.NeedsRealInput(t)
			}
			a.Call("click", c.target)
			a.Expect("right")
			a.Never("wrong")
		})
	}
}

func TestAMissShowsWhatIsNear(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<button>Download invoice</button><p>Order was shipped</p>`)
	expect.Contains(t, a.Refused(api.CodeNotFound, "click", args{"name": "Download invoices now", "timeout": 200}), `button "Download invoice"`)
	expect.Contains(t, a.Refused(api.CodeTimeout, "wait_for", args{"text": "Order shipped", "timeout": 200}), "Order was shipped")
}

func TestGesturesTakeTheirTimeAndTheirWay(t *testing.T) {
	t.Parallel()
	harness.NeedsFrames(t)
	a := harness.AgentOnPage(t, `<button onpointerdown="timer = setTimeout(did, 200, 'held')" onpointerup="clearTimeout(timer)">Hold</button>
		<input aria-label=Count type=number value=0 onkeyup="did('keys ' + ++keys)"><script>var keys = 0</script>
		<div style="position:fixed;inset:100px 0 0" onpointermove="if (event.buttons && event.clientY > 340) did('detour')"></div>`)
	a.Call("click", args{"name": "Hold", "holdMs": 400})
	a.Call("press_key", args{"name": "Count", "key": "ArrowUp", "repeat": 3})
	a.Call("drag", args{"x": 20, "y": 120, "toX": 300, "toY": 120, "via": []args{{"x": 150, "y": 350}}})
	a.Expect("held", "keys 3", "detour")
	a.Never("keys 4")
}

func TestAScrollGoesToWhatThePersonLooksAt(t *testing.T) {
	t.Parallel()
	const tall = `<div style="height:3000px">Rows</div>`
	harness.PageVariants{
		"a modal":      tall + `<dialog id=d style="height:200px;overflow:auto" onscroll="did('scrolled')">` + tall + `</dialog><script>d.showModal()</script>`,
		"an app shell": `<body style="margin:0;overflow:hidden"><main style="height:100vh;overflow:auto" onscroll="did('scrolled')">` + tall + `</main>`,
	}.Each(t, func(t *testing.T, a *harness.Agent) {
		harness.NeedsFrames(t)
		expect.Contains(t, a.Call("scroll", args{"dy": 400}), "y=400")
		a.Expect("scrolled")
	})
}

func TestALabelMeansOnlyTheFieldBesideIt(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<main><input placeholder="Search code" oninput="did('search')"><p><a href=#w>Wiki</a><h2>About</h2><p>A lamp.</main>
		<label><input type=checkbox> Add a Licence file</label><div><label>Licence</label><input onchange="did('licence')"><label>Owner</label><input onchange="did('owner')"></div>`)
	for _, label := range []string{"Wiki", "About"} {
		a.Refused(api.CodeNotFound, "form_input", args{"fields": []args{{"label": label, "value": "x"}}, "timeout": 200})
	}
	a.Call("form_input", harness.ByLabels("Licence", "MIT", "Owner", "Ada"))
	a.Expect("licence", "owner")
	a.Never("search")
}

func TestAKeyPressesTheFocusedButtonOnce(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, harness.ClickCounterPage)
	a.Call("press_key", args{"name": "Count", "key": "Enter"})
	a.Call("press_key", args{"name": "Count", "key": "Space"})
	a.Expect("click 2")
	a.Never("click 3")
}

func TestAPointInAnotherSitesFrameIsClickedThere(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	a.Open(`<iframe src="` + a.OtherPage(`<button style="position:fixed;inset:0;width:100%" onclick="did('inside')">Go</button>`) + `"></iframe>`)
	a.Call("click", args{"x": 100, "y": 80})
	a.Expect("inside")
}
