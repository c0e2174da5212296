package capabilities

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func (w *watched) request(p api.TrafficRequestParams) api.TrafficRequestResult {
	w.T.Helper()
	p.URL, p.Account = w.url+p.URL, w.account.Account
	return harness.Do(w.T, w.Client, api.TrafficRequest, p)
}

func TestTrafficRequestsCarryTheLoginAndTheSitesHeaders(t *testing.T) {
	t.Parallel()
	w := newWatched(t, api.TrafficWatchParams{Preset: "gemini"}).logIn("ada")
	w.run(`Promise.all([chat.chatgpt("a"), chat.gemini("b")])`)

	list := w.request(api.TrafficRequestParams{URL: organization + "/chat_conversations"})
	expect.Contains(t, list.Body, "Notes of ada")
	session := w.request(api.TrafficRequestParams{URL: "/api/auth/session"})
	expect.Contains(t, session.Body, `"name":"ada"`)
	expect.Lacks(t, harness.JSONText(t, []any{list, session}), w.cookie, w.csrf, w.bearer)
	expect.Equal(t, w.request(api.TrafficRequestParams{URL: organization + "/chat_conversations", Headers: map[string]string{"X-CSRF-Token": ""}}).Status, http.StatusForbidden)

	expect.Contains(t, w.request(api.TrafficRequestParams{URL: chatgptPath, Body: `{"prompt":"by bearer"}`}).Body, "by bearer", "data: [DONE]")
	expect.Equal(t, outline(w.lastStream()), replyText("ada", "by bearer")+" | complete")
	expect.Contains(t, w.request(api.TrafficRequestParams{URL: geminiPath, Body: "f.req=" + url.QueryEscape(`[null,"[[\"by form\"]]"]`)}).Body, "ada: by form")

	t.Log("a reply is followed while it goes on")
	begun := w.request(api.TrafficRequestParams{URL: claudePath, Body: `{"prompt":"hold on"}`, Stream: true})
	follow := api.TrafficStreamsParams{Account: w.account, ID: begun.ID, After: 6, Wait: 15_000}
	expect.Equal(t, harness.Do(t, w.Client, api.TrafficStreams, follow).Streams[0].Events[0].Event, "ping")

	t.Log("a closed tab ends it, and the next request opens the tab again")
	harness.Do(t, w.Client, api.TabClose, api.TabParams{Page: w.tab})
	expect.Equal(t, outline(w.lastStream()), replyText("ada", "hold on")+" | closed")
	expect.Contains(t, w.request(api.TrafficRequestParams{URL: claudePath, Body: `{"prompt":"again"}`}).Body, "again", "message_stop")

	_, err := client.Do(t.Context(), w.Client, api.TrafficRequest, api.TrafficRequestParams{URL: w.url + "/held", Timeout: 300})
	expect.Contains(t, harness.WantFailure(t, err, api.CodeTimeout), "may have acted")
}

func TestTrafficIsWordedForAModel(t *testing.T) {
	t.Parallel()
	w := newWatched(t, api.TrafficWatchParams{}).logIn("ada")
	cli := harness.SharedDaemon(t).WithVariables("TABWIRE_KEY=" + w.Key)
	expect.Contains(t, cli.CLI(t, "traffic", "request", w.url+claudePath, "--body", `{"prompt":"hello"}`), "200", "<untrusted ", "message_stop")
	expect.Contains(t, cli.CLI(t, "traffic", "streams", w.url), claudePath, "complete", "<untrusted ", "hello")
	expect.Contains(t, cli.CLI(t, "traffic", "events", w.url), "POST", claudePath, "<untrusted ")
}

func TestTrafficRequestsStayOnTheWatchedSite(t *testing.T) {
	t.Parallel()
	w := newWatched(t, api.TrafficWatchParams{}).logIn("ada")
	elsewhere := harness.OnHost("api", w.Origin)
	w.Mux.Handle("/away", http.RedirectHandler(elsewhere+"/did", http.StatusFound))
	w.Mux.HandleFunc("/v1/me", func(rw http.ResponseWriter, r *http.Request) {
		rw.Header().Set("Access-Control-Allow-Origin", w.url)
		rw.Header().Set("Access-Control-Allow-Headers", "authorization")
		fmt.Fprint(rw, r.Header.Get("Authorization") == "Bearer "+w.bearer, " csrf:", r.Header.Get("X-Csrf-Token") != "")
	})
	try := func(p api.TrafficRequestParams) error {
		_, err := client.Do(t.Context(), w.Client, api.TrafficRequest, p)
		return err
	}
	expect.Contains(t, harness.WantFailure(t, try(api.TrafficRequestParams{URL: elsewhere + "/v1/me"}), api.CodeForbidden), "not watched")
	harness.WantFailure(t, try(api.TrafficRequestParams{URL: w.url + "/away"}), api.CodeNavigationFailed)
	expect.Lacks(t, fmt.Sprintf("%q", w.Seen()), `""`)
	harness.WantFailure(t, try(api.TrafficRequestParams{URL: w.url, Headers: map[string]string{"Cookie": "a=b"}}), api.CodeBadRequest)

	t.Log("an API on another origin counts once the person adds it")
	call := `fetch("` + elsewhere + `/v1/me", {headers: {authorization: "Bearer ` + w.bearer + `"}}).then((reply) => reply.text())`
	w.run(call)
	expect.Equal(t, w.endpoints()["GET /v1/me"].Calls, 0)
	expect.Equal(t, fmt.Sprint(w.state().Others), "["+elsewhere+"]")
	harness.Do(t, w.Client, api.TrafficWatch, api.TrafficWatchParams{Site: w.url, APIs: []string{elsewhere}})
	w.run(call)
	expect.Equal(t, w.endpoints()["GET /v1/me"].Origin, elsewhere)
	expect.Equal(t, harness.Do(t, w.Client, api.TrafficRequest, api.TrafficRequestParams{URL: elsewhere + "/v1/me"}).Body, "true csrf:false")
}

func TestTrafficNeedsItsScopeAndThePersonForAWrite(t *testing.T) {
	t.Parallel()
	w := newWatched(t, api.TrafficWatchParams{Credentials: true}).logIn("ada")
	site := args{"site": w.url}
	harness.NewGuest(t).Refused(api.CodeForbidden, "traffic.endpoints", site)
	harness.NewGuest(t, "--scopes", "traffic", "--deny-sites", w.url).Refused(api.CodeForbidden, "traffic.request", args{"url": w.url + "/api/auth/session"})
	g := harness.NewGuest(t, "--scopes", "traffic")
	for _, command := range []string{"traffic.watch", "traffic.unwatch", "traffic.credentials"} {
		expect.Contains(t, g.Refused(api.CodeForbidden, command, site).Message, "lacks the scope")
	}
	expect.Contains(t, g.Call("traffic.request", args{"url": w.url + organization + "/chat_conversations"}), "Notes of ada")
	g.Asks("submit", "traffic.request", args{"url": w.url + "/did?_method=DELETE"})

	write := args{"url": w.url + "/did", "body": "sent by the agent"}
	asked := g.Asks("submit", "traffic.request", write)
	expect.Contains(t, strings.Join(asked.Details, "\n"), "POST "+w.url+"/did", "sent by the agent")
	expect.Lacks(t, fmt.Sprint(w.Seen()), "sent by the agent")
	w.daemon.Answer(t, asked, "once")
	g.Asks("submit", "traffic.request", args{"url": w.url + "/did", "body": "something else"})
	g.Call("traffic.request", write)
	w.Expect("sent by the agent")
	g.Asks("submit", "traffic.request", write)
	expect.Lacks(t, fmt.Sprint(w.Seen()), "something else")
}

func TestTrafficCredentialsAreOptInSealedAndMasked(t *testing.T) {
	t.Parallel()
	w := newWatched(t, api.TrafficWatchParams{Preset: "claude"})
	follower := harness.NewGuest(t, "--scopes", "read,traffic", "--sites", w.url)
	feed := follower.Follow()
	w.logIn("ada").run(`Promise.all([chat.claude("a"), chat.chatgpt("b"), chat.gemini("c")])`)
	reveal := []string{"traffic", "credentials", w.url, "--reveal", "--owner"}
	expect.Contains(t, w.daemon.CLIFailure(t, reveal...), "are not kept")
	expect.Equal(t, len(w.events("credential_snapshot")), 0)

	harness.Do(t, w.Client, api.TrafficWatch, api.TrafficWatchParams{Site: w.url, Preset: "claude", Credentials: true})
	expect.Contains(t, w.daemon.CLI(t, reveal...), "sessionKey="+w.cookie+"ada", w.csrf, "Bearer "+w.bearer, "anthropic-client-sha")
	g := harness.NewGuest(t, "--scopes", "credentials")
	hidden := g.Call("traffic.credentials", args{"site": w.url})
	expect.Contains(t, hidden, "x-csrf-token")
	w.daemon.Answer(t, g.Asks("cookies", "traffic.credentials", args{"site": w.url, "reveal": true}), "once")
	expect.Contains(t, g.Call("traffic.credentials", args{"site": w.url, "reveal": true}), w.cookie)

	heard := ""
	for !strings.Contains(heard, `"type":"credential_snapshot"`) && feed.Scan() {
		heard += feed.Text()
	}
	expect.Contains(t, heard, "endpoint_discovered", "network_event", "sse_event", `"platform":"claude"`, "Notes of ada")
	everywhere := harness.JSONText(t, []any{w.events(""), w.streams(), w.endpoints()}) + hidden + heard + w.daemon.OwnRecords(t)
	expect.Lacks(t, everywhere, w.cookie, w.csrf, w.bearer)

	harness.Do(t, w.Client, api.TrafficUnwatch, api.TrafficUnwatchParams{Site: w.url})
	expect.Equal(t, fmt.Sprint(w.state().Accounts[0].LastCredentialAt, len(w.streams()), len(w.events(""))), "0 0 0")
	harness.Do(t, w.Client, api.TabClose, api.TabParams{Page: w.tab})
	harness.Do(t, w.Client, api.TrafficWatch, api.TrafficWatchParams{Site: w.url, Credentials: true})
	expect.Contains(t, w.daemon.CLIFailure(t, reveal...), "No credentials")
	expect.Equal(t, w.endpoints()["POST "+chatgptPath].Calls, 1)
}
