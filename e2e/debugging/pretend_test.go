package debugging

import (
	"bytes"
	"image/color"
	"image/png"
	"os"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func needsRemoteControl(t *testing.T, d developer, command string, params args) {
	t.Helper()
	if os.Getenv("TABWIRE_SETUP") == "own-firefox" {
		expect.Contains(t, d.call(command, params), "unsupported", "Firefox does not let")
		t.SkipNow()
	}
}

func TestEmulationIsForOneTabAndEndsWithItsSession(t *testing.T) {
	t.Parallel()
	const facts = `[new Date(0).getTimezoneOffset(), (1234.5).toLocaleString(), innerWidth].join()`
	d, other := onPage(t, `<meta name=viewport content="width=device-width">`), onPage(t, "")
	needsRemoteControl(t, d, "emulate", args{"locale": "de-DE"})
	// Tabs of one site may share a process, and with it a locale.
	other.call("navigate", args{"url": other.OtherPage("")})
	d.call("navigate", args{"url": harness.OnHost("emulated", d.Page(`<meta name=viewport content="width=device-width"><script>setInterval(() => document.title = `+facts+`, 20)</script>`))})
	title := func() api.Tab { return harness.Do(t, d.Client, api.TabGet, api.TabParams{}) }
	expect.Eventually(t, "the page tells", func() bool { return title().Title != "Test" })
	before, othersBefore := title(), other.value(facts)
	expect.Contains(t, d.call("emulate", args{"timezone": "Mars/Olympus"}), "bad_request")
	d.call("emulate", args{"timezone": "asia/tokyo", "width": 500, "height": 600})
	d.call("emulate", args{"locale": "de_DE"})
	expect.Contains(t, d.call("navigate", args{"url": "reload"}), `"inForce"`, "Asia/Tokyo")
	expect.Eventually(t, "it is in force", func() bool { return title().Title == "-540,1.234,5,500" })
	expect.Equal(t, other.value(facts), othersBefore)
	d.call("tab.release", nil)
	d.call("navigate", args{"url": "reload", "tabId": before.ID})
	expect.Eventually(t, "it has ended", func() bool { return title().Title == before.Title })
}

func TestAPhoneSaysWhatIsTooWideForIt(t *testing.T) {
	t.Parallel()
	d := onPage(t, `<meta name=viewport content="width=device-width"><style>.offers { min-width: 700px }</style>
		<div style="overflow:auto"><p style="width:900px">Scrolls by itself</div><main><div class=offers><p>Offers</div></main>`)
	got := d.call("emulate", args{"device": "pixel8", "colorScheme": "dark", "reducedMotion": true, "latitude": 35.5, "longitude": 139.5})
	if harness.IsFirefox {
		expect.Contains(t, got, "unsupported", "Firefox cannot emulate device, colorScheme, reducedMotion")
		return
	}
	expect.Contains(t, got, "Pixel 8", "min-width: 700px", `"by":296`)
	expect.Lacks(t, got, "Scrolls by itself")
	const facts = `[matchMedia("(prefers-color-scheme: dark) and (prefers-reduced-motion)").matches, /Android/.test(navigator.userAgent), devicePixelRatio, Object.hasOwn(navigator.geolocation, "watchPosition")].join()`
	expect.Contains(t, d.value(facts), "true,true,2.625,true")
	expect.Contains(t, d.value(`new Promise((found) => navigator.geolocation.getCurrentPosition((at) => found(at.coords.latitude)))`), "35.5")
	d.call("emulate", args{"reset": true})
	expect.Contains(t, d.value(facts), "false,false,1,false")
}

func TestAClickLandsOnAPhoneThatThePageIsTooWideFor(t *testing.T) {
	t.Parallel()
	harness.NotInFirefox(t, "it has no devices")
	d := onPage(t, `<meta name=viewport content="width=device-width, initial-scale=1"><body style="margin:0;background:#fff"><div style="width:700px;height:1500px"></div><button onclick="did('low')">Low</button>`)
	d.call("emulate", args{"device": "iPhone 15"})
	d.call("navigate", args{"url": "reload"})
	expect.Contains(t, d.call("click", args{"name": "Low"}), `"outcome":"done"`)
	d.Expect("low")
	shot := harness.Do(t, d.Client, api.Screenshot, api.ScreenshotParams{Page: api.Page{Timeout: 30_000}})
	picture, err := png.Decode(bytes.NewReader(shot.Data))
	expect.OK(t, err)
	expect.Equal(t, color.RGBAModel.Convert(picture.At(shot.Width-20, shot.Height/2)), color.Color(color.RGBA{255, 255, 255, 255}))
}

func TestRoutesMockDelayAndAbort(t *testing.T) {
	t.Parallel()
	d := onPage(t, "")
	needsRemoteControl(t, d, "network.route", args{"pattern": "*", "abort": true})
	ask := func(url, method string) string {
		return d.value(`fetch("` + url + `", {method: "` + method + `", headers: {"X-App": "1"}}).then(async (r) => r.status + " " + await r.text(), () => "failed")`)
	}
	d.call("network.route", args{"pattern": "/did", "method": "post", "status": 503, "body": "né", "times": 1})
	d.call("network.route", args{"pattern": d.OtherOrigin + "/api/*", "body": args{"a": 1}})
	d.call("network.route", args{"pattern": "*/gone", "abort": true})
	expect.Contains(t, ask("/did?what=get", "GET"), "200")
	expect.Contains(t, ask("/did?what=mocked", "POST"), "503 né")
	expect.Contains(t, ask("/did?what=real", "POST"), "200")
	expect.Contains(t, ask(d.OtherOrigin+"/api/cart", "PUT"), "200 {")
	expect.Contains(t, ask("/gone", "GET"), "failed")
	expect.Equal(t, d.Seen(), []string{"get", "real"})
	expect.Contains(t, d.call("network.read", args{"pattern": "mocked"}), `"status":503`)

	d.call("network.route", args{"pattern": "*slow*", "delay": 120_000})
	d.value(`void fetch("/did?what=slow")`)
	expect.Contains(t, ask("/did?what=overtakes", "GET"), "200")
	expect.Equal(t, d.Seen(), []string{"get", "real", "overtakes"})
	d.call("network.unroute", nil)
	expect.Contains(t, ask("/gone", "GET"), "404")
}

func TestAMockIsAScriptAndHoldsOnlyOnItsSite(t *testing.T) {
	t.Parallel()
	if os.Getenv("TABWIRE_SETUP") == "own-firefox" {
		t.Skip("it has no routes")
	}
	g := harness.NewGuest(t)
	const page = `<script src=/app.js></script><script>saw("loaded " + location.hostname + " " + (window.mocked ?? false))</script>`
	bank := harness.OnHost("bank", g.Page(page))
	g.Open(page + `<iframe src="` + bank + `"></iframe>`)
	route := args{"pattern": "*/app.js", "body": "window.mocked = true", "headers": args{"Content-Type": "text/javascript"}}
	g.Daemon.Answer(t, g.Asks("evaluate", "network.route", route), "once")
	g.Call("network.route", route)
	g.Call("navigate", args{"url": "reload"})
	g.Expect("loaded shop.localhost true")
	g.Call("navigate", args{"url": bank})
	expect.Lacks(t, harness.JSONText(t, g.Reported()), "bank.localhost true")
}
