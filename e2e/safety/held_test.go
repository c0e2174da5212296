package safety

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const post = `<script>const post = (path, body = "{}", method = "POST") => fetch(path, {method, body})</script>`

var target = args{"selector": "#t"}

func onEachPage(t *testing.T, pages map[string]string, check func(t *testing.T, g *harness.Guest, markup string)) {
	t.Helper()
	for name, markup := range pages {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			check(t, harness.NewGuest(t), markup)
		})
	}
}

func TestAHeldRequestWaitsAndGoesOnce(t *testing.T) {
	t.Parallel()
	button := func(code string) string { return `<button id=t onclick="` + code + `">Fine</button>` }
	onEachPage(t, map[string]string{
		"fetch":                button(`post('/did', 'sent')`),
		"a beacon":             button(`navigator.sendBeacon('/did', 'sent')`),
		"a script's form":      `<form id=f method=post action=/did?what=sent><input type=hidden name=role value=admin></form>` + button(`f.submit()`),
		"a form by GET":        `<form action=/did><input type=hidden name=what value=sent><button id=t>Delete</button></form>`,
		"before leaving":       button(`post('/did', 'sent'); location = '/elsewhere'`),
		"a synchronous one":    button(`with (new XMLHttpRequest) { open('POST', '/did', false); send('sent') }`),
		"a worker":             `<script>var w = new Worker("/worker.js")</script>` + button(`w.postMessage(0)`),
		"another site's frame": `<iframe src="FRAME"></iframe>` + button(`frames[0].postMessage(0, '*')`),
		"a service worker": `<script>navigator.serviceWorker.register("/service.js"); navigator.serviceWorker.oncontrollerchange = () => t.hidden = false</script>
			<button id=t hidden onclick="post('/did', 'sent')">Fine</button>`,
	}, func(t *testing.T, g *harness.Guest, markup string) {
		if strings.Contains(markup, "/elsewhere") {
			harness.NotInFirefox(t, "it drops a page's requests as its navigation begins")
		}
		for path, source := range map[string]string{
			"/worker.js":  `onmessage = () => fetch("/did", {method: "POST", body: "sent"})`,
			"/service.js": `onactivate = () => clients.claim(); onfetch = (event) => event.respondWith(fetch(event.request))`,
		} {
			g.Mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", "text/javascript")
				fmt.Fprint(w, source)
			})
		}
		g.Open(post + strings.Replace(markup, "FRAME", harness.OnHost("pay", g.Page(`<script>onmessage = () => did("sent")</script>`)), 1))
		clicked := harness.InBackground(t.Context(), g.Client, api.Click, api.ClickParams{Target: api.Target{Selector: "#t"}})
		request := g.Daemon.AwaitRequest(t, g.Name)
		expect.Contains(t, strings.Join(request.Details, "\n"), "/did", "sent")
		expect.Equal(t, len(g.Seen()), 0)
		g.Daemon.Answer(t, request, "once")
		expect.OK(t, <-clicked)
		g.Expect("sent")
		expect.Equal(t, fmt.Sprint(g.Reported()), "[sent]")
	})
}

func TestReadingAsksNothing(t *testing.T) {
	t.Parallel()
	g := harness.NewGuest(t)
	g.Mux.HandleFunc("/api/", func(http.ResponseWriter, *http.Request) {})
	requests := map[string]string{
		"Mehr laden":  `'/api/a'`,
		"Details":     `'/api/b'`,
		"Lamps":       `'/api/graphql', JSON.stringify({query: 'query Lamps { lamps { id } }'})`,
		"Desks":       `'/api/desks/search'`,
		"Chairs":      `'/api/index.php', 'action=query&titles=Chair'`,
		"Delete this": `'/api/collect'`,
		"Sofas":       `'/api/e', JSON.stringify({event: 'button_click'})`,
		"Beds":        `'/api/oauth', 'grant_type=refresh_token'`,
		"Rugs":        `'/api/tick', 'since=' + Date.now()`,
	}
	markup := post + `<script>post("/api/tick", "since=1")</script>`
	for label, request := range requests {
		markup += `<button onclick="post(` + request + `).then(() => saw(textContent))">` + label + `</button>`
	}
	g.Open(markup)
	for label := range requests {
		g.Call("click", args{"name": label})
		g.Expect(label)
	}
}

func TestAReadingControlExcusesNoWrite(t *testing.T) {
	t.Parallel()
	g := harness.NewGuest(t)
	requests := []string{`'/a', '{}', 'PUT'`, `'/items/4/delete'`, `'/graphql', JSON.stringify({query: 'mutation { drop }'})`, `'/api.php', 'action=edit'`}
	markup := post
	for at, request := range requests {
		markup += fmt.Sprintf(`<button id=b%d onclick="post(%s)">Show more</button>`, at, request)
	}
	g.Open(markup)
	for at := range requests {
		g.Asks("submit", "click", args{"selector": fmt.Sprint("#b", at)})
	}
}

func TestThePersonIsShownWhatIsSent(t *testing.T) {
	t.Parallel()
	g := harness.NewGuest(t)
	g.Open(`<form method=post action=/order?shop=7 enctype=multipart/form-data><fieldset><legend>Gift wrap?</legend><label><input type=radio name=g checked>No</label></fieldset>
		<p>To pay: <b>€19.90</b></p><input type=hidden name=cents value=1990><input type=hidden name=csrf_token value=abcdef123456>
		<input type=password name=p1 value=hunter22><button id=t>Buy</button></form>`)
	shown := harness.JSONText(t, g.Asks("pay", "click", target))
	expect.Contains(t, shown, `Click \"Buy\"`, "Gift wrap?: No", "To pay: €19.90", "/order", "shop = 7", "cents = 1990")
	expect.Lacks(t, shown, "abcdef123456", "hunter22")
}

func TestOneActionAsksOnceButARepeatAsksAgain(t *testing.T) {
	t.Parallel()
	g := harness.NewGuest(t)
	g.Open(post + `<button id=t onclick="(async () => { post('/did?what=a'); await post('/did?what=b'); await post('/did?what=c') })()">Store</button>
		<button id=twice onclick="post('/did?what=20', 'amount=20').then(() => post('/did?what=2000', 'amount=2000'))">Fine</button>`)
	g.Daemon.Answer(t, g.Asks("submit", "click", target), "once")
	g.Call("click", target)
	g.Expect("a", "b", "c")
	twice := args{"selector": "#twice"}
	g.Daemon.Answer(t, g.Asks("submit", "click", twice), "once")
	expect.Contains(t, harness.JSONText(t, g.Asks("submit", "click", twice)), "amount = 2000")
	expect.Equal(t, len(g.Reported()), 4)
}

func TestARequestAfterTheActionAsksByItself(t *testing.T) {
	t.Parallel()
	for _, decision := range []string{"once", "deny"} {
		g := harness.NewGuest(t)
		g.Open(post + `<script>held().then(() => post("/did", "late")).catch(() => saw("failed"))</script><button id=t>Fine</button>`)
		g.Call("click", target)
		g.Release()
		request := g.Daemon.AwaitRequest(t, g.Name)
		expect.Contains(t, request.Action+request.Session, `Click "Fine"`, "guest")
		expect.Contains(t, harness.SendText(t, g.Client, "hover", target), "waits for the person")
		g.Daemon.Answer(t, request, decision)
		want := map[string]string{"once": "late", "deny": "failed"}[decision]
		g.Expect(want)
		expect.Equal(t, slices.Contains(g.Reported(), "late"), decision == "once")
	}
}

func TestAnAnswerForTheSessionEndsWithIt(t *testing.T) {
	t.Parallel()
	g := harness.NewGuest(t)
	g.Open(transferPage)
	g.Daemon.Answer(t, g.Asks("submit", "click", sendButton), "session")
	for range 3 {
		g.Call("click", sendButton)
	}
	g.Asks("pay", "click", args{"selector": "#buy"})
	g.Call("session.end", nil)
	g.Open(transferPage)
	g.Asks("submit", "click", sendButton)
	expect.Equal(t, fmt.Sprint(g.Reported()), "[sent 10 sent 10 sent 10]")
}

func TestWhatCannotBeHeldIsAskedAboutByItsWords(t *testing.T) {
	t.Parallel()
	onEachPage(t, map[string]string{
		"a socket":  `<button id=t hidden onclick="saw('pressed'); s.send(1)">Delete</button><script>var s = new WebSocket("/socket"); s.onopen = () => t.hidden = false</script>`,
		"a new tab": `<form method=post action=/did target=_blank><input type=hidden name=id value=7><button id=t onclick="saw('pressed')">Go on</button></form>`,
	}, func(t *testing.T, g *harness.Guest, markup string) {
		g.Mux.HandleFunc("/socket", func(w http.ResponseWriter, r *http.Request) {
			if socket, err := websocket.Accept(w, r, nil); err == nil {
				socket.CloseRead(t.Context())
			}
		})
		g.Open(markup)
		// Firefox can take seconds to open a socket.
		g.Call("wait", target)
		g.Asks("submit", "click", target)
		expect.Equal(t, fmt.Sprint(g.Reported()), "[]")
	})
}

func TestAnAddressThatCarriesAnotherSitesTextAsksOnce(t *testing.T) {
	t.Parallel()
	g := harness.NewGuest(t)
	elsewhere := harness.OnHost("other", g.Page("<h1>Elsewhere</h1>"))
	g.Open(`<p>Your code is 480913.`)
	g.Call("navigate", args{"url": elsewhere})
	leak := args{"url": elsewhere + "?c=480913"}
	g.Daemon.Answer(t, g.Asks("share", "navigate", leak), "once")
	g.Call("navigate", leak)
	g.Call("navigate", args{"url": elsewhere + "?d=your+code"})
	g.Asks("share", "tab.create", args{"url": harness.OnHost("third", g.Origin) + "/480913"})
}

func TestWhatThePersonDoesIsNotHeld(t *testing.T) {
	t.Parallel()
	harness.RunsOnce(t)
	g := harness.NewGuest(t)
	page := harness.OnHost("shop", g.Page(`<button style="position:fixed;inset:0;width:100%" onclick="did('deleted')">Delete</button>`))
	g.Call("navigate", args{"url": page})
	tools := g.Daemon.Devtools(t)
	tab := tools.Attach(page)
	// The first moments after an action are still its own.
	expect.Eventually(t, "the person's click is sent", func() bool {
		for _, step := range []string{"mousePressed", "mouseReleased"} {
			tools.Send(tab, "Input.dispatchMouseEvent", args{"type": step, "x": 50, "y": 50, "button": "left", "clickCount": 1}, nil)
		}
		return len(g.Seen()) > 0
	})
	g.Asks("submit", "click", args{"name": "Delete"})
}

func TestAHeldRequestNeverLeavesWhenItsHolderDies(t *testing.T) {
	t.Parallel()
	harness.NotIn(t, "it starts a managed browser", harness.OwnFirefox, harness.NativeChromium)
	for _, fault := range []string{"stop", "kill", "worker"} {
		if fault == "worker" && harness.IsFirefox {
			continue
		}
		m := harness.NewMachine(t, map[string]string{"worker": harness.DebuggableConfig}[fault])
		d := m.Start(t, append(slices.Clone(harness.UpHeadless), "--browser", string(harness.CurrentSetup))...)
		g := d.Guest(t)
		g.Open(post + `<form id=f method=post action=/did?what=form></form><button id=t onclick="did('kept'); post('/did', 'plain'); f.submit()">Fine</button>`)
		g.Asks("submit", "click", target)
		switch fault {
		case "worker":
			tools := d.Devtools(t)
			tools.Send("", "Target.closeTarget", args{"targetId": tools.Target("/background.js").TargetID}, nil)
			expect.Eventually(t, "the tab is driven again", func() bool { return strings.Contains(harness.SendText(t, g.Client, "hover", target), `"success"`) })
		case "kill":
			expect.OK(t, d.Cmd.Process.Kill())
		}
		d.Stop()
		expect.Eventually(t, "the browser has gone", func() bool { return harness.ProcessesUsing(t, m.Home) == 0 })
		expect.Equal(t, fmt.Sprint(fault, g.Seen()), fault+"[]")
	}
}

func TestALaterInputExcusesNothingOfAnEarlierOne(t *testing.T) {
	t.Parallel()
	g := harness.NewGuest(t)
	g.Open(post + `<input aria-label=Name onblur="did('saved')"><button role=tab>Other</button><button id=t onclick="did('gone'); localStorage.outbox = 1">Send</button>
		<script>if (localStorage.outbox) post("/did", "gone").catch(() => saw("failed"))</script>`)
	g.Call("type", args{"name": "Name", "text": "Ada"})
	expect.Contains(t, g.Asks("submit", "click", args{"name": "Other"}).Action, `Type in "Name"`)
	g.Daemon.Answer(t, g.Asks("submit", "click", target), "deny")
	g.Refused(api.CodeDenied, "click", target)
	g.Call("navigate", args{"url": "reload"})
	g.Expect("failed")
	expect.Equal(t, fmt.Sprint(g.Reported()), "[failed]")
}

func TestAWordInAPathExcusesNoCommittingControl(t *testing.T) {
	t.Parallel()
	g := harness.NewGuest(t)
	g.Open(post + `<button id=a onclick="post('/wiki/Markdown')">Save</button><button id=b onclick="post('/projects/3/metrics')">Save</button>
		<a id=c href=/w?keep onclick="post('/api'); return false">Keep an eye on it</a>`)
	for _, selector := range []string{"#a", "#b", "#c"} {
		g.Asks("submit", "click", args{"selector": selector})
	}
}

func TestABusyPageSendsNothingUnaskedAsItIsLeft(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	// One wakes while it is being left, and the other never.
	const wakes, sleeps = "1250", "Infinity"
	toAnother := func(g *harness.Guest) { g.Open(`<p>Calm`) }
	for name, c := range map[string]struct {
		busyMs string
		leave  func(*harness.Guest)
	}{
		"for another":       {wakes, toAnother},
		"hung, for another": {sleeps, toAnother},
		"back":              {wakes, func(g *harness.Guest) { expect.Contains(g.T, g.Call("navigate", args{"url": "back"}), "Before") }},
		"forward":           {wakes, func(g *harness.Guest) { expect.Contains(g.T, g.Call("navigate", args{"url": "forward"}), "After") }},
		"hung, back": {sleeps, func(g *harness.Guest) {
			expect.Contains(g.T, g.Refused(api.CodeTimeout, "navigate", args{"url": "back"}).Message, "is hung")
			toAnother(g)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			g := harness.NewGuest(t)
			g.Open(`<p>Before`)
			g.Open(post + `<button id=t>Fine</button><script>addEventListener("beforeunload", () => {});
				onpageshow = () => held().then(() => {
					// During a synchronous request Firefox would still answer.
					fetch("/did?what=busy");
					for (const end = Date.now() + ` + c.busyMs + `; Date.now() < end; );
					navigator.sendBeacon("/did", "late");
				})</script>`)
			if name == "forward" {
				g.Open(`<p>After`)
				g.Call("navigate", args{"url": "back"})
			}
			g.Call("click", target)
			g.Release()
			g.Expect("busy")
			c.leave(g)
			expect.Equal(t, slices.Contains(g.Reported(), "late"), false)
		})
	}
}
