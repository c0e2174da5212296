package e2e

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
)

// These change which tab and window are in front, so they get a browser of their own.
func TestTabWindowAndBrowserCommands(t *testing.T) {
	t.Parallel()
	d := newMachine(t, "").start(t, upHeadless...)

	t.Run("tabs", func(t *testing.T) {
		s, c := newSite(t), d.owner("tabs")
		first, second := s.page("<h1>First</h1>"), s.page("<h1>Second</h1>")
		tab := do(t, c, api.TabCreate, api.TabCreateParams{URL: first}).Tab
		isListed := func() bool {
			return slices.ContainsFunc(do(t, c, api.TabList, api.None{}).Tabs, func(other api.Tab) bool { return other.ID == tab.ID })
		}
		equal(t, tab.URL, first)
		equal(t, tab.Title, "Test")
		equal(t, tab.Active, false)
		equal(t, isListed(), true)

		do(t, c, api.TabUpdate, api.TabUpdateParams{URL: second, Pinned: new(true), Muted: new(true)})
		got := do(t, c, api.TabGet, tabNumbered(tab.ID))
		equal(t, got.URL, second)
		equal(t, got.Pinned && got.Muted, true)

		equal(t, do(t, c, api.TabActivate, tabNumbered(tab.ID)).Active, true)
		has(t, do(t, d.owner(""), api.Snapshot, api.SnapshotParams{}).Text, "Second")
		do(t, c, api.TabClose, tabNumbered(tab.ID))
		equal(t, isListed(), false)
	})

	t.Run("windows", func(t *testing.T) {
		url, c := newSite(t).page("<h1>Apart</h1>"), d.owner("windows")
		window := do(t, c, api.WindowCreate, api.WindowCreateParams{URL: url, Width: 700, Height: 500})
		equal(t, [2]int{window.Width, window.Height}, [2]int{700, 500})
		has(t, do(t, c, api.Snapshot, api.SnapshotParams{}).Text, "Apart")
		equal(t, len(do(t, c, api.WindowList, api.None{}).Windows), 2)
		equal(t, do(t, c, api.WindowFocus, api.WindowParams{WindowID: window.ID}).Focused, true)
		do(t, c, api.WindowClose, api.WindowParams{WindowID: window.ID})
		equal(t, len(do(t, c, api.WindowList, api.None{}).Windows), 1)
		_, err := client.Do(t.Context(), c, api.WindowFocus, api.WindowParams{WindowID: window.ID})
		wantFailure(t, err, api.CodeNotFound)
	})

	t.Run("browsers", func(t *testing.T) {
		c := d.owner("browsers")
		browsers := do(t, c, api.BrowserList, api.None{}).Browsers
		equal(t, len(browsers), 1)
		equal(t, browsers[0].Managed, true)
		equal(t, do(t, c, api.BrowserUse, api.BrowserUseParams{Name: browsers[0].Name}).Current, true)
		_, err := client.Do(t.Context(), c, api.BrowserUse, api.BrowserUseParams{Name: "netscape"})
		has(t, wantFailure(t, err, api.CodeNoBrowser), browsers[0].Name)
	})
}

func TestCookiesAreSetReadAndDeleted(t *testing.T) {
	t.Parallel()
	s, c := newSite(t), shared(t).restSession(t)
	s.mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) { _, _ = w.Write([]byte(r.Header.Get("Cookie"))) })
	cookie := api.Cookie{Name: rand.Text(), Value: "oatmeal", Path: "/echo", HTTPOnly: true}
	url := s.origin + "/echo"
	do(t, c, api.CookieSet, api.CookieSetParams{URL: url, Cookie: cookie})
	do(t, c, api.Navigate, api.NavigateParams{URL: url})
	has(t, do(t, c, api.PageText, api.PageTextParams{}).Text, cookie.Name+"=oatmeal")
	found := do(t, c, api.CookieGet, api.CookieGetParams{Name: cookie.Name}).Cookies
	equal(t, len(found), 1)
	equal(t, found[0].Value, "oatmeal")
	equal(t, found[0].HTTPOnly, true)

	cookie.ExpirationDate = 1
	do(t, c, api.CookieSet, api.CookieSetParams{URL: url, Cookie: cookie})
	equal(t, len(do(t, c, api.CookieGet, api.CookieGetParams{URL: url, Name: cookie.Name}).Cookies), 0)
}

func TestQueryGivesElementsWhoseRefsWork(t *testing.T) {
	t.Parallel()
	s, c := newSite(t), shared(t).restSession(t)
	do(t, c, api.Navigate, api.NavigateParams{URL: s.page(`<ul><li id=a data-n=1>One<li id=b data-n=2 onclick="did('two')">Two<li hidden>Three</ul>`)})
	found := do(t, c, api.Query, api.QueryParams{Selector: "li", Attrs: []string{"data-n"}}).Elements
	equal(t, len(found), 3)
	equal(t, found[1].Text, "Two")
	equal(t, jsonText(t, found[1].Attrs), `{"data-n":"2"}`)
	equal(t, found[2].Visible, false)
	do(t, c, api.Click, clickOnRef(found[1].Ref))
	s.expect("two")
	equal(t, do(t, c, api.QueryText, api.QueryTextParams{Selector: "#a"}).Text, "One")
	equal(t, len(do(t, c, api.Query, api.QueryParams{Selector: "table"}).Elements), 0)
}

func TestWaitSeesTextSelectorsAndURLsChange(t *testing.T) {
	t.Parallel()
	s, c := newSite(t), shared(t).restSession(t)
	do(t, c, api.Navigate, api.NavigateParams{URL: s.page(`<p id=spinner>Loading</p><script>
		held().then(() => { spinner.outerHTML = "<h1>Ready</h1>"; history.pushState(0, "", "/orders/7") })</script>`)})
	conditions := []api.WaitParams{{Text: "Ready"}, {Selector: "#spinner", State: "detached"}, {URL: "/orders/*"}}
	for _, condition := range conditions {
		condition.Timeout = 100
		_, err := client.Do(t.Context(), c, api.Wait, condition)
		wantFailure(t, err, api.CodeTimeout)
	}
	pending := inBackground(t.Context(), c, api.Wait, conditions[0])
	s.release()
	must(t, <-pending)
	do(t, c, api.Wait, conditions[1])
	equal(t, do(t, c, api.Wait, conditions[2]).Matched, s.origin+"/orders/7")
}

func TestEvaluateCanBeSwitchedOff(t *testing.T) {
	t.Parallel()
	d := newMachine(t, "[safety]\nevaluate = false\n").start(t, upHeadless...)
	a := d.agent(t)
	a.open(`<h1>Untouched</h1>`)
	script := args{"expression": "document.body.textContent = 'Changed'"}
	has(t, a.refused(api.CodeForbidden, "javascript_tool", script), "off")
	a.refused(api.CodeForbidden, "batch", args{"steps": []args{{"command": "evaluate", "params": script}}})
	equal(t, a.try("navigate", args{"url": "javascript:document.body.textContent = 'Changed'"}).failed, true)
	has(t, d.cliFailure(t, "evaluate", "1", "--owner"), "forbidden")
	has(t, a.snapshot(), "Untouched")
}

func TestTheCLIPrintsJSONAndCallsCommandsByName(t *testing.T) {
	t.Parallel()
	d := shared(t)
	m, url := d.withVariables("TABWIRE_SESSION="+rand.Text()), newSite(t).page("<h1>Hello</h1>")
	var reply struct{ Result api.NavigateResult }
	must(t, json.Unmarshal([]byte(m.cli(t, "navigate", url, "--json")), &reply))
	equal(t, reply.Result.URL, url)
	has(t, m.cli(t, "call", "query.text", `{"selector": "h1"}`), "Hello")
	has(t, m.cli(t, "tab", "list"), url)
	has(t, m.cliFailure(t, "click", "--selecter", "h1"), "--selector")
	has(t, m.cliFailure(t, "click", "e999", "--json"), `"ok":false`)
	m.cli(t, "tab", "close", strconv.Itoa(reply.Result.TabID))
}
