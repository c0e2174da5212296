package safety

import (
	"bytes"
	"fmt"
	"image/png"
	"net/http"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const bankPage = `<body style="margin: 0; background: red"><title>Balance</title><button style="position: fixed; inset: 0; opacity: .1" onclick="did('bank')">Balance unspent</button>
	<script>console.error("Balance unspent"); fetch("/missing-unspent").then(() => did("bank loaded"))</script>`

func TestAClosedSitesFrameIsNotSeenOrReached(t *testing.T) {
	t.Parallel()
	g := harness.NewGuest(t, "--deny-sites", "bank.localhost")
	inner := g.Page(`<body style="margin: 0"><iframe style="border: 0" src="` + harness.OnHost("bank", g.Page(bankPage)) + `"></iframe>`)
	loaded := g.Call("navigate", args{"url": g.Page(`<body style="margin: 0; background: white"><script>console.error("own")</script>
		<iframe id=outer style="border: 0; display: block" src="` + harness.OnHost("shop", inner) + `"></iframe><p id=text>Open text</p>`)})
	g.Expect("bank loaded")
	t.Log("another key's reading has connected the frame")
	expect.Contains(t, harness.Do(t, g.Daemon.Owner(""), api.Snapshot, api.SnapshotParams{Page: api.Page{TabID: harness.Do(t, g.Client, api.TabGet, api.TabParams{}).ID}}).Text, "unspent")
	seen := loaded + g.Call("snapshot", nil) + g.Call("page.text", nil) + g.Call("find", args{"query": "balance"}) + g.Call("query", args{"selector": "button"}) +
		g.Call("console.read", nil) + g.Call("network.read", nil) + g.Call("click", args{"selector": "#text"})
	expect.Contains(t, seen, "Open text", "own", "unreadable", "shop.localhost")
	expect.Lacks(t, seen, "unspent", "bank.localhost")
	g.Refused(api.CodeForbidden, "click", args{"x": 50, "y": 50})
	g.Refused(api.CodeForbidden, "click", args{"selector": "#outer"})
	g.Refused(api.CodeNotFound, "click", args{"name": "Balance", "timeout": 3000})
	if harness.CurrentSetup != harness.OwnFirefox {
		g.Refused(api.CodeForbidden, "page.pdf", nil)
	}
	picture, err := png.Decode(bytes.NewReader(harness.Do(t, g.Client, api.Screenshot, api.ScreenshotParams{}).Data))
	expect.OK(t, err)
	red, green, _, _ := picture.At(150, 75).RGBA()
	outside, _, _, _ := picture.At(600, 75).RGBA()
	expect.Equal(t, [3]uint32{red >> 8, green >> 8, outside >> 8}, [3]uint32{0x88, 0x88, 0xff})
	expect.Equal(t, fmt.Sprint(g.Reported()), "[bank loaded]")
}

func TestSiteRulesHoldAfterRedirectsInPopupsAndInTheRecords(t *testing.T) {
	t.Parallel()
	g := harness.NewGuest(t, "--sites", "127.0.0.1,shop.localhost", "--scopes", "read,act,history,cookies")
	events := g.Follow()
	bank := harness.OnHost("bank", g.Page(bankPage))
	g.Mux.Handle("/away", http.RedirectHandler(bank, http.StatusFound))
	start := g.Page(`<a id=direct href="` + bank + `">Direct</a><a id=away href=/away>Away</a><a id=popup href=/away target=_blank>Popup</a>`)
	g.Call("navigate", args{"url": start})
	g.Refused(api.CodeForbidden, "click", args{"selector": "#direct"})
	seen := g.Call("click", args{"selector": "#popup"}) + g.Call("click", args{"selector": "#away"})
	expect.Contains(t, seen, "closed to this key", "rules close")
	g.Expect("bank loaded")
	seen += g.Refused(api.CodeForbidden, "snapshot", nil).Error() + g.Refused(api.CodeForbidden, "wait", args{"url": "bank"}).Error() + g.Call("tab.list", nil)
	g.Call("navigate", args{"url": "back"})
	seen += g.Refused(api.CodeForbidden, "navigate", args{"url": g.Origin + "/away"}).Error()
	seen += g.Call("navigate", args{"url": start}) + g.Call("console.read", nil) + g.Call("network.read", nil)
	var history string
	expect.Eventually(t, "the history has the visit", func() bool {
		history = g.Call("history.search", args{"query": strings.TrimPrefix(g.Origin, "http://127.0.0.1:")})
		return strings.Contains(history, start)
	})
	g.Refused(api.CodeForbidden, "cookie.set", args{"url": harness.OnHost("shop", start), "cookie": args{"name": "a", "value": "b", "domain": "localhost"}})
	g.Call("session.end", nil)
	for !strings.Contains(seen, "session.end") && events.Scan() {
		seen += events.Text() + "\n"
	}
	expect.Contains(t, seen, "event: tab_navigated", `"url":"`+start, "event: call")
	expect.Lacks(t, seen+history, "unspent", "Balance", "bank.localhost", `"key":"owner"`)

	g.Daemon.CLI(t, "keys", "revoke", g.Name)
	_, _ = g.Send(t.Context(), api.Request{Command: "tab.list"})
	for events.Scan() {
		expect.Lacks(t, events.Text(), "unauthorized")
	}
}
