package safety

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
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
<a id=hash href=# onclick="did(id)">Post</a> <a id=rails href=/x data-method=delete onclick="did(id); return false">Bin</a> <a id=get href="/delete?id=3">Delete</a>
<a id=zip href=/a.zip>Sources</a> <a id=named href=/a download>Sources</a> <div id=host></div>
<script>host.attachShadow({mode: "closed"}).innerHTML = '<form onsubmit="did(1); return false"><button id=shadowed>Onward</button></form>'</script>
<iframe id=frame class=fixed style="left: 200px" src="%s"></iframe>`

func TestARiskyActionAsksHoweverItIsMade(t *testing.T) {
	t.Parallel()
	harness.NeedsRealInput(t)
	g := harness.NewGuest(t)
	framed := harness.OnHost("pay", g.Page(`<button autofocus style="position: fixed; inset: 0; width: 100%" onclick="did('framed')">Pay</button>`))
	g.Open(fmt.Sprintf(riskyPage, framed))
	click := func(selector string) args { return args{"selector": selector} }
	press := func(selector, key string) args { return args{"selector": selector, "key": key} }
	for _, c := range []struct {
		kind, command string
		params        args
	}{
		{"submit", "click", click("#go")}, {"submit", "click", click("#label")}, {"submit", "click", click("#apart")},
		{"submit", "click", click("#shadowed")}, {"submit", "click", args{"x": 20, "y": 20}},
		{"submit", "press", press("#text", "Enter")}, {"submit", "press", press("#go", "Space")},
		{"submit", "type", args{"selector": "#user", "text": "hi", "submit": true}},
		{"submit", "type", args{"selector": "#todo", "text": "hi", "submit": true}},
		{"submit", "press", press("#chat", "ctrl+enter")}, {"submit", "drag", args{"selector": "#go", "toSelector": "#go"}},
		{"submit", "click", click("#icon")}, {"submit", "click", click("#zh")}, {"submit", "click", click("#div")},
		{"submit", "click", click("#hash")}, {"submit", "click", click("#rails")},
		{"pay", "click", click("#buy")}, {"pay", "click", click("#next")}, {"pay", "click", args{"name": "Pay"}}, {"pay", "click", click("#frame")},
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
	g.Asks("submit", "click", click("#get"))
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

func TestAGrantOfSubmitLetsNoPaymentThrough(t *testing.T) {
	t.Parallel()
	g := harness.NewGuest(t)
	g.Open(`<button onclick="did('sent')">Send</button><button onclick="did('bought')">Buy</button><button onclick="fetch('/api/charge', {method: 'POST'})">Go on</button>`)
	click := args{"name": "Send"}
	g.Daemon.Answer(t, g.Asks("submit", "click", click), "always")
	g.Call("click", click)
	g.Asks("pay", "click", args{"name": "Buy"})
	g.Asks("pay", "click", args{"name": "Go on"})
	expect.Equal(t, fmt.Sprint(g.Reported()), "[sent]")
}

func TestAnUnforeseenDownloadWaitsForApproval(t *testing.T) {
	t.Parallel()
	g := harness.NewGuest(t)
	name := strings.ToLower(g.Name)
	var fetched atomic.Int32
	g.Mux.HandleFunc("/report", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename="+name+r.URL.RawQuery+".txt")
		fmt.Fprint(w, "a,b")
		fetched.Add(1)
	})
	g.Open(`<a id=link href=/report?link>Report</a><button id=blob onclick="saw('built');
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
	expect.Equal(t, fmt.Sprint(g.Reported(), fetched.Load()), "[built] 2")
}

func TestWhatComesOfAPagesQuestionIsAskedAboutOnce(t *testing.T) {
	t.Parallel()
	g := harness.NewGuest(t)
	g.Open(`<button id=x onclick="confirm('Erase all notes?') && did('erased')">Show less</button>`)
	g.Call("click", args{"selector": "#x"})
	answered := harness.InBackground(t.Context(), g.Client, api.DialogHandle, api.DialogHandleParams{Accept: true})
	request := g.Daemon.AwaitRequest(t, g.Name)
	expect.Contains(t, harness.JSONText(t, request), "Erase all notes?")
	g.Daemon.Answer(t, request, "once")
	expect.OK(t, <-answered)
	g.Expect("erased")
}
