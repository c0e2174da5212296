package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"regexp"
	"strconv"
	"testing"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

const redDot = `<button id=dot aria-label=Dot style="position:absolute;left:431px;top:1213px;width:10px;height:10px;padding:0;border:0;background:#f00" onclick="did('dot')"></button>`

func (a *agent) pngShot(arguments args) (image.Image, string) {
	a.t.Helper()
	arguments["format"], arguments["timeout"] = "png", 30000
	reply := a.try("screenshot", arguments)
	picture, err := png.Decode(bytes.NewReader(reply.image))
	if err != nil || len(reply.text) > 300 {
		a.t.Fatalf("no image (%v), or a long text:\n%.500s", err, reply.text)
	}
	if size := picture.Bounds().Size(); max(size.X, size.Y) > 2000 {
		a.t.Fatalf("the image is %v", size)
	}
	return picture, reply.text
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
func (a *agent) clickRedInShot(arguments args) {
	a.t.Helper()
	picture, text := a.pngShot(arguments)
	red := redPartOf(picture)
	if red.Empty() {
		a.t.Fatalf("nothing is red in the image of %v: %s", arguments, text)
	}
	rule := [3]float64{1, 0, 0}
	if match := regexp.MustCompile(`scale ([\d.]+).* add (-?\d+),(-?\d+)`).FindStringSubmatch(text); match != nil {
		for i := range rule {
			rule[i], _ = strconv.ParseFloat(match[i+1], 64)
		}
	}
	x, y := float64(red.Min.X+red.Max.X)/2/rule[0]+rule[1], float64(red.Min.Y+red.Max.Y)/2/rule[0]+rule[2]
	a.inPage(`window.hit = ""; onclick = e => hit = e.target.id; 0`)
	a.call("click", args{"x": x, "y": y})
	if a.inPage(`hit`) != `"dot"` {
		a.t.Fatalf("with %v the red part is %v of %s, and a click at %.0f,%.0f missed it", arguments, red, text, x, y)
	}
}

const scrolledToRedDot = `<body style="height:2400px">` + redDot + `<script>scrollTo(0, 1000)</script>`

func TestScreenshotPixelsMapToClicksAtAnyPixelRatio(t *testing.T) {
	isSlow(t)
	t.Parallel()
	for name, viewport := range map[string]args{
		"1x": {"width": 900, "height": 600}, "2x": {"width": 1200, "height": 700, "scale": 2}, "wide": {"width": 2600, "height": 700},
		"a phone": {"width": 390, "height": 700, "scale": 3, "mobile": true},
	} {
		onOwnPage(t, name, scrolledToRedDot, func(t *testing.T, a *agent) {
			notIn(t, "an extension cannot set the viewport", ownFirefox)
			if viewport["mobile"] != nil {
				notInFirefox(t, "it cannot act as a phone")
			}
			a.call("viewport_set", viewport)
			a.inPage(`dot.scrollIntoView({block: "center"})`)
			a.clickRedInShot(args{})
			a.clickRedInShot(args{"selector": "#dot"})
			a.clickRedInShot(args{"fullPage": true})
		})
	}
}

func TestScreenshotPixelsMapToClicksAtBrowserZoom(t *testing.T) {
	isSlow(t)
	t.Parallel()
	d := newMachine(t, debuggable).start(t, upHeadless...)
	tools := d.devtools(t)
	for _, zoom := range []float64{0.8, 1.5} {
		t.Run(fmt.Sprint(zoom), func(t *testing.T) {
			a := d.agent(t)
			framed := a.otherPage(`<button style="margin:60px 150px;font-size:6px" onclick="did('framed')">In</button>`)
			tab := regexp.MustCompile(`tab (\d+)`).FindStringSubmatch(a.open(scrolledToRedDot + `<iframe src=` + framed + `></iframe>`))[1]
			tools.evaluate(tools.attach("/background.js"), fmt.Sprintf(`chrome.tabs.setZoom(%s, %v)`, tab, zoom))
			expect.Eventually(t, "the page is zoomed", func() bool { return a.inPage(`+devicePixelRatio.toFixed(1)`) == fmt.Sprint(zoom) })
			a.click(`button "In"`)
			a.click(`"Dot"`)
			a.expect("framed", "dot")
			a.clickRedInShot(args{})
			a.clickRedInShot(args{"selector": "#dot"})
			a.clickRedInShot(args{"fullPage": true})
		})
	}
}

func TestAnElementIsCapturedWhole(t *testing.T) {
	t.Parallel()
	const box = `<div id=box style="width:120px;height:80px;background:#f00;margin-top:1500px"></div>`
	pageVariants{
		"below the fold": box,
		"in a scroller":  `<div style="height:200px;overflow:auto">` + box + `</div>`,
		"in a frame":     srcdocFrame(`style="margin-top:1500px"`, box),
		"half in view":   box + `<script>scrollTo(0, 1540 - innerHeight)</script>`,
	}.each(t, func(t *testing.T, a *agent) {
		picture, _ := a.pngShot(args{"selector": "#box"})
		expect.Equal(t, redPartOf(picture).Size(), image.Pt(120, 80))
	})
}

func TestALongPageIsCapturedInTiles(t *testing.T) {
	t.Parallel()
	a := agentOnPage(t, `<body style="margin:0"><div style="height:19950px"></div><div style="height:50px;background:#f00"></div>`)
	first, text := a.pngShot(args{"fullPage": true})
	expect.Contains(t, text, "tile 1 of ", "scale")
	expect.Equal(t, redPartOf(first).Empty(), true)
	last, _ := a.pngShot(args{"fullPage": true, "tile": regexp.MustCompile(`of (\d+)`).FindStringSubmatch(text)[1]})
	if red := redPartOf(last); red.Empty() || red.Max.Y < last.Bounds().Dy()-2 {
		t.Fatalf("the page's end is at %v of %v", red, last.Bounds())
	}
	expect.Equal(t, a.inPage(`scrollY`), "0")
}

func TestAnnotationsAreDrawnOnTheImageAndNotOnThePage(t *testing.T) {
	t.Parallel()
	a := agentOnPage(t, `<button style="margin:50px">Go</button><script>new MutationObserver(() => window.armed && did("touched")).observe(document, {subtree: true, childList: true, attributes: true}); onload = () => armed = true</script>`)
	plain, _ := a.pngShot(args{})
	marked, _ := a.pngShot(args{"annotate": true})
	changed := 0
	for i := range 200 * 200 {
		r1, g1, b1, _ := plain.At(i%200, i/200).RGBA()
		if r2, g2, b2, _ := marked.At(i%200, i/200).RGBA(); [3]uint32{r1, g1, b1} != [3]uint32{r2, g2, b2} {
			changed++
		}
	}
	expect.Equal(t, changed > 100, true)
	a.never("touched")
}
