package reading

import (
	"strings"
	"testing"

	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestASnapshotSaysWhatThePageDraws(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ markup, has, lacks string }{
		"white space in code":       {"<pre>if a:\n    b  = 1</pre>", `if a:\n    b  = 1`, ""},
		"spans":                     {`<table><tr><th>Day<th>Room<tr><td rowspan=2>Mon<td>A<tr><td>B</table>`, `row "Mon | B"`, ""},
		"a header row":              {`<table><tr><th>Day<th>Room<tr><td>Mon<td>A</table>`, `row "Day | Room" header`, ""},
		"handles between cells":     {`<div role=grid><div role=row><span role=gridcell>Mon</span><span class=col-resize style="cursor:col-resize;padding:4px"></span><span role=gridcell>A</span></div></div>`, `row "Mon | A"`, ""},
		"struck and inserted":       {`<p>Now <del>40</del> <ins>30</ins> euros</p>`, "~~40~~ ++30++", ""},
		"markers":                   {`<ol start=4 type=a><li>Wire</ol>`, "d. Wire", ""},
		"a level":                   {`<div role=tree><div role=treeitem aria-level=2>Pear</div></div>`, "level=2", ""},
		"blocks in an inline":       {`<span role=status><div>1 notice</div><div>You left</div></span>`, "You left", "noticeYou"},
		"a label on two lines":      {`<div style="cursor:pointer">http<br>response</div>`, `clickable "http response"`, ""},
		"icons":                     {`<button><i class="fa fa-trash"></i></button><button><i class="fa fa-pencil"></i></button>`, "icon=pencil", ""},
		"a part of a list":          {`<div style="height:100px;overflow:auto"><div style="height:9000px"><p>One<p>Two<p>Three</div></div>`, "partial", ""},
		"a parked picker":           {`<p>Page<div style="position:absolute;left:-9999px">` + harness.NumberedMarkup(30, "<button>Day %d</button>") + `</div>`, "Page", "Day 3"},
		"fields named like members": {`<form><input name=children aria-label=Kids><input name=localName aria-label=Local><input name=getAttribute aria-label=Last></form>`, `textbox "Last"`, ""},
		"a deep document":           {strings.Repeat("<div>", 500) + "<button>Bottom</button>", `button "Bottom"`, ""},
		"a code in German":          {`<label>Bestätigungscode <input value=493817></label>`, "filled", "493817"},
		"a key in Chinese":          {`<label>API 密钥 <input value=q8w7e6r5t4y3></label>`, "filled", "q8w7e6r5t4y3"},
		"a new token":               {`<div>Your new token is ready. Copy it now.</div><div><p>9f2c41d07be35a8c6e10f4b27d93a5c8</p></div>`, "ready", "9f2c41d0"},
		"a checksum":                {`<div>Checksum</div><div><p>9f2c41d07be35a8c6e10f4b27d93a5c8</p></div>`, "9f2c41d0", ""},
		"links in a row":            {`<p>See <a href=#a>cur</a><a href=#b>prev</a>.</p>`, "See cur prev.", ""},
		"a flat field":              {`<textarea aria-label=Code style="width:400px;height:1px;padding:0;border:0"></textarea>`, `textbox "Code"`, ""},
		"a list without autofill":   {`<input role=combobox aria-label=Town autocomplete=new-password value=Oslo>`, `value="Oslo"`, ""},
	} {
		harness.OnOwnPage(t, name, c.markup, func(t *testing.T, a *harness.Agent) {
			snapshot := a.Snapshot()
			expect.Contains(t, snapshot, c.has)
			if c.lacks != "" {
				expect.Lacks(t, snapshot, c.lacks)
			}
		})
	}
}

func TestPageTextKeepsCellsApart(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<table><tr><th>Item<th>Note<th>Sum<tr><td>Lamp<td><td><div>4</div><div>0 left</div></table><pre>a
  b</pre>`)
	expect.Contains(t, a.Call("get_page_text", nil), "Lamp | | 4 0 left", "a\n  b")
	expect.Contains(t, a.Call("get_page_text", args{"format": "markdown"}), "4 0 left |")
}

func TestARefOutlivesTheTextBesideIt(t *testing.T) {
	t.Parallel()
	harness.PageVariants{
		"a count":       `<button onclick="did('click ' + ++n); textContent = 'Run (' + n + ')'">Run (0)</button><script>var n = 0</script>`,
		"a card's body": `<div class=card><button onclick="did('click ' + ++n); out.textContent = ['', 'first words', 'other text'][n]">Run</button><h2>Lamp</h2><p id=out>nothing yet</div><div class=card><h2>Desk</h2><p>idle</div><script>var n = 0</script>`,
		"an output":     `<section><div role=toolbar><button onclick="did('click ' + ++n); out.textContent = ['', 'first words', 'other text'][n]">Run</button></div><p id=out>nothing yet</section><section><div role=toolbar><button>Halt</button></div><p>idle</section><script>var n = 0</script>`,
	}.Each(t, func(_ *testing.T, a *harness.Agent) {
		ref := a.Ref(`button "Run`)
		a.Call("click", args{"ref": ref})
		a.Call("click", args{"ref": ref})
		a.Expect("click 2")
	})
}
