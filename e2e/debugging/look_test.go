package debugging

import (
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestInspectNamesTheRulesThatApply(t *testing.T) {
	t.Parallel()
	d := onPage(t, `<style>main { color: rgb(1, 2, 3) } .a { width: 100px; & b { display: block; width: 130px } } @media (min-width: 1px) { .a { margin: 0 4px } }
		@media print { .a { margin: 9px } } .a::before { margin: 7px } .b { margin: 8px }</style><main><p class=a><b>Wide</b></p></main>`)
	got := harness.Do(t, d.Client, api.Inspect, api.InspectParams{Target: api.Target{Selector: ".a"}, Properties: []string{"color, marginLeft"}})
	expect.Equal(t, got.Styles, map[string]string{"color": "rgb(1, 2, 3)", "margin-left": "4px"})
	expect.Equal(t, got.Rules, []api.StyleRule{
		{Selector: "main", Declarations: "color: rgb(1, 2, 3);", Inherited: true}, {Selector: "@media (min-width: 1px) .a", Declarations: "margin-left: 4px;"},
	})
	expect.Equal(t, got.Box.Width, 100)
	expect.Contains(t, harness.JSONText(t, got.Overflow), "Wide", `"by":30`, "width: 130px")
	expect.Contains(t, d.call("inspect", args{"selector": ".a", "properties": "colour"}), "no CSS property")
}

func TestStorageIsReadSetAndCleared(t *testing.T) {
	t.Parallel()
	d := onPage(t, "")
	d.value(`new Promise((done) => { const r = indexedDB.open("shop"); sessionStorage.step = 2; localStorage.a = localStorage.b = "x";
		r.onupgradeneeded = () => r.result.createObjectStore("carts", {keyPath: "id"}).put({id: 7, n: 1}); r.onsuccess = () => done(r.result.close()) })`)
	items := func(command string, params args) string { return d.call("storage."+command, params) }
	expect.Contains(t, items("get", args{"area": "session"}), `{"step":"2"}`)
	items("set", args{"key": "c", "value": `{"theme":"dark"}`})
	expect.Contains(t, items("clear", args{"key": "a"}), `"items":{"b":"x","c":`)
	expect.Contains(t, d.value("JSON.parse(localStorage.c).theme + localStorage.a"), "darkundefined")
	items("set", args{"area": "indexeddb", "key": "shop/carts/8", "value": args{"id": 8}})
	expect.Contains(t, items("set", args{"area": "indexeddb", "key": "shop/carts/9", "value": args{"id": 7}}), "takes its keys from id")
	expect.Contains(t, items("get", args{"area": "indexeddb"}), `"shop/carts/7":"{\"id\":7,\"n\":1}"`, "shop/carts/8")
	items("set", args{"area": "indexeddb", "key": `shop/carts/"7"`, "value": args{"id": "7"}})
	left := items("clear", args{"area": "indexeddb", "key": "shop/carts/7"})
	expect.Contains(t, left, `carts/\"7\"`)
	expect.Lacks(t, left, "carts/7")
	expect.Contains(t, items("clear", args{"area": "indexeddb", "key": "shop/cart"}), "The stores are: shop/carts")
}

func TestStorageIsAskedAboutAsCookiesAre(t *testing.T) {
	t.Parallel()
	g := harness.NewGuest(t)
	g.Open(`<script>localStorage.token = "t"; document.cookie = "gone=1"; document.cookie = "stays=1"; onclick = () => saw(document.cookie + " " + localStorage.token)</script><button>Tell</button>`)
	for _, command := range []string{"storage.get", "storage.clear"} {
		g.Daemon.Answer(t, g.Asks("cookies", command, nil), "deny")
		g.Refused(api.CodeDenied, command, nil)
	}
	if harness.IsFirefox {
		return
	}
	g.Daemon.Answer(t, g.Asks("cookies", "cookie.remove", args{"name": "gone"}), "once")
	g.Call("cookie.remove", args{"name": "gone"})
	g.Call("click", args{"name": "Tell"})
	expect.Eventually(t, "the page tells", func() bool { return len(g.Seen()) > 0 })
	expect.Contains(t, g.Seen()[0], "stays=1", " t")
	expect.Lacks(t, g.Seen()[0], "gone=1")
}

func TestAComparisonSaysWhereTheLooksDiffer(t *testing.T) {
	t.Parallel()
	d := onPage(t, `<div id=a style="position:absolute;left:100px;top:50px;width:40px;height:30px"></div><div id=b style="position:absolute;left:300px;top:200px;width:10px;height:10px"></div>`)
	compare := func() []api.Box {
		return harness.Do(t, d.Client, api.ScreenshotCompare, api.CompareParams{Action: "compare"}).Regions
	}
	expect.Contains(t, d.call("screenshot.compare", args{"action": "compare"}), "mark first")
	d.call("screenshot.compare", args{"action": "mark"})
	expect.Equal(t, compare(), []api.Box{})
	d.value(`a.style.background = b.style.background = "red"`)
	expect.Equal(t, compare(), []api.Box{{X: 100, Y: 50, Width: 40, Height: 30}, {X: 300, Y: 200, Width: 10, Height: 10}})
}
