package reading

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func requestDetails(a *harness.Agent, pattern string) string {
	a.T.Helper()
	list := a.Call("read_network_requests", args{"pattern": pattern})
	id := regexp.MustCompile(`id=(\d+)`).FindStringSubmatch(list)
	if id == nil {
		a.T.Fatalf("no request matches %q:\n%s", pattern, a.Call("read_network_requests", nil))
	}
	return a.Call("read_network_requests", args{"id": id[1]})
}

func TestConsoleIsCapturedFromTheFirstByte(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	a.Open(`<script>console.log("%s has %d%c", "cart", 3, "color:red", {sku: "A7"}, [1, 2]); console.warn("careful")
		null.boom</script><iframe src=` + a.OtherPage(`<script>console.error("from a frame")</script>`) + `></iframe>`)
	expect.Contains(t, a.Call("read_console_messages", nil), "cart has 3", "A7", "careful", "TypeError", "/page2:2", "from a frame", "capture began")
	expect.Lacks(t, a.Call("read_console_messages", args{"level": "error"}), "careful", "cart")
	expect.Lacks(t, a.Call("read_console_messages", args{"pattern": "CARE.ul", "clear": true}), "cart")
	expect.Contains(t, a.Call("read_console_messages", nil), "(0 shown")
}

func TestLogsOutlastALoginWithRedirects(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	a.Mux.Handle("/login", http.RedirectHandler(a.OtherOrigin+"/hop", http.StatusSeeOther))
	a.Mux.Handle("/hop", http.RedirectHandler(a.Page(`<script>console.error("after login")</script>`), http.StatusFound))
	a.Open(`<form method=post action=/login onsubmit="console.error('before login')"><input name=user value=ada><input type=password name=pw value=walnut><button>Enter</button></form>`)
	a.Click(`"Enter"`)
	expect.Contains(t, a.Call("read_console_messages", nil), "before login", "after login")
	expect.Contains(t, a.Call("read_network_requests", nil), "GET 200 "+a.Origin+"/page2", "POST 303", "GET 302", "GET 200 "+a.Origin+"/page1")
	login := requestDetails(a, "POST.*login")
	expect.Contains(t, login, "user=ada", "/hop")
	expect.Lacks(t, login, "walnut")
}

func TestARequestShowsHeadersAndBodiesWithoutCredentials(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	a.Mux.HandleFunc("/api", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Trace", "t-42")
		w.Header().Set("Set-Cookie", "sid=hush1")
		w.WriteHeader(http.StatusUnprocessableEntity)
		fmt.Fprint(w, `{"error":"größe fehlt","access_token":"hush2"}`)
	})
	a.Open(`<p>App`)
	a.InPage(`fetch("/api", {method: "PUT", headers: {Authorization: "Bearer hush3"}, body: '{"size":9,"password":"hush4","cvc":98765}'}).then(r => r.text()).then(() => 0)`)
	details := requestDetails(a, "/api")
	expect.Contains(t, details, "PUT 422", "t-42", `"size":9`, "größe fehlt")
	expect.Lacks(t, details, "hush", `:98765`)
}

func TestLogsAreCappedAndSaySo(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	a.Mux.HandleFunc("/big", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, strings.Repeat("data ", 600_000)) })
	a.Open(`<script>for (let i = 0; i < 600; i++) console.log("n" + i + " " + "x".repeat(5000))</script>`)
	a.InPage(`fetch("/big").then(r => r.text()).then(() => 0)`)
	messages := a.Call("read_console_messages", nil)
	expect.Contains(t, messages, "n599 ", "left out")
	for name, text := range map[string]string{"console": messages, "request": requestDetails(a, "/big")} {
		if len(text) > 50_000 {
			t.Errorf("the %s reply has %d bytes", name, len(text))
		}
	}
}
