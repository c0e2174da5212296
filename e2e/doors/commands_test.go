package doors

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

// These change which tab and window are in front, so they get a browser of their own.
func TestTabWindowAndBrowserCommands(t *testing.T) {
	t.Parallel()
	d := harness.NewMachine(t, "").Start(t, harness.UpHeadless...)

	t.Run("tabs", func(t *testing.T) {
		s, c := harness.NewSite(t), d.Owner("tabs")
		first, second := s.Page("<h1>First</h1>"), s.Page("<h1>Second</h1>")
		tab := harness.Do(t, c, api.TabCreate, api.TabCreateParams{URL: first}).Tab
		isListed := func() bool {
			return slices.ContainsFunc(harness.Do(t, c, api.TabList, api.None{}).Tabs, func(other api.Tab) bool { return other.ID == tab.ID })
		}
		expect.Equal(t, tab.URL, first)
		expect.Equal(t, tab.Title, "Test")
		expect.Equal(t, tab.Active, false)
		expect.Equal(t, isListed(), true)

		harness.Do(t, c, api.TabUpdate, api.TabUpdateParams{URL: second, Pinned: new(true), Muted: new(true)})
		got := harness.Do(t, c, api.TabGet, harness.TabNumbered(tab.ID))
		expect.Equal(t, got.URL, second)
		expect.Equal(t, got.Pinned && got.Muted, true)

		expect.Equal(t, harness.Do(t, c, api.TabActivate, harness.TabNumbered(tab.ID)).Active, true)
		expect.Contains(t, harness.Do(t, d.Owner(""), api.Snapshot, api.SnapshotParams{}).Text, "Second")
		harness.Do(t, c, api.TabClose, harness.TabNumbered(tab.ID))
		expect.Equal(t, isListed(), false)
	})

	t.Run("windows", func(t *testing.T) {
		url, c := harness.NewSite(t).Page("<h1>Apart</h1>"), d.Owner("windows")
		window := harness.Do(t, c, api.WindowCreate, api.WindowCreateParams{URL: url, Width: 700, Height: 500})
		expect.Equal(t, [2]int{window.Width, window.Height}, [2]int{700, 500})
		expect.Contains(t, harness.Do(t, c, api.Snapshot, api.SnapshotParams{}).Text, "Apart")
		expect.Equal(t, len(harness.Do(t, c, api.WindowList, api.None{}).Windows), 2)
		expect.Equal(t, harness.Do(t, c, api.WindowFocus, api.WindowParams{WindowID: window.ID}).Focused, true)
		harness.Do(t, c, api.WindowClose, api.WindowParams{WindowID: window.ID})
		expect.Equal(t, len(harness.Do(t, c, api.WindowList, api.None{}).Windows), 1)
		_, err := client.Do(t.Context(), c, api.WindowFocus, api.WindowParams{WindowID: window.ID})
		harness.WantFailure(t, err, api.CodeNotFound)
	})

	t.Run("browsers", func(t *testing.T) {
		c := d.Owner("browsers")
		browsers := harness.Do(t, c, api.BrowserList, api.None{}).Browsers
		expect.Equal(t, len(browsers), 1)
		expect.Equal(t, browsers[0].Managed, true)
		expect.Equal(t, harness.Do(t, c, api.BrowserUse, api.BrowserUseParams{Name: browsers[0].Name}).Current, true)
		_, err := client.Do(t.Context(), c, api.BrowserUse, api.BrowserUseParams{Name: "netscape"})
		expect.Contains(t, harness.WantFailure(t, err, api.CodeNoBrowser), browsers[0].Name)
	})
}

func TestCookiesAreSetReadAndDeleted(t *testing.T) {
	t.Parallel()
	s, c := harness.NewSite(t), harness.SharedDaemon(t).RestSession(t)
	s.Mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) { _, _ = w.Write([]byte(r.Header.Get("Cookie"))) })
	cookie := api.Cookie{Name: rand.Text(), Value: "oatmeal", Path: "/echo", HTTPOnly: true}
	url := s.Origin + "/echo"
	harness.Do(t, c, api.CookieSet, api.CookieSetParams{URL: url, Cookie: cookie})
	harness.Do(t, c, api.Navigate, api.NavigateParams{URL: url})
	expect.Contains(t, harness.Do(t, c, api.PageText, api.PageTextParams{}).Text, cookie.Name+"=oatmeal")
	found := harness.Do(t, c, api.CookieGet, api.CookieGetParams{Name: cookie.Name}).Cookies
	expect.Equal(t, len(found), 1)
	expect.Equal(t, found[0].Value, "oatmeal")
	expect.Equal(t, found[0].HTTPOnly, true)

	cookie.ExpirationDate = 1
	harness.Do(t, c, api.CookieSet, api.CookieSetParams{URL: url, Cookie: cookie})
	expect.Equal(t, len(harness.Do(t, c, api.CookieGet, api.CookieGetParams{URL: url, Name: cookie.Name}).Cookies), 0)
}

func TestQueryGivesElementsWhoseRefsWork(t *testing.T) {
	t.Parallel()
	s, c := harness.NewSite(t), harness.SharedDaemon(t).RestSession(t)
	harness.Do(t, c, api.Navigate, api.NavigateParams{URL: s.Page(`<ul><li id=a data-n=1>One<li id=b data-n=2 onclick="did('two')">Two<li hidden>Three</ul>`)})
	found := harness.Do(t, c, api.Query, api.QueryParams{Selector: "li", Attrs: []string{"data-n"}}).Elements
	expect.Equal(t, len(found), 3)
	expect.Equal(t, found[1].Text, "Two")
	expect.Equal(t, harness.JSONText(t, found[1].Attrs), `{"data-n":"2"}`)
	expect.Equal(t, found[2].Visible, false)
	harness.Do(t, c, api.Click, harness.ClickOnRef(found[1].Ref))
	s.Expect("two")
	expect.Equal(t, harness.Do(t, c, api.QueryText, api.QueryTextParams{Selector: "#a"}).Text, "One")
	expect.Equal(t, len(harness.Do(t, c, api.Query, api.QueryParams{Selector: "table"}).Elements), 0)
}

func TestWaitSeesTextSelectorsAndURLsChange(t *testing.T) {
	t.Parallel()
	s, c := harness.NewSite(t), harness.SharedDaemon(t).RestSession(t)
	harness.Do(t, c, api.Navigate, api.NavigateParams{URL: s.Page(`<p id=spinner>Loading</p><script>
		held().then(() => { spinner.outerHTML = "<h1>Ready</h1>"; history.pushState(0, "", "/orders/7") })</script>`)})
	conditions := []api.WaitParams{{Text: "Ready"}, {Selector: "#spinner", State: "detached"}, {URL: "/orders/*"}}
	for _, condition := range conditions {
		condition.Timeout = 100
		_, err := client.Do(t.Context(), c, api.Wait, condition)
		harness.WantFailure(t, err, api.CodeTimeout)
	}
	pending := harness.InBackground(t.Context(), c, api.Wait, conditions[0])
	s.Release()
	expect.OK(t, <-pending)
	harness.Do(t, c, api.Wait, conditions[1])
	expect.Equal(t, harness.Do(t, c, api.Wait, conditions[2]).Matched, s.Origin+"/orders/7")
}

func TestEvaluateCanBeSwitchedOff(t *testing.T) {
	t.Parallel()
	d := harness.NewMachine(t, "[safety]\nevaluate = false\n").Start(t, harness.UpHeadless...)
	a := d.Agent(t)
	a.Open(`<h1>Untouched</h1>`)
	script := args{"expression": "document.body.textContent = 'Changed'"}
	expect.Contains(t, a.Refused(api.CodeForbidden, "javascript_tool", script), "off")
	a.Refused(api.CodeForbidden, "batch", args{"steps": []args{{"command": "evaluate", "params": script}}})
	expect.Equal(t, a.Try("navigate", args{"url": "javascript:document.body.textContent = 'Changed'"}).Failed, true)
	expect.Contains(t, d.CLIFailure(t, "evaluate", "1", "--owner"), "forbidden")
	expect.Contains(t, a.Snapshot(), "Untouched")
}

func TestTheCLIPrintsJSONAndCallsCommandsByName(t *testing.T) {
	t.Parallel()
	d := harness.SharedDaemon(t)
	m, url := d.WithVariables("TABWIRE_SESSION="+rand.Text()), harness.NewSite(t).Page("<h1>Hello</h1>")
	var reply struct{ Result api.NavigateResult }
	expect.OK(t, json.Unmarshal([]byte(m.CLI(t, "navigate", url, "--json")), &reply))
	expect.Equal(t, reply.Result.URL, url)
	expect.Contains(t, m.CLI(t, "call", "query.text", `{"selector": "h1"}`), "Hello")
	expect.Contains(t, m.CLI(t, "tab", "list"), url)
	expect.Contains(t, m.CLIFailure(t, "click", "--selecter", "h1"), "--selector")
	expect.Contains(t, m.CLIFailure(t, "click", "e999", "--json"), `"ok":false`)
	m.CLI(t, "tab", "close", strconv.Itoa(reply.Result.TabID))
}
