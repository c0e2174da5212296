package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

const (
	streamEvents = 10_000
	streamRounds = 9
	// A paced stream has this many events in each millisecond, some hundred times what a model writes.
	eventsPerTick = 10
)

var streamKinds = []string{"paced", "burst"}

func streamRow(kind string, isWatched bool) string {
	return fmt.Sprintf("%s stream, watched: %t", kind, isWatched)
}

func streamEvent(i int) string {
	return fmt.Sprintf(`{"type":"content_block_delta","index":%d,"delta":{"type":"text_delta","text":"Grüße 世界 "}}`, i)
}

func serveStream(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	started := time.Now()
	for i := range streamEvents {
		fmt.Fprintf(w, "event: delta\ndata: %s\n\n", streamEvent(i))
		if r.PathValue("kind") == "paced" && i%eventsPerTick == 0 {
			_ = http.NewResponseController(w).Flush()
			time.Sleep(time.Until(started.Add(time.Duration(i/eventsPerTick) * time.Millisecond)))
		}
	}
}

// readStream parses and shows each event as a chat page does, and resolves to the milliseconds that it took.
const readStream = `(async () => {
	const started = performance.now(), out = document.body.appendChild(document.createElement("p")), decoder = new TextDecoder();
	let rest = "", count = 0;
	for await (const part of (await fetch("/stream/%s")).body) {
		const frames = (rest + decoder.decode(part, {stream: true})).split("\n\n");
		rest = frames.pop();
		for (const frame of frames) out.textContent = count++ + JSON.parse(frame.slice(frame.indexOf("{"))).delta.text;
	}
	out.remove();
	return count + " " + (performance.now() - started);
})()`

// runStream takes turns with and without watching, so that a drift in the machine's speed falls on both.
func runStream(ctx context.Context, a *arena) error {
	rows := map[string]*result{}
	for round := range 2 * int(streamRounds*a.effort) {
		isWatched := round%2 == 1
		if err := a.reloadWatched(ctx, isWatched); err != nil {
			return err
		}
		for _, kind := range streamKinds {
			name := streamRow(kind, isWatched)
			if rows[name] == nil {
				rows[name] = a.record(name)
			}
			rows[name].sample(a.timeStream(ctx, kind, isWatched))
		}
	}
	return nil
}

func (a *arena) reloadWatched(ctx context.Context, isWatched bool) error {
	_, err := a.rest.post(ctx, "traffic.watch", object{"site": a.site})
	if err == nil && !isWatched {
		_, err = a.rest.post(ctx, "traffic.unwatch", object{"site": a.site})
	}
	if err == nil {
		_, err = a.do(ctx, step{verb: navigate, text: a.smallPage(a.next())})
	}
	if err != nil {
		return err
	}
	return a.observer.expect(ctx, `String(Symbol.for("tabwire.traffic") in window)`, fmt.Sprint(isWatched))
}

func (a *arena) timeStream(ctx context.Context, kind string, isWatched bool) (took float64, err error) {
	var count int
	if err = a.observer.scan(ctx, fmt.Sprintf(readStream, kind), &count, &took); err == nil && count != streamEvents {
		err = fmt.Errorf("the page read %d events", count)
	}
	if err == nil && isWatched {
		err = a.checkCaptured(ctx, kind)
	}
	return took, err
}

func (a *arena) checkCaptured(ctx context.Context, kind string) error {
	result, err := a.rest.post(ctx, "traffic.streams", object{"site": a.site, "limit": 1, "wait": 10_000})
	if err != nil {
		return err
	}
	var captured struct {
		Streams [1]struct {
			URL, Reason string
			Events      []struct{ Data string }
		}
	}
	if err := json.Unmarshal(result, &captured); err != nil {
		return err
	}
	stream := captured.Streams[0]
	if !strings.HasSuffix(stream.URL, kind) || stream.Reason != "complete" || len(stream.Events) != streamEvents {
		return fmt.Errorf("%s was captured with %d events, and ended as %q", stream.URL, len(stream.Events), stream.Reason)
	}
	for i, event := range stream.Events {
		if event.Data != streamEvent(i) {
			return fmt.Errorf("event %d is %s", i, event.Data)
		}
	}
	return nil
}
