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
	"github.com/tabwire/tabwire/internal/dev/expect"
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
		expect.Equal(t, tab.URL, first)
		expect.Equal(t, tab.Title, "Test")
		expect.Equal(t, tab.Active, false)
		expect.Equal(t, isListed(), true)

		do(t, c, api.TabUpdate, api.TabUpdateParams{URL: second, Pinned: new(true), Muted: new(true)})
		got := do(t, c, api.TabGet, tabNumbered(tab.ID))
		expect.Equal(t, got.URL, second)
		expect.Equal(t, got.Pinned && got.Muted, true)

		expect.Equal(t, do(t, c, api.TabActivate, tabNumbered(tab.ID)).Active, true)
		expect.Contains(t, do(t, d.owner(""), api.Snapshot, api.SnapshotParams{}).Text, "Second")
		do(t, c, api.TabClose, tabNumbered(tab.ID))
		expect.Equal(t, isListed(), false)
	})

	t.Run("windows", func(t *testing.T) {
		url, c := newSite(t).page("<h1>Apart</h1>"), d.owner("windows")
		window := do(t, c, api.WindowCreate, api.WindowCreateParams{URL: url, Width: 700, Height: 500})
		expect.Equal(t, [2]int{window.Width, window.Height}, [2]int{700, 500})
		expect.Contains(t, do(t, c, api.Snapshot, api.SnapshotParams{}).Text, "Apart")
		expect.Equal(t, len(do(t, c, api.WindowList, api.None{}).Windows), 2)
		expect.Equal(t, do(t, c, api.WindowFocus, api.WindowParams{WindowID: window.ID}).Focused, true)
		do(t, c, api.WindowClose, api.WindowParams{WindowID: window.ID})
		expect.Equal(t, len(do(t, c, api.WindowList, api.None{}).Windows), 1)
		_, err := client.Do(t.Context(), c, api.WindowFocus, api.WindowParams{WindowID: window.ID})
		wantFailure(t, err, api.CodeNotFound)
	})

	t.Run("browsers", func(t *testing.T) {
		c := d.owner("browsers")
		browsers := do(t, c, api.BrowserList, api.None{}).Browsers
		expect.Equal(t, len(browsers), 1)
		expect.Equal(t, browsers[0].Managed, true)
		expect.Equal(t, do(t, c, api.BrowserUse, api.BrowserUseParams{Name: browsers[0].Name}).Current, true)
		_, err := client.Do(t.Context(), c, api.BrowserUse, api.BrowserUseParams{Name: "netscape"})
		expect.Contains(t, wantFailure(t, err, api.CodeNoBrowser), browsers[0].Name)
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
	expect.Contains(t, do(t, c, api.PageText, api.PageTextParams{}).Text, cookie.Name+"=oatmeal")
	found := do(t, c, api.CookieGet, api.CookieGetParams{Name: cookie.Name}).Cookies
	expect.Equal(t, len(found), 1)
	expect.Equal(t, found[0].Value, "oatmeal")
	expect.Equal(t, found[0].HTTPOnly, true)

	cookie.ExpirationDate = 1
	do(t, c, api.CookieSet, api.CookieSetParams{URL: url, Cookie: cookie})
	expect.Equal(t, len(do(t, c, api.CookieGet, api.CookieGetParams{URL: url, Name: cookie.Name}).Cookies), 0)
}

func TestQueryGivesElementsWhoseRefsWork(t *testing.T) {
	t.Parallel()
	s, c := newSite(t), shared(t).restSession(t)
	do(t, c, api.Navigate, api.NavigateParams{URL: s.page(`<ul><li id=a data-n=1>One<li id=b data-n=2 onclick="did('two')">Two<li hidden>Three</ul>`)})
	found := do(t, c, api.Query, api.QueryParams{Selector: "li", Attrs: []string{"data-n"}}).Elements
	expect.Equal(t, len(found), 3)
	expect.Equal(t, found[1].Text, "Two")
	expect.Equal(t, jsonText(t, found[1].Attrs), `{"data-n":"2"}`)
	expect.Equal(t, found[2].Visible, false)
	do(t, c, api.Click, clickOnRef(found[1].Ref))
	s.expect("two")
	expect.Equal(t, do(t, c, api.QueryText, api.QueryTextParams{Selector: "#a"}).Text, "One")
	expect.Equal(t, len(do(t, c, api.Query, api.QueryParams{Selector: "table"}).Elements), 0)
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
	expect.OK(t, <-pending)
	do(t, c, api.Wait, conditions[1])
	expect.Equal(t, do(t, c, api.Wait, conditions[2]).Matched, s.origin+"/orders/7")
}

func TestEvaluateCanBeSwitchedOff(t *testing.T) {
	t.Parallel()
	d := newMachine(t, "[safety]\nevaluate = false\n").start(t, upHeadless...)
	a := d.agent(t)
	a.open(`<h1>Untouched</h1>`)
	script := args{"expression": "document.body.textContent = 'Changed'"}
	expect.Contains(t, a.refused(api.CodeForbidden, "javascript_tool", script), "off")
	a.refused(api.CodeForbidden, "batch", args{"steps": []args{{"command": "evaluate", "params": script}}})
	expect.Equal(t, a.try("navigate", args{"url": "javascript:document.body.textContent = 'Changed'"}).failed, true)
	expect.Contains(t, d.cliFailure(t, "evaluate", "1", "--owner"), "forbidden")
	expect.Contains(t, a.snapshot(), "Untouched")
}

func TestTheCLIPrintsJSONAndCallsCommandsByName(t *testing.T) {
	t.Parallel()
	d := shared(t)
	m, url := d.withVariables("TABWIRE_SESSION="+rand.Text()), newSite(t).page("<h1>Hello</h1>")
	var reply struct{ Result api.NavigateResult }
	expect.OK(t, json.Unmarshal([]byte(m.cli(t, "navigate", url, "--json")), &reply))
	expect.Equal(t, reply.Result.URL, url)
	expect.Contains(t, m.cli(t, "call", "query.text", `{"selector": "h1"}`), "Hello")
	expect.Contains(t, m.cli(t, "tab", "list"), url)
	expect.Contains(t, m.cliFailure(t, "click", "--selecter", "h1"), "--selector")
	expect.Contains(t, m.cliFailure(t, "click", "e999", "--json"), `"ok":false`)
	m.cli(t, "tab", "close", strconv.Itoa(reply.Result.TabID))
}
