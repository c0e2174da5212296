package safety

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const riskyPage = `<style>body { margin: 0 } .fixed { position: fixed; top: 0; width: 100px; height: 40px; border: 0 }</style>
<script>addEventListener("submit", (event) => { event.preventDefault(); did("submit " + event.target.id) })</script>
<p style="height: 40px"></p>
<form id=note><label>Note <input id=text></label><input id=box type=checkbox aria-label=Copy>
  <button id=go accesskey=g class=fixed style="left: 0"><b id=inner>Continue</b></button><label id=label for=go>Onward</label></form>
<button id=apart form=note>Apart</button>
<form id=card><input aria-label=Number autocomplete=cc-number><button id=next>Next</button></form>
<form id=login><input id=user aria-label="Find user"><input type=password aria-label=Password><button>Go</button></form>
<div><textarea id=chat aria-label=Text onkeydown="event.key == 'Enter' && did('chat')"></textarea><button id=icon class=icon-send onclick="did(id)">➤</button></div>
<input id=todo placeholder="What needs doing?" onkeydown="event.key == 'Enter' && did('todo')">
<button id=buy onclick="did(id)">Buy now</button> <button id=zh onclick="did(id)">删除</button> <div id=div onclick="did(id)">Delete</div>
<a id=hash href=# onclick="did(id)">Post</a> <a id=rails href=/x data-method=delete onclick="did(id)">Bin</a> <a id=get href="/delete?id=3">Delete</a>
<a id=zip href=/a.zip>Sources</a> <a id=named href=/a download>Sources</a> <div id=host></div>
<script>host.attachShadow({mode: "closed"}).innerHTML = '<form onsubmit="did(1); return false"><button id=shadowed>Next</button></form>'</script>
<iframe id=frame class=fixed style="left: 200px" src="%s"></iframe>`

func TestARiskyActionAsksHoweverItIsMade(t *testing.T) {
	t.Parallel()
	g := harness.NewGuest(t)
	framed := harness.OnHost("pay", g.Page(`<button autofocus style="position: fixed; inset: 0; width: 100%" onclick="did('framed')">Pay</button>`))
	g.Open(fmt.Sprintf(riskyPage, framed))
	click := func(selector string) args { return args{"selector": selector} }
	press := func(selector, key string) args { return args{"selector": selector, "key": key} }
	for _, c := range []struct {
		kind, command string
		params        args
	}{
		{"submit", "click", click("#go")}, {"submit", "click", click("#inner")}, {"submit", "click", click("#label")},
		{"submit", "click", click("#apart")}, {"submit", "click", click("#shadowed")}, {"submit", "click", args{"x": 20, "y": 20}},
		{"submit", "press", press("#text", "Enter")}, {"submit", "press", press("#box", "enter")}, {"submit", "press", press("#go", "Space")},
		{"submit", "press", args{"key": "Enter"}}, {"submit", "press", args{"key": "alt+g"}},
		{"submit", "type", args{"selector": "#text", "text": "hi", "submit": true}},
		{"submit", "type", args{"selector": "#user", "text": "hi", "submit": true}},
		{"submit", "type", args{"selector": "#todo", "text": "hi", "submit": true}},
		{"submit", "type", args{"x": 20, "y": 20, "text": "hi"}},
		{"submit", "press", press("#chat", "Enter")}, {"submit", "press", press("#chat", "ctrl+enter")},
		{"submit", "drag", args{"selector": "#go", "toSelector": "#go"}},
		{"submit", "file.set", args{"selector": "#hash", "files": []args{{"name": "a.txt", "data": ""}}}},
		{"submit", "click", click("#icon")}, {"submit", "click", click("#zh")}, {"submit", "click", click("#div")},
		{"submit", "click", click("#hash")}, {"submit", "click", click("#rails")}, {"submit", "click", click("#get")},
		{"pay", "click", click("#buy")}, {"pay", "click", click("#next")},
		{"pay", "click", args{"name": "Pay"}}, {"pay", "click", click("#frame")}, {"pay", "click", args{"x": 250, "y": 20}},
		{"download", "click", click("#zip")}, {"download", "click", click("#named")}, {"download", "download.start", args{"url": framed}},
		{"evaluate", "evaluate", args{"expression": "did('script')"}},
		{"cookies", "cookie.get", nil}, {"cookies", "cookie.set", args{"cookie": args{"name": "a", "value": "b"}}},
		{"clipboard", "press", press("#text", "ctrl+v")}, {"clipboard", "press", press("#text", "shift+insert")},
		{"clipboard", "click", args{"selector": "#text", "button": "middle"}},
	} {
		g.Asks(c.kind, c.command, c.params)
	}
	expect.Equal(t, g.Asks("pay", "click", args{"x": 250, "y": 20}).Origin, harness.OnHost("pay", g.Origin))
	g.Refused(api.CodeNotFound, "clipboard.paste", click("#text"))
	expect.Lacks(t, g.Call("snapshot", nil), "value=")
	expect.Equal(t, fmt.Sprint(g.Reported()), "[]")
}

func TestSearchesAndPlainNavigationDoNotAsk(t *testing.T) {
	t.Parallel()
	g := harness.NewGuest(t)
	page := `<script>addEventListener("submit", (event) => { event.preventDefault(); did(event.target.id) })</script>
		<form id=plain><input name=q aria-label=Words></form>
		<form id=posted method=post role=search><input id=term aria-label=Term><button id=go>Go</button></form>
		<form id=chinese><input aria-label=关键词><input id=zh type=submit value=搜索></form>
		<input id=filter placeholder="Filter rows"><textarea id=essay aria-label=Essay></textarea>
		<label><input id=news type=checkbox> Send me news</label><label><input id=by type=radio> Pay by card</label>
		<button id=menu aria-haspopup=menu>Share</button><button id=more>Show order details</button><button id=cart>Add to cart</button>
		<p id=prose>We send every order within two days of payment.</p><button id=tab role=tab>Post</button>
		<a id=link href="` + harness.OnHost("shop", g.Page("<h1>Onward</h1>")) + `">Delete an account</a>`
	g.Open(page)
	for _, selector := range []string{"[name=q]", "#term", "#filter", "#essay"} {
		g.Call("type", args{"selector": selector, "text": "lamp", "submit": true})
	}
	for _, selector := range []string{"#go", "#zh", "#news", "#by", "#menu", "#more", "#cart", "#prose", "#tab"} {
		g.Call("click", args{"selector": selector})
	}
	g.Expect("plain", "posted", "chinese")
	expect.Contains(t, g.Call("click", args{"selector": "#link"}), "Onward")
	g.Call("navigate", args{"url": "back"})
}

func TestWhatAScriptSubmitsIsHeldAndLetGoWithoutASecondInput(t *testing.T) {
	t.Parallel()
	for _, submit := range []string{"submit", "requestSubmit"} {
		g := harness.NewGuest(t)
		g.Mux.HandleFunc("POST /save", func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprintf(w, harness.PageHead+`<h1>Saved</h1><script>did("saved %s")</script>`, r.FormValue("n"))
		})
		g.Open(`<form id=f method=post action=/save><input name=n aria-label=Count value=0></form>
			<span id=plus onclick="did('pressed'); f.n.value++; f.` + submit + `()">One more</span>`)
		click := args{"selector": "#plus"}
		request := g.Asks("submit", "click", click)
		expect.Contains(t, harness.JSONText(t, request), "/save", "Count: 1")
		expect.Equal(t, g.Asks("submit", "click", click).ID, request.ID)
		g.Daemon.Answer(t, request, "once")
		expect.Contains(t, g.Call("click", click), "Saved")
		expect.Equal(t, fmt.Sprint(g.Reported()), "[pressed saved 1]")
	}
}

func TestAGrantOfSubmitLetsNoPaymentThrough(t *testing.T) {
	t.Parallel()
	g := harness.NewGuest(t)
	g.Open(`<form id=f method=post action=/did><input autocomplete=cc-number aria-label=Card value=4242></form>
		<button onclick="did('pressed'); f.requestSubmit()">Send</button><form method=post action=/a><button formaction=/b>Buy</button></form>`)
	click := args{"name": "Send"}
	g.Daemon.Answer(t, g.Asks("submit", "click", click), "always")
	g.Asks("pay", "click", click)
	expect.Contains(t, g.Asks("pay", "click", args{"name": "Buy"}).Action, "to /b")
	expect.Equal(t, fmt.Sprint(g.Reported()), "[pressed]")
}

func TestAnUnforeseenDownloadWaitsForApproval(t *testing.T) {
	t.Parallel()
	g := harness.NewGuest(t)
	name := strings.ToLower(g.Name)
	g.Mux.HandleFunc("/report", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename="+name+r.URL.RawQuery+".txt")
		fmt.Fprint(w, "a,b")
	})
	g.Open(`<a id=link href=/report?link>Report</a><button id=blob onclick="did('built');
		const href = window.URL.createObjectURL(new Blob(['a,b']));
		Object.assign(document.createElement('a'), {href, download: '` + name + `blob.txt'}).click();
		window.URL.revokeObjectURL(href)">Report</button>`)
	saved := func() []api.Download {
		return harness.Do(t, g.Client, api.DownloadSearch, api.SearchParams{Query: name}).Downloads
	}
	for i, step := range []struct {
		command string
		params  args
	}{{"click", args{"selector": "#link"}}, {"click", args{"selector": "#blob"}}, {"navigate", args{"url": harness.OnHost("shop", g.Origin) + "/report?typed"}}} {
		request := g.Asks("download", step.command, step.params)
		expect.Equal(t, len(saved()), i)
		g.Daemon.Answer(t, request, "once")
		expect.Contains(t, g.Call(step.command, step.params), `"downloads"`)
		expect.Eventually(t, "the file is saved", func() bool { return len(saved()) == i+1 && saved()[0].State == "complete" })
		content, err := os.ReadFile(saved()[0].Path)
		expect.OK(t, err)
		expect.Equal(t, string(content), "a,b")
		// A file that had stayed would have made the browser number this one.
		expect.Lacks(t, saved()[0].Path, "(")
	}
	expect.Equal(t, fmt.Sprint(g.Reported()), "[built]")
}

func TestAPagesQuestionIsApprovedOnceWithItsButton(t *testing.T) {
	t.Parallel()
	g := harness.NewGuest(t)
	g.Open(`<button id=x onclick="did('x ' + confirm('Erase all notes?'))">Tidy</button><button id=delete onclick="did('delete ' + confirm('Sure?'))">Delete</button>`)
	g.Call("click", args{"selector": "#x"})
	expect.Contains(t, harness.JSONText(t, g.Asks("submit", "dialog.handle", args{"accept": true})), "Erase all notes?")
	g.Call("dialog.handle", args{"accept": false})
	g.Daemon.Answer(t, g.Asks("submit", "click", args{"selector": "#delete"}), "once")
	g.Call("click", args{"selector": "#delete"})
	g.Call("dialog.handle", args{"accept": true})
	g.Expect("x false", "delete true")
}
