package reading

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"regexp"
	"strconv"
	"testing"

	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const redDot = `<button id=dot aria-label=Dot style="position:absolute;left:431px;top:1213px;width:10px;height:10px;padding:0;border:0;background:#f00" onclick="did('dot')"></button>`

func pngShot(a *harness.Agent, arguments args) (image.Image, string) {
	a.T.Helper()
	arguments["format"], arguments["timeout"] = "png", 30000
	reply := a.Try("screenshot", arguments)
	picture, err := png.Decode(bytes.NewReader(reply.Image))
	if err != nil || len(reply.Text) > 300 {
		a.T.Fatalf("no image (%v), or a long text:\n%.500s", err, reply.Text)
	}
	if size := picture.Bounds().Size(); max(size.X, size.Y) > 2000 {
		a.T.Fatalf("the image is %v", size)
	}
	return picture, reply.Text
}

func redPartOf(picture image.Image) (part image.Rectangle) {
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if r, g, b, _ := picture.At(x, y).RGBA(); r > 0xe000 && g < 0x3000 && b < 0x3000 {
				part = part.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return part
}

// clickRedInShot does with a screenshot what its text tells a model to do.
func clickRedInShot(a *harness.Agent, arguments args) {
	a.T.Helper()
	picture, text := pngShot(a, arguments)
	red := redPartOf(picture)
	if red.Empty() {
		a.T.Fatalf("nothing is red in the image of %v: %s", arguments, text)
	}
	rule := [3]float64{1, 0, 0}
	if match := regexp.MustCompile(`scale ([\d.]+).* add (-?\d+),(-?\d+)`).FindStringSubmatch(text); match != nil {
		for i := range rule {
			rule[i], _ = strconv.ParseFloat(match[i+1], 64)
		}
	}
	x, y := float64(red.Min.X+red.Max.X)/2/rule[0]+rule[1], float64(red.Min.Y+red.Max.Y)/2/rule[0]+rule[2]
	a.InPage(`window.hit = ""; onclick = e => hit = e.target.id; 0`)
	a.Call("click", args{"x": x, "y": y})
	if a.InPage(`hit`) != `"dot"` {
		a.T.Fatalf("with %v the red part is %v of %s, and a click at %.0f,%.0f missed it", arguments, red, text, x, y)
	}
}

const scrolledToRedDot = `<body style="height:2400px">` + redDot + `<script>scrollTo(0, 1000)</script>`

func TestScreenshotPixelsMapToClicksAtAnyPixelRatio(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	for name, viewport := range map[string]args{
		"1x": {"width": 900, "height": 600}, "2x": {"width": 1200, "height": 700, "scale": 2}, "wide": {"width": 2600, "height": 700},
		"a phone": {"width": 390, "height": 700, "scale": 3, "mobile": true},
	} {
		harness.OnOwnPage(t, name, scrolledToRedDot, func(t *testing.T, a *harness.Agent) {
			harness.NotIn(t, "an extension cannot set the viewport", harness.OwnFirefox)
			if viewport["mobile"] != nil {
				harness.NotInFirefox(t, "it cannot act as a phone")
			}
			a.Call("viewport_set", viewport)
			a.InPage(`dot.scrollIntoView({block: "center"})`)
			clickRedInShot(a, args{})
			clickRedInShot(a, args{"selector": "#dot"})
			clickRedInShot(a, args{"fullPage": true})
		})
	}
}

func TestScreenshotPixelsMapToClicksAtBrowserZoom(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	d := harness.NewMachine(t, harness.DebuggableConfig).Start(t, harness.UpHeadless...)
	tools := d.Devtools(t)
	for _, zoom := range []float64{0.8, 1.5} {
		t.Run(fmt.Sprint(zoom), func(t *testing.T) {
			a := d.Agent(t)
			framed := a.OtherPage(`<button style="margin:60px 150px;font-size:6px" onclick="did('framed')">In</button>`)
			tab := regexp.MustCompile(`tab (\d+)`).FindStringSubmatch(a.Open(scrolledToRedDot + `<iframe src=` + framed + `></iframe>`))[1]
			tools.Evaluate(tools.Attach("/background.js"), fmt.Sprintf(`chrome.tabs.setZoom(%s, %v)`, tab, zoom))
			expect.Eventually(t, "the page is zoomed", func() bool { return a.InPage(`+devicePixelRatio.toFixed(1)`) == fmt.Sprint(zoom) })
			a.Click(`button "In"`)
			a.Click(`"Dot"`)
			a.Expect("framed", "dot")
			clickRedInShot(a, args{})
			clickRedInShot(a, args{"selector": "#dot"})
			clickRedInShot(a, args{"fullPage": true})
		})
	}
}

func TestAnElementIsCapturedWhole(t *testing.T) {
	t.Parallel()
	const box = `<div id=box style="width:120px;height:80px;background:#f00;margin-top:1500px"></div>`
	harness.PageVariants{
		"below the fold": box,
		"in a scroller":  `<div style="height:200px;overflow:auto">` + box + `</div>`,
		"in a frame":     harness.SrcdocFrame(`style="margin-top:1500px"`, box),
		"half in view":   box + `<script>scrollTo(0, 1540 - innerHeight)</script>`,
	}.Each(t, func(t *testing.T, a *harness.Agent) {
		picture, _ := pngShot(a, args{"selector": "#box"})
		expect.Equal(t, redPartOf(picture).Size(), image.Pt(120, 80))
	})
}

func TestALongPageIsCapturedInTiles(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<body style="margin:0"><div style="height:19950px"></div><div style="height:50px;background:#f00"></div>`)
	first, text := pngShot(a, args{"fullPage": true})
	expect.Contains(t, text, "tile 1 of ", "scale")
	expect.Equal(t, redPartOf(first).Empty(), true)
	last, _ := pngShot(a, args{"fullPage": true, "tile": regexp.MustCompile(`of (\d+)`).FindStringSubmatch(text)[1]})
	if red := redPartOf(last); red.Empty() || red.Max.Y < last.Bounds().Dy()-2 {
		t.Fatalf("the page's end is at %v of %v", red, last.Bounds())
	}
	expect.Equal(t, a.InPage(`scrollY`), "0")
}

func TestAnnotationsAreDrawnOnTheImageAndNotOnThePage(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<button style="margin:50px">Go</button><script>new MutationObserver(() => window.armed && did("touched")).observe(document, {subtree: true, childList: true, attributes: true}); onload = () => armed = true</script>`)
	plain, _ := pngShot(a, args{})
	marked, _ := pngShot(a, args{"annotate": true})
	changed := 0
	for i := range 200 * 200 {
		r1, g1, b1, _ := plain.At(i%200, i/200).RGBA()
		if r2, g2, b2, _ := marked.At(i%200, i/200).RGBA(); [3]uint32{r1, g1, b1} != [3]uint32{r2, g2, b2} {
			changed++
		}
	}
	expect.Equal(t, changed > 100, true)
	a.Never("touched")
}
