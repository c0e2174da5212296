package actions

import (
	"slices"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const goButton = `<button id=b onclick="did('hit ' + event.isTrusted)">Go</button>`

func TestAClickReachesItsTargetOnce(t *testing.T) {
	t.Parallel()
	const gap = `<div style="height:2500px"></div>`
	harness.PageVariants{
		"below the fold":      gap + goButton,
		"smooth scrolling":    `<style>html{scroll-behavior:smooth}</style>` + gap + goButton + gap,
		"between sticky bars": `<div style="position:fixed;inset:0 0 40% 0;background:#eee">Top</div><div style="position:fixed;inset:85% 0 0 0;background:#eee">Foot</div>` + gap + goButton + gap,
		"under a foot bar":    `<div style="height:92vh"></div>` + goButton + gap + `<div style="position:fixed;inset:80% 0 0 0;background:#eee">Foot</div>`,
		"nested scrollers":    gap + `<div style="height:200px;overflow:auto">` + gap + `<div style="width:200px;overflow:auto"><div style="margin-left:900px">` + goButton + `</div></div></div>`,
		"a sticky column":     `<div style="width:300px;overflow:auto"><div style="display:flex;width:1200px"><div style="position:sticky;left:0;width:200px;background:#eee">Name</div><div style="margin-left:500px">` + goButton + `</div></div></div>`,
		"half covered":        `<style>#b{width:200px}</style>` + goButton + `<div style="position:absolute;inset:0 auto auto 0;width:170px;height:60px;background:#eee"></div>`,
		"a wrapped link":      `<p style="width:220px;font:16px monospace">aaaaaaaaaaaaaaaaa <a href=# aria-label=Go onclick="did('hit ' + event.isTrusted)">bb cc</a> ddddddddddddddddd</p>`,
		"sliding in":          goButton + `<script>start = () => b.animate({translate: ["600px", "0"]}, 500)</script>`,
		"pulsing for ever":    `<style>@keyframes p{to{scale:1.15}}#b{padding:30px;animation:p .3s infinite alternate}</style>` + goButton,
		"enabled late":        goButton + `<script>start = () => { b.disabled = true; setTimeout(() => b.disabled = false, 400) }</script>`,
		"uncovered late":      goButton + `<script>start = () => { const c = document.createElement("div"); c.style = "position:fixed;inset:0"; b.after(c); setTimeout(() => c.remove(), 400) }</script>`,
		"a see-through layer": goButton + `<div style="position:fixed;inset:0;pointer-events:none">Watermark</div>`,
		"shifted by a blur":   `<input id=i onblur="e.hidden = false"><p id=e hidden style="height:80px">Required</p><div>` + goButton + `</div><script>start = () => i.focus()</script>`,
		"shifted by a hover":  `<div onmouseenter="e.hidden = false"><p id=e hidden style="height:80px">Tip</p>` + goButton + `</div>`,
		"taller than a view":  `<style>#b{height:4000px}</style>` + goButton,
		"hostile globals":     goButton + `<script>Element.prototype.getBoundingClientRect = document.elementFromPoint = requestAnimationFrame = () => { throw 1 }</script>`,
		"clobbered by names":  `<form onsubmit="return false"><input name=children><input name=role><input name=title><input name=style><input name=id>` + goButton + `</form>`,
	}.Each(t, func(t *testing.T, a *harness.Agent) {
		ref := a.Ref(`"Go"`)
		a.InPage(`window.start?.(); 0`)
		a.Call("click", args{"ref": ref})
		a.Expect("hit " + harness.RealInput)
		if harness.CurrentSetup != harness.OwnFirefox {
			a.Never("hit false")
		}
		expect.Equal(t, len(slices.DeleteFunc(a.Seen(), func(event string) bool { return event != "hit "+harness.RealInput })), 1)
	})
}

func TestAClickThatCannotLandFailsWithItsCause(t *testing.T) {
	t.Parallel()
	const cover = `<div id=veil style="position:fixed;inset:0" onclick="did('cover')"`
	for name, c := range map[string]struct{ markup, cause string }{
		"a banner":         {goButton + cover + `>We use cookies</div>`, "We use cookies"},
		"a clear layer":    {goButton + cover + `></div>`, "veil"},
		"a layer on hover": {`<div onmouseover="veil.hidden = false">` + goButton + `</div>` + cover + ` hidden>Offer</div>`, "Offer"},
		"a frame":          {goButton + `<iframe title=Advert style="position:fixed;inset:0"></iframe>`, "Advert"},
		"a modal":          {goButton + `<dialog id=d>Session over</dialog><script>start = () => d.showModal()</script>`, "Session over"},
		"disabled":         {goButton + `<script>b.disabled = true</script>`, "disabled"},
		"aria-disabled":    {goButton + `<script>b.ariaDisabled = true</script>`, "disabled"},
		"its fieldset":     {`<fieldset disabled>` + goButton + `</fieldset>`, "disabled"},
		"no pointer":       {`<style>#b{pointer-events:none}</style>` + goButton, "pointer"},
		"made inert":       {goButton + `<script>start = () => b.inert = true</script>`, "inert"},
		"hidden since":     {goButton + `<script>start = () => b.hidden = true</script>`, "visible"},
	} {
		harness.OnOwnPage(t, name, c.markup, func(t *testing.T, a *harness.Agent) {
			ref := a.Ref(`"Go"`)
			a.InPage(`window.start?.(); 0`)
			expect.Contains(t, a.Refused(api.CodeNotActionable, "click", args{"ref": ref, "timeout": 1500}), c.cause)
			a.Never("hit " + harness.RealInput)
			a.Never("cover")
		})
	}
}

func TestStyledCheckboxesAreTicked(t *testing.T) {
	t.Parallel()
	box := func(style string) string {
		return `<input id=c type=checkbox style="` + style + `" onchange="did(checked)">`
	}
	harness.PageVariants{
		"not rendered":     `<label>` + box("display:none") + `Agree</label>`,
		"far off":          box("position:absolute;left:-9999px") + `<label for=c>Agree</label>`,
		"under a drawing":  `<label>` + box("position:absolute;opacity:0;z-index:-1") + `<i style="display:inline-block;width:22px;height:22px;background:#ccc"></i>Agree</label>`,
		"a link for label": box("display:none") + `<label for=c>Agree <a href=/terms onclick="did('left')">to all of the many terms and conditions</a></label>`,
		"an empty label":   `<style>label::before{content:"";position:absolute;width:30px;height:20px;background:#ccc}</style>` + box("display:none") + `<label for=c title=Agree></label><script>c.ariaLabel = "Agree"</script>`,
		"by role":          `<div role=checkbox aria-checked=false onclick="did(ariaChecked = ariaChecked == 'false')">Agree</div>`,
	}.Each(t, func(t *testing.T, a *harness.Agent) {
		ref := a.Ref(`checkbox "Agree`)
		expect.Contains(t, a.Call("check", args{"ref": ref}), "checked")
		a.Call("check", args{"ref": ref})
		a.Expect("true")
		a.Never("false")
		a.Never("left")
	})
}

func TestACheckboxThatThePageResetsIsAFailure(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<input type=checkbox onclick="return false">`)
	a.Refused(api.CodeNotActionable, "check", args{"selector": "input"})
}

func TestClickButtonsCountsAndModifiers(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<button ondblclick="did('double')" oncontextmenu="did('menu'); return false" onclick="event.shiftKey && did('shift')">Go</button>`)
	a.Call("click", args{"selector": "button", "clickCount": 2})
	a.Call("click", args{"role": "button", "name": "Go", "button": "right"})
	a.Call("click", args{"name": "Go", "modifiers": []string{"Shift"}})
	a.Expect("double", "menu", "shift")
}

func TestTargetsThatDoNotNameOneElement(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<button hidden class=s>Save</button><button class=s onclick="did('visible')">Save</button><button>Save as</button><p>A <button>Edit</button><p>B <button>Edit</button>`)
	a.Refused(api.CodeAmbiguous, "click", args{"role": "button", "name": "Edit"})
	a.Refused(api.CodeNotFound, "click", args{"selector": "#none", "timeout": 1000})
	a.Refused(api.CodeBadRequest, "click", args{"selector": "a["})
	expect.Equal(t, a.Try("click", args{"x": 50000, "y": 10}).Failed, true)
	a.Call("click", args{"role": "button", "name": "Save"})
	a.Call("click", args{"selector": ".s"})
	a.Expect("visible")
}

func TestHoveringOverARowRevealsItsButton(t *testing.T) {
	t.Parallel()
	harness.NeedsRealInput(t)
	a := harness.AgentOnPage(t, `<style>li button{opacity:0;pointer-events:none}li:hover button{opacity:1;pointer-events:auto}</style><ul><li>Row `+goButton+`</ul>`)
	a.Call("click", args{"ref": harness.RefIn(t, a.Call("hover", args{"selector": "li"}), `button "Go"`)})
	a.Expect("hit " + harness.RealInput)
}
