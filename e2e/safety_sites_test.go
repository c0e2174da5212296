package e2e

import (
	"bytes"
	"fmt"
	"image/png"
	"net/http"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const bankPage = `<body style="margin: 0; background: red"><title>Balance</title><button style="position: fixed; inset: 0; opacity: .1" onclick="did('bank')">Balance unspent</button>
	<script>console.error("Balance unspent"); fetch("/missing-unspent").then(() => did("bank loaded"))</script>`

func TestAClosedSitesFrameIsNotSeenOrReached(t *testing.T) {
	t.Parallel()
	g := newGuest(t, "--deny-sites", "bank.localhost")
	inner := g.page(`<body style="margin: 0"><iframe style="border: 0" src="` + at("bank", g.page(bankPage)) + `"></iframe>`)
	loaded := g.call("navigate", args{"url": g.page(`<body style="margin: 0; background: white"><script>console.error("own")</script>
		<iframe id=outer style="border: 0; display: block" src="` + at("shop", inner) + `"></iframe><p id=text>Open text</p>`)})
	g.expect("bank loaded")
	t.Log("another key's reading has connected the frame")
	expect.Contains(t, do(t, g.daemon.owner(""), api.Snapshot, api.SnapshotParams{Page: api.Page{TabID: do(t, g.Client, api.TabGet, api.TabParams{}).ID}}).Text, "unspent")
	seen := loaded + g.call("snapshot", nil) + g.call("page.text", nil) + g.call("find", args{"query": "balance"}) + g.call("query", args{"selector": "button"}) +
		g.call("console.read", nil) + g.call("network.read", nil) + g.call("click", args{"selector": "#text"})
	expect.Contains(t, seen, "Open text", "own", "unreadable", "shop.localhost")
	expect.Lacks(t, seen, "unspent", "bank.localhost")
	g.refused(api.CodeForbidden, "click", args{"x": 50, "y": 50})
	g.refused(api.CodeForbidden, "click", args{"selector": "#outer"})
	g.refused(api.CodeNotFound, "click", args{"name": "Balance", "timeout": 3000})
	if current != ownFirefox {
		g.refused(api.CodeForbidden, "page.pdf", nil)
	}
	picture, err := png.Decode(bytes.NewReader(do(t, g.Client, api.Screenshot, api.ScreenshotParams{}).Data))
	expect.OK(t, err)
	red, green, _, _ := picture.At(150, 75).RGBA()
	outside, _, _, _ := picture.At(600, 75).RGBA()
	expect.Equal(t, [3]uint32{red >> 8, green >> 8, outside >> 8}, [3]uint32{0x88, 0x88, 0xff})
	expect.Equal(t, fmt.Sprint(g.reported()), "[bank loaded]")
}

func TestSiteRulesHoldAfterRedirectsInPopupsAndInTheRecords(t *testing.T) {
	t.Parallel()
	g := newGuest(t, "--sites", "127.0.0.1,shop.localhost", "--scopes", "read,act,history,cookies")
	events := g.follow()
	bank := at("bank", g.page(bankPage))
	g.mux.Handle("/away", http.RedirectHandler(bank, http.StatusFound))
	start := g.page(`<a id=direct href="` + bank + `">Direct</a><a id=away href=/away>Away</a><a id=popup href=/away target=_blank>Popup</a>`)
	g.call("navigate", args{"url": start})
	g.refused(api.CodeForbidden, "click", args{"selector": "#direct"})
	seen := g.call("click", args{"selector": "#popup"}) + g.call("click", args{"selector": "#away"})
	expect.Contains(t, seen, "closed to this key", "rules close")
	g.expect("bank loaded")
	seen += g.refused(api.CodeForbidden, "snapshot", nil).Error() + g.refused(api.CodeForbidden, "wait", args{"url": "bank"}).Error() + g.call("tab.list", nil)
	g.call("navigate", args{"url": "back"})
	seen += g.refused(api.CodeForbidden, "navigate", args{"url": g.origin + "/away"}).Error()
	seen += g.call("navigate", args{"url": start}) + g.call("console.read", nil) + g.call("network.read", nil)
	var history string
	expect.Eventually(t, "the history has the visit", func() bool {
		history = g.call("history.search", args{"query": strings.TrimPrefix(g.origin, "http://127.0.0.1:")})
		return strings.Contains(history, start)
	})
	g.refused(api.CodeForbidden, "cookie.set", args{"url": at("shop", start), "cookie": args{"name": "a", "value": "b", "domain": "localhost"}})
	g.call("session.end", nil)
	for !strings.Contains(seen, "session.end") && events.Scan() {
		seen += events.Text() + "\n"
	}
	expect.Contains(t, seen, "event: tab_navigated", `"url":"`+start, "event: call")
	expect.Lacks(t, seen+history, "unspent", "Balance", "bank.localhost", `"key":"owner"`)

	g.daemon.cli(t, "keys", "revoke", g.name)
	_, _ = g.Send(t.Context(), api.Request{Command: "tab.list"})
	for events.Scan() {
		expect.Lacks(t, events.Text(), "unauthorized")
	}
}
