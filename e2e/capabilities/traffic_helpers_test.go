package capabilities

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

// watched is a chat site that the owner watches. The owner also plays the person, in the site's tab.
type watched struct {
	*chatSite
	*client.Client
	daemon  *harness.Daemon
	account api.Account
	tab     api.Page
}

func newWatched(t *testing.T, p api.TrafficWatchParams) *watched {
	t.Helper()
	return watchSite(t, harness.SharedDaemon(t), newChatSite(t), p)
}

func watchSite(t *testing.T, d *harness.Daemon, s *chatSite, p api.TrafficWatchParams) *watched {
	t.Helper()
	w := &watched{chatSite: s, Client: trusting(t, d, s).Owner(t.Name()), daemon: d, account: api.Account{Site: s.url}}
	p.Site = s.url
	harness.Do(t, w.Client, api.TrafficWatch, p)
	t.Cleanup(func() {
		for _, account := range w.state().Accounts {
			for _, tab := range account.Tabs {
				_, _ = client.Do(context.Background(), w.Client, api.TabClose, harness.TabNumbered(tab))
			}
		}
		_, _ = client.Do(context.Background(), w.Client, api.TrafficUnwatch, api.TrafficUnwatchParams{Site: s.url, Forget: true})
	})
	w.openTab()
	w.Expect("anonymous")
	return w
}

func (w *watched) openTab() api.SiteTab {
	w.T.Helper()
	tab := harness.Do(w.T, w.Client, api.TrafficOpen, api.TrafficOpenParams{Account: w.account})
	w.tab = api.Page{TabID: tab.TabID}
	return tab
}

func (w *watched) state() api.WatchedSite {
	all, _ := client.Do(context.Background(), w.Client, api.TrafficList, api.None{})
	for _, site := range all.Sites {
		if site.Site == w.url {
			return site
		}
	}
	return api.WatchedSite{}
}

// awaitLoad waits for one more page to have asked for its user's chats.
func (w *watched) awaitLoad(load func()) {
	w.T.Helper()
	loads := func() int { return strings.Count(strings.Join(w.Seen(), ","), "logged in") }
	before := loads()
	load()
	expect.Eventually(w.T, "the page is logged in", func() bool { return loads() > before })
}

func (w *watched) logIn(user string) *watched {
	w.T.Helper()
	w.awaitLoad(func() {
		w.run(`setTimeout(() => document.forms[0].submit()); document.forms[0].user.value = "` + user + `"`)
	})
	return w
}

// run returns what a script of the page's resolves to: a string as it is, else as JSON.
func (w *watched) run(script string) string {
	w.T.Helper()
	value := harness.Do(w.T, w.Client, api.Evaluate, api.EvaluateParams{Page: w.tab, Expression: script}).Value
	text := string(value)
	_ = json.Unmarshal(value, &text)
	return text
}

func (w *watched) streams() []api.Stream {
	w.T.Helper()
	return harness.Do(w.T, w.Client, api.TrafficStreams, api.TrafficStreamsParams{Account: w.account}).Streams
}

// lastStream waits for the newest one to end.
func (w *watched) lastStream() api.Stream {
	w.T.Helper()
	found := harness.Do(w.T, w.Client, api.TrafficStreams, api.TrafficStreamsParams{Account: w.account, Limit: 1, Wait: 15_000}).Streams
	if len(found) != 1 {
		w.T.Fatalf("no stream was captured: %s", harness.JSONText(w.T, w.events("")))
	}
	return found[0]
}

func (w *watched) events(kind string) []api.TrafficEvent {
	w.T.Helper()
	return harness.Do(w.T, w.Client, api.TrafficEvents, api.TrafficEventsParams{Account: w.account, Type: kind}).Events
}

// exchange waits for the last network_event whose URL holds the text.
func (w *watched) exchange(urlPart string) (found api.TrafficEvent) {
	w.T.Helper()
	expect.Eventually(w.T, "a request to "+urlPart+" is recorded", func() bool {
		for _, found = range slices.Backward(w.events("network_event")) {
			if strings.Contains(found.URL, urlPart) {
				return true
			}
		}
		return false
	})
	return found
}

// endpoints are by method and path.
func (w *watched) endpoints() map[string]api.Endpoint {
	w.T.Helper()
	all := map[string]api.Endpoint{}
	for _, e := range harness.Do(w.T, w.Client, api.TrafficEndpoints, api.TrafficEndpointsParams{Account: w.account}).Endpoints {
		all[e.Method+" "+e.Path] = e
	}
	return all
}

// textOf joins the words of a reply in either kind of server-sent events.
func textOf(stream api.Stream) (text string) {
	for _, event := range stream.Events {
		var data struct {
			Delta struct{ Text string }
			V     string
		}
		_ = json.Unmarshal([]byte(event.Data), &data)
		text += data.Delta.Text + data.V
	}
	return text
}

// outline is what a test mostly asks of a stream.
func outline(stream api.Stream) string {
	return strings.TrimSpace(strings.Join([]string{textOf(stream), "|", stream.Reason, stream.Cut}, " "))
}

// trusting lets the owner run scripts and send requests on the site without being asked.
func trusting(t *testing.T, d *harness.Daemon, s *chatSite) *harness.Daemon {
	t.Helper()
	harness.Do(t, d.Owner(""), api.GrantSet, api.GrantSetParams{Origin: s.url, Scopes: []string{"evaluate", "submit", "cookies"}, Key: "owner"})
	return d
}
