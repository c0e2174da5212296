package section

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/tabwire/tabwire/bench/arena"
	"github.com/tabwire/tabwire/bench/site"
)

// The size of the web section, and the row of its tokens.
const (
	loadRounds  = 10
	pacedTokens = 200
	tokenGap    = 10 * time.Millisecond

	RowToken = "A token, from the provider to the page"
)

// LoadRow names the row of a page load, with or without window.ai.
func LoadRow(hasAPI bool) string {
	return fmt.Sprintf("From a document's first byte to its first script, with the API: %t", hasAPI)
}

// firstScriptPage runs right after what the extension injects.
const firstScriptPage = `<!doctype html><script>window.firstScript = performance.now()</script><p>Page`

func runWeb(ctx context.Context, a *arena.Arena) error {
	// The extension gives the API to 127.0.0.1, and not to the other loopback addresses.
	with, err := serveFirstScript(a, "127.0.0.1")
	if err != nil {
		return err
	}
	without, err := serveFirstScript(a, "127.0.0.2")
	if err == nil {
		_, err = a.REST.Post(ctx, "grant.set", arena.Object{"origin": without, "scopes": []string{"evaluate"}})
	}
	if err != nil {
		return err
	}
	rows := map[string]*arena.Result{with: a.Record(LoadRow(true)), without: a.Record(LoadRow(false))}
	for range int(loadRounds * a.Effort) {
		for _, origin := range []string{without, with} {
			if _, err := a.Do(ctx, arena.Step{Verb: arena.Navigate, Text: origin}); err != nil {
				return err
			}
			if _, err := sampleAll(ctx, a, rows[origin], fmt.Sprintf(loadFrames, origin == with)); err != nil {
				return err
			}
		}
	}
	return timeTokens(ctx, a, with)
}

func serveFirstScript(a *arena.Arena, host string) (string, error) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A background tab's own timers are slowed.
		time.Sleep(time.Duration(site.QueryNumber(r, "rest")) * time.Millisecond)
		fmt.Fprint(w, firstScriptPage)
	}))
	listener, err := net.Listen("tcp", host+":0")
	if err != nil {
		return "", err
	}
	_ = server.Listener.Close()
	server.Listener = listener
	server.Start()
	a.OnClose(server.Close)
	return server.URL, nil
}

// loadFrames times documents in a page at rest, since the start of a new process or tab would drown the difference.
const loadFrames = `(async () => {
	const times = [], rest = (ms) => fetch("/?rest=" + ms);
	for (await rest(1000); times.length < 10; await rest(50)) {
		const frame = Object.assign(document.createElement("iframe"), {src: "/" + Math.random()});
		await new Promise((go) => { document.body.appendChild(frame).onload = go });
		const {firstScript, performance, agent} = frame.contentWindow;
		if (Boolean(agent) === %t) times.push(firstScript - performance.getEntriesByType("navigation")[0].responseStart);
		else throw new Error("The API is not where it should be.");
		frame.remove();
	}
	return JSON.stringify(times);
})()`

// sampleAll takes the samples that a script gives as JSON.
func sampleAll(ctx context.Context, a *arena.Arena, row *arena.Result, script string) (count int, err error) {
	text, err := a.Observer.Evaluate(ctx, script)
	var samples []float64
	if err == nil && json.Unmarshal([]byte(text), &samples) != nil {
		err = fmt.Errorf("the page gave %s", arena.Excerpt(text))
	}
	for _, sample := range samples {
		row.Sample(sample, nil)
	}
	return len(samples), err
}

// serveClock is a model whose every token is the time at which it was written.
func serveClock(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for range pacedTokens {
		time.Sleep(tokenGap)
		fmt.Fprintf(w, `data: {"choices": [{"delta": {"content": "%.3f "}}]}`+"\n\n", float64(time.Now().UnixMicro())/1000)
		_ = http.NewResponseController(w).Flush()
	}
	fmt.Fprint(w, `data: {"choices": [{"delta": {}, "finish_reason": "stop"}]}`+"\n\ndata: [DONE]\n\n")
}

// readClock uses the wall clock, which the provider shares. That is rounded down to a millisecond, so half of one is added.
const readClock = `(async () => {
	const delays = [];
	for await (const {token} of (await ai.createTextSession({provider: "clock"})).promptStreaming("Go."))
		if (token) delays.push(Date.now() + 0.5 - parseFloat(token));
	return JSON.stringify(delays);
})()`

func timeTokens(ctx context.Context, a *arena.Arena, origin string) error {
	provider := httptest.NewServer(http.HandlerFunc(serveClock))
	a.OnClose(provider.Close)
	_, err := a.REST.Post(ctx, "provider.set", arena.Object{"name": "clock", "type": "llamafile", "baseUrl": provider.URL, "model": "stand-in"})
	if err == nil {
		_, err = a.REST.Post(ctx, "grant.set", arena.Object{"origin": origin, "scopes": []string{"model:prompt"}})
	}
	if err != nil {
		return err
	}
	count, err := sampleAll(ctx, a, a.Record(RowToken), readClock)
	if err == nil && count != pacedTokens {
		err = fmt.Errorf("the page got %d tokens", count)
	}
	return err
}
