package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func (w *watched) request(p api.TrafficRequestParams) api.TrafficRequestResult {
	w.t.Helper()
	p.URL, p.Account = w.url+p.URL, w.account.Account
	return do(w.t, w.Client, api.TrafficRequest, p)
}

func TestTrafficRequestsCarryTheLoginAndTheSitesHeaders(t *testing.T) {
	t.Parallel()
	w := newWatched(t, api.TrafficWatchParams{Preset: "gemini"}).logIn("ada")
	w.run(`Promise.all([chat.chatgpt("a"), chat.gemini("b")])`)

	list := w.request(api.TrafficRequestParams{URL: organization + "/chat_conversations"})
	expect.Contains(t, list.Body, "Notes of ada")
	session := w.request(api.TrafficRequestParams{URL: "/api/auth/session"})
	expect.Contains(t, session.Body, `"name":"ada"`)
	expect.Lacks(t, jsonText(t, []any{list, session}), w.cookie, w.csrf, w.bearer)
	expect.Equal(t, w.request(api.TrafficRequestParams{URL: organization + "/chat_conversations", Headers: map[string]string{"X-CSRF-Token": ""}}).Status, http.StatusForbidden)

	expect.Contains(t, w.request(api.TrafficRequestParams{URL: chatgptPath, Body: `{"prompt":"by bearer"}`}).Body, "by bearer", "data: [DONE]")
	expect.Equal(t, outline(w.lastStream()), replyText("ada", "by bearer")+" | complete")
	expect.Contains(t, w.request(api.TrafficRequestParams{URL: geminiPath, Body: "f.req=" + url.QueryEscape(`[null,"[[\"by form\"]]"]`)}).Body, "ada: by form")

	t.Log("a reply is followed while it goes on")
	begun := w.request(api.TrafficRequestParams{URL: claudePath, Body: `{"prompt":"hold on"}`, Stream: true})
	follow := api.TrafficStreamsParams{Account: w.account, ID: begun.ID, After: 6, Wait: 15_000}
	expect.Equal(t, do(t, w.Client, api.TrafficStreams, follow).Streams[0].Events[0].Event, "ping")

	t.Log("a closed tab ends it, and the next request opens the tab again")
	do(t, w.Client, api.TabClose, api.TabParams{Page: w.tab})
	expect.Equal(t, outline(w.lastStream()), replyText("ada", "hold on")+" | closed")
	expect.Contains(t, w.request(api.TrafficRequestParams{URL: claudePath, Body: `{"prompt":"again"}`}).Body, "again", "message_stop")

	_, err := client.Do(t.Context(), w.Client, api.TrafficRequest, api.TrafficRequestParams{URL: w.url + "/held", Timeout: 300})
	expect.Contains(t, wantFailure(t, err, api.CodeTimeout), "may have acted")
}

func TestTrafficIsWordedForAModel(t *testing.T) {
	t.Parallel()
	w := newWatched(t, api.TrafficWatchParams{}).logIn("ada")
	cli := shared(t).withVariables("TABWIRE_KEY=" + w.Key)
	expect.Contains(t, cli.cli(t, "traffic", "request", w.url+claudePath, "--body", `{"prompt":"hello"}`), "200", "<untrusted ", "message_stop")
	expect.Contains(t, cli.cli(t, "traffic", "streams", w.url), claudePath, "complete", "<untrusted ", "hello")
	expect.Contains(t, cli.cli(t, "traffic", "events", w.url), "POST", claudePath, "<untrusted ")
}

func TestTrafficRequestsStayOnTheWatchedSite(t *testing.T) {
	t.Parallel()
	w := newWatched(t, api.TrafficWatchParams{}).logIn("ada")
	elsewhere := at("api", w.origin)
	w.mux.Handle("/away", http.RedirectHandler(elsewhere+"/did", http.StatusFound))
	w.mux.HandleFunc("/v1/me", func(rw http.ResponseWriter, r *http.Request) {
		rw.Header().Set("Access-Control-Allow-Origin", w.url)
		rw.Header().Set("Access-Control-Allow-Headers", "authorization")
		fmt.Fprint(rw, r.Header.Get("Authorization") == "Bearer "+w.bearer, " csrf:", r.Header.Get("X-Csrf-Token") != "")
	})
	try := func(p api.TrafficRequestParams) error {
		_, err := client.Do(t.Context(), w.Client, api.TrafficRequest, p)
		return err
	}
	expect.Contains(t, wantFailure(t, try(api.TrafficRequestParams{URL: elsewhere + "/v1/me"}), api.CodeForbidden), "not watched")
	wantFailure(t, try(api.TrafficRequestParams{URL: w.url + "/away"}), api.CodeNavigationFailed)
	expect.Lacks(t, fmt.Sprintf("%q", w.seen()), `""`)
	wantFailure(t, try(api.TrafficRequestParams{URL: w.url, Headers: map[string]string{"Cookie": "a=b"}}), api.CodeBadRequest)

	t.Log("an API on another origin counts once the person adds it")
	call := `fetch("` + elsewhere + `/v1/me", {headers: {authorization: "Bearer ` + w.bearer + `"}}).then((reply) => reply.text())`
	w.run(call)
	expect.Equal(t, w.endpoints()["GET /v1/me"].Calls, 0)
	expect.Equal(t, fmt.Sprint(w.state().Others), "["+elsewhere+"]")
	do(t, w.Client, api.TrafficWatch, api.TrafficWatchParams{Site: w.url, APIs: []string{elsewhere}})
	w.run(call)
	expect.Equal(t, w.endpoints()["GET /v1/me"].Origin, elsewhere)
	expect.Equal(t, do(t, w.Client, api.TrafficRequest, api.TrafficRequestParams{URL: elsewhere + "/v1/me"}).Body, "true csrf:false")
}

func TestTrafficNeedsItsScopeAndThePersonForAWrite(t *testing.T) {
	t.Parallel()
	w := newWatched(t, api.TrafficWatchParams{Credentials: true}).logIn("ada")
	site := args{"site": w.url}
	newGuest(t).refused(api.CodeForbidden, "traffic.endpoints", site)
	newGuest(t, "--scopes", "traffic", "--deny-sites", w.url).refused(api.CodeForbidden, "traffic.request", args{"url": w.url + "/api/auth/session"})
	g := newGuest(t, "--scopes", "traffic")
	for _, command := range []string{"traffic.watch", "traffic.unwatch", "traffic.credentials"} {
		expect.Contains(t, g.refused(api.CodeForbidden, command, site).Message, "lacks the scope")
	}
	expect.Contains(t, g.call("traffic.request", args{"url": w.url + organization + "/chat_conversations"}), "Notes of ada")
	g.asks("submit", "traffic.request", args{"url": w.url + "/did?_method=DELETE"})

	write := args{"url": w.url + "/did", "body": "sent by the agent"}
	asked := g.asks("submit", "traffic.request", write)
	expect.Contains(t, strings.Join(asked.Details, "\n"), "POST "+w.url+"/did", "sent by the agent")
	expect.Lacks(t, fmt.Sprint(w.seen()), "sent by the agent")
	w.daemon.answer(t, asked, "once")
	g.asks("submit", "traffic.request", args{"url": w.url + "/did", "body": "something else"})
	g.call("traffic.request", write)
	w.expect("sent by the agent")
	g.asks("submit", "traffic.request", write)
	expect.Lacks(t, fmt.Sprint(w.seen()), "something else")
}

func TestTrafficCredentialsAreOptInSealedAndMasked(t *testing.T) {
	t.Parallel()
	w := newWatched(t, api.TrafficWatchParams{Preset: "claude"})
	follower := newGuest(t, "--scopes", "read,traffic", "--sites", w.url)
	feed := follower.follow()
	w.logIn("ada").run(`Promise.all([chat.claude("a"), chat.chatgpt("b"), chat.gemini("c")])`)
	reveal := []string{"traffic", "credentials", w.url, "--reveal", "--owner"}
	expect.Contains(t, w.daemon.cliFailure(t, reveal...), "are not kept")
	expect.Equal(t, len(w.events("credential_snapshot")), 0)

	do(t, w.Client, api.TrafficWatch, api.TrafficWatchParams{Site: w.url, Preset: "claude", Credentials: true})
	expect.Contains(t, w.daemon.cli(t, reveal...), "sessionKey="+w.cookie+"ada", w.csrf, "Bearer "+w.bearer, "anthropic-client-sha")
	g := newGuest(t, "--scopes", "credentials")
	hidden := g.call("traffic.credentials", args{"site": w.url})
	expect.Contains(t, hidden, "x-csrf-token")
	w.daemon.answer(t, g.asks("cookies", "traffic.credentials", args{"site": w.url, "reveal": true}), "once")
	expect.Contains(t, g.call("traffic.credentials", args{"site": w.url, "reveal": true}), w.cookie)

	heard := ""
	for !strings.Contains(heard, `"type":"credential_snapshot"`) && feed.Scan() {
		heard += feed.Text()
	}
	expect.Contains(t, heard, "endpoint_discovered", "network_event", "sse_event", `"platform":"claude"`, "Notes of ada")
	everywhere := jsonText(t, []any{w.events(""), w.streams(), w.endpoints()}) + hidden + heard + w.daemon.ownRecords(t)
	expect.Lacks(t, everywhere, w.cookie, w.csrf, w.bearer)

	do(t, w.Client, api.TrafficUnwatch, api.TrafficUnwatchParams{Site: w.url})
	expect.Equal(t, fmt.Sprint(w.state().Accounts[0].LastCredentialAt, len(w.streams()), len(w.events(""))), "0 0 0")
	do(t, w.Client, api.TabClose, api.TabParams{Page: w.tab})
	do(t, w.Client, api.TrafficWatch, api.TrafficWatchParams{Site: w.url, Credentials: true})
	expect.Contains(t, w.daemon.cliFailure(t, reveal...), "No credentials")
	expect.Equal(t, w.endpoints()["POST "+chatgptPath].Calls, 1)
}
