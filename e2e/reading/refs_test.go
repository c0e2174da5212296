package reading

import (
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestARefInARecycledRowIsStale(t *testing.T) {
	t.Parallel()
	const remove = `<button onclick="did('removed')">Remove</button>`
	const rename = `<script>recycle = () => n.textContent = "Cleo"</script>`
	harness.PageVariants{
		"table":            `<table><tr><td id=n>Ada<td>` + remove + `<tr><td>Bo<td>` + remove + `</table>` + rename,
		"numbered rows":    `<table><tr><td>1<td id=n>Ada<td>` + remove + `<tr><td>2<td>Bo<td>` + remove + `</table>` + rename,
		"positional label": `<table><tr><td>Row 1<td id=n>Ada<td>` + remove + `<tr><td>Row 2<td>Bo<td>` + remove + `</table>` + rename,
		"cards":            `<div class=c><h3 id=n>Ada</h3><div>` + remove + `</div></div><div class=c><h3>Bo</h3><div>` + remove + `</div></div>` + rename,
		"striped divs":     `<div class="odd r"><b id=n>Ada</b>` + remove + `</div><div class="even r"><b>Bo</b>` + remove + `</div>` + rename,
		"the only row":     `<ul><li><b id=n>Ada</b>` + remove + `</ul>` + rename,
		"a flat grid":      `<div style="display:grid;grid-template-columns:1fr 1fr"><b id=n>Ada</b>` + remove + `<b>Bo</b>` + remove + `</div>` + rename,
		"order numbers":    `<ul><li><b id=n>1001</b> <i>Open</i>` + remove + `<li><b>1002</b> <i>Paid</i>` + remove + `</ul><script>recycle = () => n.textContent = "1003"</script>`,
		"names in fields":  `<ul><li><input id=n value=Ada>` + remove + `<li><input value=Bo>` + remove + `</ul><script>recycle = () => n.value = "Cleo"</script>`,
		"renamed button":   remove + `<script>recycle = () => document.querySelector("button").textContent = "Remove all"</script>`,
	}.Each(t, func(_ *testing.T, a *harness.Agent) {
		ref := a.Ref(`button "Remove"`)
		a.InPage(`recycle()`)
		a.Refused(api.CodeStaleRef, "click", args{"ref": ref, "timeout": 1000})
		a.Never("removed")
	})
}

func TestARefHoldsWhileItsRowOnlyTicks(t *testing.T) {
	t.Parallel()
	const buy, other = `<button onclick="did('bought')">Buy</button>`, `<button>Buy</button>`
	harness.PageVariants{
		"a price":        `<table><tr><td>Tin<td id=n>4.10<td>` + buy + `<tr><td>Zinc<td>2.00<td>` + other + `</table><script>tick = () => n.textContent = "4.12"</script>`,
		"a leading time": `<ul><li><time id=n>2 min ago</time> <b>Tin</b>` + buy + `<li><time>9 min ago</time> <b>Zinc</b>` + other + `</ul><script>tick = () => n.textContent = "3 min ago"</script>`,
		"in one text":    `<ul><li><span id=n>Tin at 4.10</span>` + buy + `<li><span>Zinc at 2.00</span>` + other + `</ul><script>tick = () => n.textContent = "Tin at 4.12"</script>`,
		"a new badge":    `<ul><li><b id=n>Tin</b>` + buy + `<li><b>Zinc</b>` + other + `</ul><script>tick = () => n.insertAdjacentHTML("beforebegin", "<i>New</i>")</script>`,
		"rows reordered": `<ul id=u><li>Tin ` + buy + `<li>Zinc ` + other + `</ul><script>tick = () => u.append(u.firstChild)</script>`,
		"a form's error": `<div class=f><span id=n>Required</span>` + buy + `</div><div class=f><label>Note <input></label></div><script>tick = () => n.textContent = ""</script>`,
		"a lone timer":   `<ul><li><b>Tin</b><i id=n>0:59</i>` + buy + `</ul><script>tick = () => n.textContent = "0:58"</script>`,
	}.Each(t, func(_ *testing.T, a *harness.Agent) {
		ref := a.Ref(`button "Buy"`)
		a.InPage(`tick(); 0`)
		a.Call("click", args{"ref": ref})
		a.Expect("bought")
	})
}

func TestAStaleRefNamesItsSuccessor(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<ul id=u><li>Ada <button onclick="did('Ada')">Call</button><li>Bo <button>Call</button></ul>`)
	ref := a.Ref(`button "Call"`)
	a.InPage(`u.innerHTML += ""`)
	refusal := a.Refused(api.CodeStaleRef, "click", args{"ref": ref, "timeout": 1000})
	expect.Contains(t, refusal, "["+a.Ref(`button "Call"`)+"]")
}

func TestRefsBelongToTheirDocumentAndWorkAfterGoingBack(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	a.Open(`<button onclick="did('first')">Act</button><a href=` + a.OtherPage(`<button onclick="did('second')">Act</button>`) + `>On</a>`)
	old := a.Ref(`"Act"`)
	a.Click(`link "On"`)
	a.Refused(api.CodeStaleRef, "click", args{"ref": old, "timeout": 1000})
	second := a.Ref(`"Act"`)
	a.Call("navigate", args{"url": "back"})
	a.Refused(api.CodeStaleRef, "click", args{"ref": second, "timeout": 1000})
	a.Click(`"Act"`)
	a.Expect("first")
	a.Never("second")
	a.Call("navigate", args{"url": "forward"})
	a.Click(`"Act"`)
	a.Expect("second")
}
