package capabilities

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestTrafficFindsEndpointsOfEveryKindAndExportsThem(t *testing.T) {
	t.Parallel()
	w := newWatched(t, api.TrafficWatchParams{}).logIn("ada")
	w.serve("/api/items/{id}", "application/json", `{"id": 7, "tags": ["private words"], "price": 1.5}`)
	w.serve("/api/sync/{id}", "application/json", `{}`)
	w.serve("/api/feed", "text/event-stream", "event: tick\ndata: {\"n\":1}\n\n")
	w.Mux.HandleFunc("/api/socket", func(rw http.ResponseWriter, r *http.Request) {
		if socket, err := websocket.Accept(rw, r, nil); err == nil {
			_, said, _ := socket.Read(r.Context())
			_ = socket.Write(r.Context(), websocket.MessageText, append([]byte("heard "), said...))
			_ = socket.Close(websocket.StatusNormalClosure, "")
		}
	})
	w.serve("/worker.js", "text/javascript", `fetch("/api/sync/99", {method: "PUT", headers: {"content-type": "application/json"}, body: '{"since":1}'}).then(() => postMessage(0))`)
	w.run(`Promise.all([
		chat.claude("a"), chat.claude("b"), chat.chatgpt("c"), chat.gemini("d"),
		...["12", "345", crypto.randomUUID()].map((id) => fetch("/api/items/" + id + "?view=full")),
		new Promise((done) => { const feed = new EventSource("/api/feed"); feed.addEventListener("tick", () => done(feed.close())) }),
		new Promise((done) => { const socket = new WebSocket(location.origin.replace("http", "ws") + "/api/socket"); socket.onopen = () => socket.send("hi"); socket.onclose = done }),
		new Promise((done) => { new Worker("/worker.js").onmessage = done }),
	]).then(() => 0)`)

	expect.Eventually(t, "the worker's request is seen", func() bool { return w.endpoints()["PUT /api/sync/{id}"].Calls > 0 })
	found := w.endpoints()
	for name, want := range map[string]string{
		"POST /api/organizations/{id}/chat_conversations/{id}/completion": "[fetch] 2", "POST " + geminiPath: "[xhr] 1", "GET /api/items/{id}": "[fetch] 3",
		"GET /api/feed": "[eventsource] 1", "GET /api/socket": "[websocket] 1", "PUT /api/sync/{id}": "[worker] 1",
	} {
		expect.Equal(t, fmt.Sprint(name, found[name].Via, found[name].Calls), name+want)
	}
	expect.Contains(t, harness.JSONText(t, found["GET /api/items/{id}"]), `"query":["view"]`, `"price":{"type":"number"}`, `"tags":{"items":{"type":"string"},"type":"array"}`)
	expect.Contains(t, harness.JSONText(t, found["PUT /api/sync/{id}"].Request), `"since":{"type":"integer"}`)
	expect.Contains(t, harness.JSONText(t, w.streams()), `{"event":"sent","data":"hi"},{"event":"received","data":"heard hi"}`, `{"event":"tick","data":"{\"n\":1}"}`)
	expect.Contains(t, w.daemon.CLI(t, "traffic", "endpoints", w.url, "/api/items/7", "--owner"), "gets 200 application/json: {id: integer, price: number, tags: [string]}")

	stdout, err := w.daemon.Command(t.Context(), "traffic", "openapi", w.url, "--owner").Output()
	expect.OK(t, err)
	exported := string(stdout)
	expect.Contains(t, exported, `"3.1.0"`, "/api/organizations/{id}/chat_conversations/{id2}/completion", "x-csrf-token")
	expect.Lacks(t, exported, "private words", w.cookie, w.csrf, w.bearer)
	validate := func(document string) string {
		path := filepath.Join(t.TempDir(), "openapi.json")
		expect.OK(t, os.WriteFile(path, []byte(document), 0o600))
		return harness.RunProgram(t, exec.Command("node", "testdata/traffic/validate-openapi.mjs", path))
	}
	expect.Contains(t, validate(exported), "valid, with 0 warnings")
	expect.Lacks(t, validate(strings.ReplaceAll(exported, "{id2}", "{other}")), "valid, with")
}

// Each line is something that a page can tell about its requests.
const fetchHabits = `(async () => {
	const failure = (promise) => promise.then(() => "fine", (error) => error.name);
	const facts = async (reply) => [reply.url, reply.type, reply.redirected, reply.status, reply.statusText, reply.ok, reply.bodyUsed, reply instanceof Response, await reply.clone().text(), await reply.text(), reply.bodyUsed];
	const aborter = new AbortController(), unread = await fetch("/json", {signal: aborter.signal});
	aborter.abort();
	const bytes = await (await fetch("/json")).body.getReader({mode: "byob"}).read(new Uint8Array(4));
	const request = new Request("/echo", {method: "POST", body: "sent"}), cache = await caches.open("test");
	await cache.put("/json", await fetch("/json"));
	const xhr = new XMLHttpRequest(), states = [];
	xhr.onreadystatechange = () => states.push(xhr.readyState);
	xhr.open("GET", "/json");
	xhr.responseType = "json";
	await new Promise((done) => { xhr.onloadend = done; xhr.send() });
	return [
		await facts(await fetch("/json")), await facts(await fetch("/moved")), await facts(await fetch("/nothing")), await facts(await fetch("/missing")),
		await facts(await fetch("/moved", {redirect: "manual"})), await facts(await fetch(request)), request.bodyUsed, await failure(fetch(request)),
		await failure(unread.text()), [...bytes.value], await failure(fetch("http://")), await failure(fetch()), await failure(fetch("/broken").then((reply) => reply.text())),
		(await (await fetch("/json")).blob()).type, await (await cache.match("/json")).json(), await failure(fetch("/json").then((reply) => reply.headers.set("a", "b"))),
		[fetch.name, fetch.length, WebSocket.OPEN, WebSocket.name, EventSource.CLOSED, new (class extends EventSource {})("/nothing") instanceof EventSource], states, xhr.response,
	];
})()`

func TestTrafficLeavesThePageAsItWas(t *testing.T) {
	t.Parallel()
	s := newChatSite(t)
	s.serve("/json", "application/json", `{"a":"é"}`)
	s.Mux.Handle("/moved", http.RedirectHandler("/json", http.StatusFound))
	s.Mux.HandleFunc("/nothing", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	s.Mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.ContentLength) })
	s.Mux.HandleFunc("/broken", func(w http.ResponseWriter, _ *http.Request) {
		trickle(w, "text/plain", "", "a start")
		panic(http.ErrAbortHandler)
	})
	c := trusting(t, harness.SharedDaemon(t), s).Owner(t.Name())
	harness.Do(t, c, api.Navigate, api.NavigateParams{URL: s.url})
	unwatched := harness.ScriptValue(t, c, fetchHabits)
	expect.Equal(t, harness.ScriptValue(t, c, `Symbol.for("tabwire.traffic") in window`), "false")
	w := watchSite(t, harness.SharedDaemon(t), s, api.TrafficWatchParams{}).logIn("ada")
	expect.Equal(t, w.run(fetchHabits), unwatched)
	expect.Contains(t, harness.JSONText(t, w.events("network_event")), `"reqBody":"sent"`)
	expect.Equal(t, w.exchange("/broken").Error != "", true)

	harness.Do(t, w.Client, api.TrafficUnwatch, api.TrafficUnwatchParams{Site: w.url})
	expect.Eventually(t, "the hook is gone", func() bool { return w.run(`Symbol.for("tabwire.traffic") in window`) == "false" })
	expect.Equal(t, w.run(fetchHabits), unwatched)
}

func TestTrafficCutsBadBodiesAndSaysSo(t *testing.T) {
	t.Parallel()
	w := newWatched(t, api.TrafficWatchParams{})
	w.serve("/picture", "image/png", "\x89PNG\x00\x01")
	w.serve("/mislabelled", "text/plain", "a\x00b")
	w.serve("/huge", "application/json", `{"rows":"`+strings.Repeat("x", 9<<20)+`"}`)
	w.serve("/malformed", "text/event-stream", "data: first\n\n<html>\xff\xfe\n\ndata: second\n\n")
	w.serve("/torn", "application/json", ")]}'\n\n5\n[1]\n9\n[[2,")
	w.Mux.HandleFunc("/endless", func(rw http.ResponseWriter, r *http.Request) {
		rw.Header().Set("Content-Type", "text/event-stream")
		for r.Context().Err() == nil {
			fmt.Fprintf(rw, "data: %s\n\n", strings.Repeat("y", 50_000))
		}
	})
	size := func(path string) string {
		return w.run(`fetch("` + path + `").then((reply) => reply.arrayBuffer()).then((bytes) => bytes.byteLength)`)
	}
	for path, want := range map[string]string{"/picture": "6 binary", "/mislabelled": "3 binary", "/huge": fmt.Sprint(9<<20+11, " too large")} {
		expect.Equal(t, size(path)+" "+w.exchange(path).Cut, want)
	}
	for path, want := range map[string]string{"/malformed": "2 malformed", "/torn": "1 unfinished"} {
		size(path)
		stream := w.lastStream()
		expect.Equal(t, fmt.Sprint(stream.Chunks, " ", stream.Cut), want)
	}
	w.run(`fetch("/endless").then(async ({body}) => { let read = 0; for await (const part of body) if ((read += part.length) > 10 << 20) break })`)
	stream := w.lastStream()
	expect.Equal(t, fmt.Sprint(stream.Chunks, " ", stream.Reason, " ", stream.Cut), fmt.Sprint(8<<20/50_008, " unread too large"))
}

func TestTrafficForgedByThePageGainsNothing(t *testing.T) {
	t.Parallel()
	bank := newWatched(t, api.TrafficWatchParams{Credentials: true})
	w := newWatched(t, api.TrafficWatchParams{Credentials: true})
	w.run(`for (const forged of [
		"{", "null", "[null, 1, {}]", {command: "traffic.watch", params: {site: "https://bank.example"}}, {own: [{id: "req_1"}]},
		[{id: "a", seq: 1, via: "fetch", method: "GET", url: "` + bank.url + `/forged", status: 200, end: "complete", site: "` + bank.url + `"}],
		[{id: "b", seq: 1, via: "agent", method: "GET", url: origin + "/as-agent", status: 200, end: "complete"}],
		[{id: "c", seq: 1, via: "fetch", method: "GET", url: "javascript:alert(1)", status: 200, end: "complete"}],
		[{id: "d", seq: 1, via: "fetch", method: "GET", url: origin + "/own-lie", status: 200, end: "complete", account: "container-1",
			requestHeaders: {cookie: "planted-cookie", authorization: "planted-token"}, login: {origin, headers: {cookie: "planted-cookie"}}}],
	]) dispatchEvent(new CustomEvent("tabwire-traffic", {detail: typeof forged === "string" ? forged : JSON.stringify(forged)}))`)
	expect.Equal(t, w.exchange("/own-lie").Account, "default")
	expect.Lacks(t, harness.JSONText(t, []any{w.events(""), w.endpoints(), bank.events(""), bank.endpoints()}), "/forged", "as-agent", "alert", "planted")
	expect.Lacks(t, harness.JSONText(t, harness.Do(t, w.Client, api.TrafficList, api.None{})), "bank.example")
	expect.Contains(t, w.daemon.CLIFailure(t, "traffic", "credentials", w.url, "--owner"), "No credentials")

	t.Log("another site that embeds the watched one adds nothing")
	c := harness.SharedDaemon(t).RestSession(t)
	harness.Do(t, c, api.Navigate, api.NavigateParams{URL: w.OtherPage(`<iframe src="` + w.url + w.Path(`<script>fetch("/embedded").then(() => did("framed"))</script>`) + `"></iframe>`)})
	w.Expect("framed")
	expect.Lacks(t, harness.JSONText(t, w.endpoints()), "embedded")
}
