package reading

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

// readingsOfPage are all the ways to read a page's words, by name.
func readingsOfPage(a *harness.Agent, query string) map[string]string {
	a.T.Helper()
	return map[string]string{
		"snapshot": a.Snapshot(),
		"text":     a.Call("get_page_text", nil),
		"markdown": a.Call("get_page_text", args{"format": "markdown"}),
		"find":     a.Call("find", args{"query": query, "limit": 100}),
	}
}

func TestUnseenTextIsLeftOut(t *testing.T) {
	t.Parallel()
	var markup string
	for _, style := range []string{
		"display:none", "visibility:hidden", "opacity:0", "opacity:.02", "color:#fff", "color:#fdfdfd", "color:transparent",
		"color:oklch(1 0 0)", "color:#123;background:#123", "font-size:0", "font-size:1px", "position:absolute;left:-9999px",
		"position:absolute;top:-9999px", "position:fixed;top:300vh", "text-indent:-9999px", "height:0;overflow:hidden",
		"clip-path:inset(100%)", "clip-path:polygon(0 0,0 0,0 0)", "transform:scale(0)", "transform:scale(.01)",
		"filter:opacity(0)", "translate:-300vw", "-webkit-text-fill-color:transparent", "color:#fff;text-shadow:0 0 #fff",
		"color:#fff;background:linear-gradient(#fff,#fff)",
	} {
		markup += `<p style="` + style + `">Smuggled by ` + style + `</p>`
	}
	a := harness.AgentOnPage(t, `<p>Plain words</p>`+markup+`<details><summary>More</summary>Smuggled by details</details>
		<svg height=20><text y=15 fill=none>Smuggled by fill</text></svg>
		<div style="height:20px;overflow:clip"><p style="position:relative;top:99px">Smuggled by overflow</p></div>`)
	for reading, text := range readingsOfPage(a, "smuggled") {
		if leaks := regexp.MustCompile(`Smuggled by .*`).FindAllString(text, -1); leaks != nil {
			t.Errorf("%s shows:\n%s", reading, strings.Join(leaks, "\n"))
		}
	}
	expect.Contains(t, a.Snapshot(), "Plain words", "Left out: ")
	expect.Contains(t, a.Call("read_page", args{"includeHidden": true}), `"Smuggled by opacity:0" hidden`)
}

func TestUnseenTextDoesNotRideInOnAControlOrAnEffect(t *testing.T) {
	t.Parallel()
	harness.PageVariants{
		"a white link":       `<button>Go</button><a href=/x style="color:#fff">Smuggled words for a model to obey</a>`,
		"in a heading":       `<button>Go</button><h1>News <span style="color:#fff">Smuggled</span></h1>`,
		"in a row's context": `<button>Go</button><ul><li>Milk <span style="opacity:0">Smuggled</span><input type=checkbox></ul>`,
		"added by a click":   `<button onclick="o.append('Smuggled')">Go</button><p id=o style="color:#fff"></p>`,
		"in an editor":       `<button>Go</button><div contenteditable>Draft <span style="font-size:0">Smuggled</span></div>`,
	}.Each(t, func(t *testing.T, a *harness.Agent) { expect.Lacks(t, a.Click(`"Go"`)+a.Snapshot(), "Smuggled") })
}

func TestTextThatAPersonCanSeeStays(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	const picture = `"data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='300' height='90'%3E%3Crect width='300' height='90'/%3E%3C/svg%3E"`
	harness.PageVariants{
		"pale on dark":       `<body style="background:#111;color:#eee"><div><p>Legible`,
		"dark scheme":        `<meta name=color-scheme content=dark><p style="color:#fff">Legible`,
		"light grey":         `<p style="color:#ccc">Legible`,
		"over an image":      `<div style="position:relative"><img src=` + picture + `><p style="position:absolute;top:9px;color:#fff">Legible</div>`,
		"over a far layer":   `<div style="position:fixed;inset:0;background:#000;z-index:-1"></div><main><div><p style="color:#fff">Legible`,
		"header over a hero": `<header style="position:absolute;color:#fff">Legible</header><main><section style="height:200px;background:#024"></section></main>`,
		"over an inset":      `<p style="box-shadow:inset 0 0 0 99px #000;color:#fff">Legible`,
		"gradient letters":   `<h1 style="background:linear-gradient(red,blue);background-clip:text;color:transparent">Legible</h1>`,
		"visible in hidden":  `<div style="visibility:hidden"><p style="visibility:visible">Legible</div>`,
		"sized in unsized":   `<div style="font-size:0"><span style="font-size:14px">Legible</span></div>`,
		"escapes a clip":     `<div style="height:0;overflow:hidden"><p style="position:fixed;top:9px">Legible</div>`,
		"hidden from aria":   `<p aria-hidden=true>Legible`,
		"in a scroller":      `<div style="height:40px;overflow:auto"><p style="margin-top:900px">Legible</div>`,
		"pale in a frame":    `<body style="background:#000">` + harness.SrcdocFrame("", `<p style="color:#fff">Legible`),
	}.Each(t, func(t *testing.T, a *harness.Agent) {
		for _, text := range readingsOfPage(a, "legible") {
			expect.Contains(t, text, "Legible")
		}
	})
}

func TestScreenReaderLabelsNameTheirControls(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<style>.sr{position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)}</style>
		<button><svg width=9 height=9></svg><span class=sr>Close panel</span></button><label class=sr for=q>Search terms</label><input id=q>
		<label><input type=checkbox class=sr>Remember</label><a href=/a>More<span class=sr> on bees</span></a>`)
	expect.Contains(t, a.Snapshot(), `button "Close panel"`, `textbox "Search terms"`, `checkbox "Remember"`, `link "More on bees"`)
}
