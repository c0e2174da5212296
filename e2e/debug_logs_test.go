package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

func (a *agent) requestDetails(pattern string) string {
	a.t.Helper()
	list := a.call("read_network_requests", args{"pattern": pattern})
	id := regexp.MustCompile(`id=(\d+)`).FindStringSubmatch(list)
	if id == nil {
		a.t.Fatalf("no request matches %q:\n%s", pattern, a.call("read_network_requests", nil))
	}
	return a.call("read_network_requests", args{"id": id[1]})
}

func TestConsoleIsCapturedFromTheFirstByte(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	a.open(`<script>console.log("%s has %d%c", "cart", 3, "color:red", {sku: "A7"}, [1, 2]); console.warn("careful")
		null.boom</script><iframe src=` + a.otherPage(`<script>console.error("from a frame")</script>`) + `></iframe>`)
	expect.Contains(t, a.call("read_console_messages", nil), "cart has 3", "A7", "careful", "TypeError", "/page2:2", "from a frame", "capture began")
	expect.Lacks(t, a.call("read_console_messages", args{"level": "error"}), "careful", "cart")
	expect.Lacks(t, a.call("read_console_messages", args{"pattern": "CARE.ul", "clear": true}), "cart")
	expect.Contains(t, a.call("read_console_messages", nil), "(0 shown")
}

func TestLogsOutlastALoginWithRedirects(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	a.mux.Handle("/login", http.RedirectHandler(a.otherOrigin+"/hop", http.StatusSeeOther))
	a.mux.Handle("/hop", http.RedirectHandler(a.page(`<script>console.error("after login")</script>`), http.StatusFound))
	a.open(`<form method=post action=/login onsubmit="console.error('before login')"><input name=user value=ada><input type=password name=pw value=walnut><button>Enter</button></form>`)
	a.click(`"Enter"`)
	expect.Contains(t, a.call("read_console_messages", nil), "before login", "after login")
	expect.Contains(t, a.call("read_network_requests", nil), "GET 200 "+a.origin+"/page2", "POST 303", "GET 302", "GET 200 "+a.origin+"/page1")
	login := a.requestDetails("POST.*login")
	expect.Contains(t, login, "user=ada", "/hop")
	expect.Lacks(t, login, "walnut")
}

func TestARequestShowsHeadersAndBodiesWithoutCredentials(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	a.mux.HandleFunc("/api", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Trace", "t-42")
		w.Header().Set("Set-Cookie", "sid=hush1")
		w.WriteHeader(http.StatusUnprocessableEntity)
		fmt.Fprint(w, `{"error":"größe fehlt","access_token":"hush2"}`)
	})
	a.open(`<p>App`)
	a.inPage(`fetch("/api", {method: "PUT", headers: {Authorization: "Bearer hush3"}, body: '{"size":9,"password":"hush4","cvc":98765}'}).then(r => r.text()).then(() => 0)`)
	details := a.requestDetails("/api")
	expect.Contains(t, details, "PUT 422", "t-42", `"size":9`, "größe fehlt")
	expect.Lacks(t, details, "hush", `:98765`)
}

func TestLogsAreCappedAndSaySo(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	a.mux.HandleFunc("/big", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, strings.Repeat("data ", 600_000)) })
	a.open(`<script>for (let i = 0; i < 600; i++) console.log("n" + i + " " + "x".repeat(5000))</script>`)
	a.inPage(`fetch("/big").then(r => r.text()).then(() => 0)`)
	messages := a.call("read_console_messages", nil)
	expect.Contains(t, messages, "n599 ", "left out")
	for name, text := range map[string]string{"console": messages, "request": a.requestDetails("/big")} {
		if len(text) > 50_000 {
			t.Errorf("the %s reply has %d bytes", name, len(text))
		}
	}
}
