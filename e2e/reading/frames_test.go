package reading

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const framedControls = `<div style="height:400px">Framed words</div><input aria-label=Note oninput="did('typed ' + value)">
	<div style="cursor:pointer;width:24px;font-size:9px;margin-left:130px" onclick="did('hit ' + event.isTrusted)">Go</div>`

func TestFramesAreReadAndOperated(t *testing.T) {
	t.Parallel()
	crossSite := func(attributes string) func(*harness.Agent) string {
		return func(a *harness.Agent) string {
			return fmt.Sprintf(`<iframe %s src=%q></iframe>`, attributes, a.OtherPage(framedControls))
		}
	}
	for name, frame := range map[string]func(*harness.Agent) string{
		"same origin":      func(a *harness.Agent) string { return `<iframe src=` + a.Page(framedControls) + `></iframe>` },
		"cross-site":       crossSite(""),
		"thick border":     crossSite(`style="border:30px solid;padding:25px"`),
		"below the fold":   crossSite(`style="margin-top:2500px"`),
		"sandboxed":        crossSite(`sandbox=allow-scripts`),
		"scaled":           crossSite(`style="transform:scale(.6);transform-origin:90% 10%"`),
		"zoomed":           crossSite(`style="zoom:1.5"`),
		"rotated":          crossSite(`style="rotate:130deg;margin:150px"`),
		"in perspective":   crossSite(`style="transform:perspective(400px) rotateY(35deg);margin:90px"`),
		"srcdoc":           func(*harness.Agent) string { return harness.SrcdocFrame("", framedControls) },
		"sandboxed srcdoc": func(*harness.Agent) string { return harness.SrcdocFrame("sandbox=allow-scripts", framedControls) },
		"written by script": func(*harness.Agent) string {
			return "<iframe></iframe><script>frames[0].document.write(`" + framedControls + "`); frames[0].document.close(); frames[0].did = did</script>"
		},
		"in a closed root": func(a *harness.Agent) string {
			return `<div><template shadowrootmode=closed>` + crossSite("")(a) + `</template></div>`
		},
		"nested there and back": func(a *harness.Agent) string {
			middle := a.OtherPage(`<iframe style="margin:500px 40px" src=` + a.Page(framedControls) + `></iframe>`)
			return `<iframe style="margin:900px 60px" width=500 height=300 src=` + middle + `></iframe>`
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := harness.NewAgent(t)
			a.Open(`<p>Before</p>` + frame(a) + `<p>After</p>`)
			snapshot := a.Snapshot()
			_, rest, _ := strings.Cut(snapshot, "Before")
			between, _, _ := strings.Cut(rest, "After")
			expect.Contains(t, between, "Framed words")
			expect.Contains(t, a.Call("get_page_text", nil), "Framed words")
			a.Call("click", args{"ref": harness.RefIn(t, snapshot, `"Go"`)})
			a.Call("type", args{"ref": harness.RefIn(t, snapshot, `"Note"`), "text": "hi"})
			a.Expect("hit "+harness.RealInput, "typed hi")
		})
	}
}

func TestAFrameWithoutScriptsIsReadAndOperated(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	a.Open(`<iframe sandbox src=` + a.Page(`<label><input type=checkbox>Quiet</label>`) + `></iframe>`)
	a.Click(`checkbox "Quiet"`)
	expect.Contains(t, a.Snapshot(), "checked")
}

func TestTwinFramesAreToldApart(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	source := a.OtherPage(`<button id=b onclick="did(name)"></button><script>b.append("In " + window.name); b.name = window.name</script>`)
	a.Open(`<iframe id=f name=one src=` + source + `></iframe><script>
		f.before(Object.assign(document.createElement("iframe"), {name: "two", src: f.src}))</script>`)
	a.Click(`"In one"`)
	a.Expect("one")
	a.Never("two")
}

func TestACoverOutsideAFrameStopsAClickInsideIt(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	a.Open(`<iframe src=` + a.OtherPage(`<button onclick="did('pay')">Pay</button>`) + `></iframe>
		<div style="position:fixed;inset:0" onclick="did('cover')">Cookie wall</div>`)
	expect.Contains(t, a.Refused(api.CodeNotActionable, "click", args{"ref": a.Ref(`"Pay"`), "timeout": 1500}), "Cookie wall")
	a.Never("pay")
	a.Never("cover")
}

func TestUnseenFramesAreLeftOut(t *testing.T) {
	t.Parallel()
	var markup string
	for _, style := range []string{"display:none", "opacity:0", "width:0;height:0;border:0", "position:absolute;left:-9999px", "visibility:hidden"} {
		markup += harness.SrcdocFrame(`style="`+style+`"`, "<p>Smuggled by "+style)
	}
	a := harness.AgentOnPage(t, markup)
	expect.Lacks(t, a.Snapshot()+a.Call("get_page_text", nil), "Smuggled")
}

func TestALinkInAFrameRepliesWithTheFramesNextPage(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	a.Open(`<iframe src=` + a.OtherPage(`<a href=`+a.Page(`<h1>Second step</h1>`)+`>Next</a>`) + `></iframe>`)
	next := a.Ref(`"Next"`)
	expect.Contains(t, a.Call("click", args{"ref": next}), "Second step")
	a.Refused(api.CodeStaleRef, "click", args{"ref": next, "timeout": 1000})
}

func TestControlsInShadowRootsAppearOnceAndWork(t *testing.T) {
	t.Parallel()
	const button = `<button onclick="did('hit')">Go</button>`
	root := func(mode, shadow, light string) string {
		return `<div><template shadowrootmode=` + mode + `>` + shadow + `</template>` + light + `</div>`
	}
	harness.PageVariants{
		"open":           root("open", button, ""),
		"closed":         root("closed", button, ""),
		"nested":         root("closed", root("open", root("closed", button, ""), ""), ""),
		"slotted":        root("closed", `<slot></slot>`, button),
		"slotted twice":  root("open", root("closed", `<slot></slot>`, `<slot></slot>`), button),
		"slot fallback":  root("open", `<slot name=x>`+button+`</slot>`, button),
		"name from slot": root("closed", `<button onclick="did('hit')"><slot>Default</slot></button>`, `Go`),
		"role from internals": `<x-b>Go</x-b><script>customElements.define("x-b", class extends HTMLElement {
			constructor() { super(); this.attachInternals().role = "button"; this.onclick = () => did("hit") } })</script>`,
	}.Each(t, func(t *testing.T, a *harness.Agent) {
		snapshot := a.Snapshot()
		expect.Contains(t, snapshot, `"Go" [e`)
		expect.Equal(t, strings.Count(snapshot, `"Go"`), 1)
		a.Click(`"Go"`)
		a.Expect("hit")
	})
}

func TestAFieldInAClosedRootIsFilledByLabelAndBySelector(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<div><template shadowrootmode=closed><label for=i><slot></slot></label><input id=i oninput="did(value)"></template>Town</div>`)
	a.Call("form_input", args{"fields": []args{{"label": "Town", "value": "Ely"}}})
	a.Call("type", args{"selector": "#i", "text": "!"})
	a.Expect("Ely!")
}

func TestClicksInTheFramesOfSeveralTabsAtOnceEachLandInTheirOwn(t *testing.T) {
	t.Parallel()
	var agents []*harness.Agent
	for range 4 {
		agents = append(agents, harness.NewAgent(t))
	}
	for range 3 {
		var clicking sync.WaitGroup
		replies := make([]string, len(agents))
		for _, a := range agents {
			frame := a.OtherPage(`<p style="height:400px"></p><button onpointerdown="downs++" onclick="this.after('Pressed ' + downs)">Go</button><script>let downs = 0</script>`)
			a.Open(`<iframe style="rotate:130deg;margin:150px" src=` + frame + `></iframe>`)
		}
		for i, a := range agents {
			clicking.Go(func() { replies[i] = a.Try("click", args{"name": "Go"}).Text })
		}
		clicking.Wait()
		for _, reply := range replies {
			expect.Contains(t, reply, "Pressed 1")
		}
	}
}
