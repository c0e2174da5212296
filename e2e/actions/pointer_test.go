package actions

import (
	"strings"
	"testing"

	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestHoverOpensAMenuThatStaysForTheClick(t *testing.T) {
	t.Parallel()
	const item = `<a href=# onclick="did('item')">Export</a>`
	harness.PageVariants{
		"by style":  `<style>ul{display:none;margin:0}nav:hover ul{display:block}</style><nav><button>File</button><ul><li>` + item + `</ul></nav>`,
		"by script": `<nav onmouseenter="m.hidden = false" onmouseleave="m.hidden = true"><button>File</button><div id=m hidden>` + item + `</div></nav>`,
		"by fading": `<style>ul{visibility:hidden;opacity:0;transition:.15s}nav:hover ul{visibility:visible;opacity:1}</style><nav><button>File</button><ul><li>` + item + `</ul></nav>`,
	}.Each(t, func(t *testing.T, a *harness.Agent) {
		if !strings.HasSuffix(t.Name(), "script") {
			harness.NeedsRealInput(t)
		}
		reply := a.Call("hover", args{"ref": a.Ref(`"File"`)})
		a.Call("click", args{"ref": harness.RefIn(t, reply, `"Export"`)})
		a.Expect("item")
	})
}

func TestDragDropsOnce(t *testing.T) {
	t.Parallel()
	const native = `<div id=from draggable=true ondragstart="event.dataTransfer.setData('text/x', 'card')">Card</div>`
	const zone = `<div id=to style="height:80px" ondragover="return false" ondrop="drops.push(event.dataTransfer.getData('text/x')); return false">Done</div>`
	const pointer = `<div id=from style="user-select:none">Card</div><script>let moves = 0
		from.onpointerdown = e => { moves = 0; from.setPointerCapture(e.pointerId) }
		from.onpointermove = e => moves += e.buttons
		from.onpointerup = e => moves > 2 && document.elementFromPoint(e.x, e.y) == to && drops.push("card")</script>`
	const log, gap = `<script>drops = []</script>`, `<div style="height:2500px"></div>`
	harness.PageVariants{
		"native":             log + native + zone,
		"native and far":     log + native + gap + zone,
		"by pointer":         log + pointer + zone,
		"by pointer and far": log + pointer + gap + zone,
	}.Each(t, func(t *testing.T, a *harness.Agent) {
		a.Call("drag", args{"selector": "#from", "toSelector": "#to"})
		expect.Equal(t, a.InPage(`drops`), `["card"]`)
	})
}

func TestADropThatNothingAcceptsIsNotAPlainSuccess(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<div id=from draggable=true>Card</div><p id=to>Wall</p>`)
	if reply := a.Try("drag", args{"selector": "#from", "toSelector": "#to"}); !reply.Failed {
		expect.Contains(t, reply.Text, "no visible change")
	}
}

func TestScrollMovesThePageOrAPart(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<style>*{scroll-behavior:smooth}</style><div id=s style="height:100px;overflow:auto"><p style="height:900px">In</p></div><p id=far style="margin:3000px 0">Far</p>`)
	expect.Contains(t, a.Call("scroll", args{"dy": 300}), "y=300 of")
	expect.Contains(t, a.Call("scroll", args{"y": 0}), "y=0 of")
	a.Call("scroll", args{"ref": a.Ref("scrollable"), "dy": 250})
	expect.Equal(t, a.InPage(`[scrollY, s.scrollTop]`), "[0,250]")
	a.Call("scroll", args{"selector": "#far"})
	expect.Equal(t, a.InPage(`far.getBoundingClientRect().bottom <= innerHeight`), "true")
}

func TestScrollFindsTheScrollerOfAnAppAndReportsWhatLoads(t *testing.T) {
	t.Parallel()
	harness.NeedsFrames(t)
	a := harness.AgentOnPage(t, `<body style="margin:0;overflow:hidden"><main id=m style="height:100vh;overflow:auto"><p style="height:2000px">Start</p><p id=end>End</p></main>
		<script>new IntersectionObserver(([e]) => e.isIntersecting && fetch("/helpers.js").then(() => end.append(" and more rows"))).observe(end)</script>`)
	expect.Contains(t, a.Call("scroll", args{"dy": 5000}), "more rows")
}

func TestAScrollAfterAnEditHolds(t *testing.T) {
	t.Parallel()
	for _, edit := range []struct {
		tool      string
		arguments args
	}{
		{"type", args{"selector": "input", "text": "Ada"}},
		{"type", args{"selector": "[contenteditable]", "text": "Ada"}},
		{"press_key", args{"selector": "input", "key": "a"}},
	} {
		// Only a frame of the browser's own calls an observer.
		a := harness.AgentOnPage(t, `<input><div contenteditable>Dear</div><p id=far style="margin-top:3000px">Far</p>
			<script>const afterFrame = () => new Promise((resolve) => new ResizeObserver(() => resolve(scrollY > 1000)).observe(far))</script>`)
		a.Call(edit.tool, edit.arguments)
		a.Call("scroll", args{"selector": "#far"})
		expect.Equal(t, a.InPage(`afterFrame()`), "true")
	}
}
