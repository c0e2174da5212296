package debugging

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/coder/websocket"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestErrorsNameTheirSourceAndObjectsAreWhole(t *testing.T) {
	t.Parallel()
	d := onPage(t, "")
	mapOf := func(source, mappings string) string {
		return fmt.Sprintf(`{"version":3,"sources":[%q],"names":[],"mappings":%q}`, source, mappings)
	}
	serve := func(path, body string) {
		d.Mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) })
	}
	serve("/a.js.map", mapOf("../src/cart.ts", "AAIA"))
	serve("/a.js", "function boom() { inner() }\n//# sourceMappingURL=a.js.map")
	serve("/b.js", "function inner() { throw new Error('no lamp') }\n//# sourceMappingURL=data:application/json;base64,"+base64.StdEncoding.EncodeToString([]byte(mapOf("src/stock.ts", "AAQA"))))
	serve("/c.js", "async function late() { throw new Error('too late') }\n//# sourceMappingURL=data:,{broken")
	d.call("navigate", args{"url": d.Page(`<script src=/a.js></script><script src=/b.js></script><script src=/c.js></script><button onclick=boom()>Boom</button>
		<button onclick="late(); const o = {a: {b: {c: [{sku: 'lamp-77'}]}}, m: new Map([['k', 5]])}; o.self = o; console.log('cart', o)">Late</button>`)})
	expect.Contains(t, d.call("click", args{"name": "Boom"}), "no lamp", "src/stock.ts:9:1")
	d.call("click", args{"name": "Late"})
	expect.Eventually(t, "the rejection is logged", func() bool {
		return len(harness.Do(t, d.Client, api.ConsoleRead, api.ConsoleReadParams{Pattern: "too late"}).Messages) > 0
	})
	expect.Contains(t, d.call("console.read", nil), "src/stock.ts:9:1", "src/cart.ts:5:1", "/c.js:1:", "lamp-77", "[circular]")
}

func TestWhatTheBrowserBlocksIsInTheConsole(t *testing.T) {
	t.Parallel()
	harness.NotInFirefox(t, "it tells an extension nothing of blocked cookies")
	d := onPage(t, "")
	d.call("navigate", args{"url": d.Page(`<img src=/x.png>`, "Content-Security-Policy", "img-src 'none'", "Set-Cookie", "pref=hidden-value; SameSite=None")})
	expect.Eventually(t, "both are logged", func() bool {
		return len(harness.Do(t, d.Client, api.ConsoleRead, api.ConsoleReadParams{Pattern: `Content Security Policy|cookie "pref" was not stored`}).Messages) >= 2
	})
	expect.Lacks(t, d.call("console.read", nil), "hidden-value")
}

func TestAHARHasSocketsAndNoCredentials(t *testing.T) {
	t.Parallel()
	d := onPage(t, "")
	d.Mux.HandleFunc("/prices", func(w http.ResponseWriter, r *http.Request) {
		if socket, err := websocket.Accept(w, r, nil); err == nil {
			_, _, _ = socket.Read(r.Context())
			_ = socket.Write(r.Context(), websocket.MessageText, []byte("tick-42"))
			_ = socket.Close(websocket.StatusNormalClosure, "")
		}
	})
	d.value(`Promise.all([fetch("/did?token=tok-31337&page=2", {method: "POST", headers: {Authorization: "Bearer abc-31337"}, body: '{"password":"pw-31337"}'}),
		new Promise((done) => { const s = new WebSocket("/prices"); s.onopen = () => s.send('{"token":"ws-31337"}'); s.onmessage = done })]).then(() => 1)`)
	log := harness.Do(t, d.Client, api.NetworkHAR, api.NetworkHARParams{}).Log
	expect.Contains(t, string(log), `"version":"1.2"`, "/prices", `{"name":"page","value":"2"}`)
	expect.Lacks(t, string(log), "31337")
	if !harness.IsFirefox {
		expect.Contains(t, string(log), "tick-42", `"type":"send"`)
	}
	var har struct {
		Entries []struct {
			StartedDateTime string
			Time            float64
			Timings         map[string]float64
		}
	}
	expect.OK(t, json.Unmarshal(log, &har))
	for _, e := range har.Entries {
		sum := max(e.Timings["dns"], 0) + max(e.Timings["connect"], 0) + e.Timings["wait"] + e.Timings["receive"]
		if e.StartedDateTime < "2020" || e.Time-sum > 0.01 || sum-e.Time > 0.01 {
			t.Errorf("%+v", e)
		}
	}
}

func TestATraceNamesWhatIsSlow(t *testing.T) {
	t.Parallel()
	d := onPage(t, "")
	if harness.IsFirefox {
		expect.Contains(t, d.call("trace", args{"action": "start"}), "unsupported", "Firefox")
		return
	}
	d.Mux.HandleFunc("/slow.js", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "function crunch() { const t = Date.now(); while (Date.now() - t < 400); }")
	})
	expect.Contains(t, d.call("trace", args{"action": "stop"}), "not_found")
	d.call("trace", args{"action": "start"})
	d.call("navigate", args{"url": d.Page(`<script src="/slow.js?token=tok-31337"></script><h1>Shop</h1><button onclick=crunch()>Go</button>`, "Set-Cookie", "sid=cookie-31337")})
	d.call("click", args{"name": "Go"})
	result := harness.Do(t, d.Client, api.Trace, api.TraceParams{Action: "stop"})
	expect.Contains(t, result.Summary, "ms in crunch (", "CLS 0.00", "blocks rendering: "+d.Origin+"/slow.js")
	expect.Contains(t, string(result.Data), `"traceEvents"`, "TracingStartedInBrowser", "ProfileChunk")
	expect.Lacks(t, result.Summary+string(result.Data), "tok-31337", "cookie-31337")
}
