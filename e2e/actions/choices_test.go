package actions

import (
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

// chipsWidget has no roles. Its list is drawn anew after each choice, and saves as it closes.
const chipsWidget = `<div class=select style="position:relative;width:300px"><span id=chips></span><input id=f aria-label=Lands aria-autocomplete=list>
	<div id=l hidden style="position:absolute;top:24px;background:#fff"></div></div><script>
	const taken = [], draw = () => { l.innerHTML = ["Niger", "Nigeria", "Oman"].filter(x => !taken.includes(x) && x.includes(f.value)).map(x => "<div class=option>" + x + "</div>").join("") };
	f.onfocus = f.oninput = () => { l.hidden = false; draw() };
	f.onblur = () => { l.hidden = true; f.value = ""; did("saved " + taken) };
	l.onmousedown = e => { e.preventDefault(); taken.push(e.target.textContent); f.value = ""; chips.innerHTML = taken.map(x => "<b class=chip>" + x + "</b>").join(" "); draw() }</script>`

func TestChoicesAreSavedAndTheReplyHasAllThatTheWidgetHolds(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, chipsWidget)
	expect.Contains(t, a.Call("form_input", harness.ByLabels("Lands", `["Nigeria"]`)), `ok Lands = "Nigeria"`)
	a.Expect("saved Nigeria")
	expect.Contains(t, a.Call("form_input", harness.ByLabels("Lands", `["Niger", "Oman"]`)), `ok Lands = "Nigeria, Niger, Oman"`, `keeps what it had: "Nigeria"`)
	a.Expect("saved Nigeria,Niger,Oman")
}

func TestAFieldThatTakesOnlyItsOptionsRefusesOtherText(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, chipsWidget)
	expect.Contains(t, a.Refused(api.CodeNotFound, "form_input", harness.ByLabels("Lands", "Mars")), "takes only its options")
}

func TestAHiddenSelectsFirstOptionIsNoChoice(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<div role=combobox aria-label=Town onclick="l.hidden = false"><select hidden><option>Oslo<option>Rome</select><span id=s>Pick one</span></div>
		<div id=l role=listbox hidden onclick="hidden = true; did(s.textContent = event.target.textContent)"><div role=option>Oslo</div><div role=option>Rome</div></div>`)
	a.Call("form_input", harness.ByLabels("Town", "Oslo"))
	a.Expect("Oslo")
}

func TestOneOfTwoEqualOptionsIsNotGuessed(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<select aria-label=Room onchange="did(value)"><option>None<optgroup label=East><option value=e>Attic</optgroup><optgroup label=West><option value=w>Attic</optgroup></select>`)
	expect.Contains(t, a.Refused(api.CodeAmbiguous, "form_input", harness.ByLabels("Room", "Attic")), "West > Attic")
	a.Call("form_input", harness.ByLabels("Room", "West > Attic"))
	a.Expect("w")
	a.Never("e")
}

func TestAFieldIsJudgedByWhatThePageShows(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ markup, value, reply string }{
		"a day written anew": {`<input aria-label=F onchange="value = '3 Feb 2031'; did('set')">`, "2031-02-03", `ok F = "3 Feb 2031"`},
		"tags":               {`<p><span id=s></span><input aria-label=F oninput="if (value.endsWith(',')) { s.append(value.slice(0, -1) + ' '); value = ''; did('set') }">`, "red,blue,", "shows it"},
		"a switch by aria":   {`<input type=checkbox role=switch aria-label=F aria-checked=false onclick="event.preventDefault(); ariaChecked = true; did('set')">`, "true", `ok F = "true"`},
		"a slider without a role": {`<input aria-label=F readonly value=0 style="width:0;height:0;padding:0;border:0"><div class=slider style="position:relative;width:400px;height:20px;background:#ccc"
			onpointerdown="(onpointermove = e => { if (!e.buttons) return; const v = Math.round((e.clientX - offsetLeft) / 40); h.style.left = v * 40 - 10 + 'px'; o.textContent = previousSibling.value = v; if (v == 6) did('set') })(event)">
			<div id=h class=slider-handle style="position:absolute;left:-10px;width:20px;height:20px;background:#000;cursor:grab"></div><span id=o style="position:absolute;top:22px">0</span></div>`, "6", `ok F = "6"`},
	} {
		harness.OnOwnPage(t, name, c.markup, func(t *testing.T, a *harness.Agent) {
			expect.Contains(t, a.Call("form_input", harness.ByLabels("F", c.value)), c.reply)
			a.Expect("set")
		})
	}
}

func TestARefusedValueDoesNotStayInTheField(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<input aria-label=Code maxlength=4 value=old>`)
	a.Refused(api.CodeNotActionable, "form_input", harness.ByLabels("Code", "abcdefg"))
	expect.Contains(t, a.Snapshot(), `value="old"`)
}
