package section

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tabwire/tabwire/bench/arena"
	"github.com/tabwire/tabwire/bench/site"
)

const streamRounds = 9

// StreamKinds are the ways that the site sends a stream: at a steady rate, or all at once.
var StreamKinds = []string{"paced", "burst"}

// StreamRow names the row of a kind of stream, with or without Tabwire watching it.
func StreamRow(kind string, isWatched bool) string {
	return fmt.Sprintf("%s stream, watched: %t", kind, isWatched)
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
func runStream(ctx context.Context, a *arena.Arena) error {
	rows := map[string]*arena.Result{}
	for round := range 2 * int(streamRounds*a.Effort) {
		isWatched := round%2 == 1
		if err := reloadWatched(ctx, a, isWatched); err != nil {
			return err
		}
		for _, kind := range StreamKinds {
			name := StreamRow(kind, isWatched)
			if rows[name] == nil {
				rows[name] = a.Record(name)
			}
			rows[name].Sample(timeStream(ctx, a, kind, isWatched))
		}
	}
	return nil
}

func reloadWatched(ctx context.Context, a *arena.Arena, isWatched bool) error {
	_, err := a.REST.Post(ctx, "traffic.watch", arena.Object{"site": a.Site})
	if err == nil && !isWatched {
		_, err = a.REST.Post(ctx, "traffic.unwatch", arena.Object{"site": a.Site})
	}
	if err == nil {
		_, err = a.Do(ctx, arena.Step{Verb: arena.Navigate, Text: a.SmallPage(a.Next())})
	}
	if err != nil {
		return err
	}
	return a.Observer.Expect(ctx, `String(Symbol.for("tabwire.traffic") in window)`, fmt.Sprint(isWatched))
}

func timeStream(ctx context.Context, a *arena.Arena, kind string, isWatched bool) (took float64, err error) {
	var count int
	if err = a.Observer.Scan(ctx, fmt.Sprintf(readStream, kind), &count, &took); err == nil && count != site.StreamEvents {
		err = fmt.Errorf("the page read %d events", count)
	}
	if err == nil && isWatched {
		err = checkCaptured(ctx, a, kind)
	}
	return took, err
}

func checkCaptured(ctx context.Context, a *arena.Arena, kind string) error {
	result, err := a.REST.Post(ctx, "traffic.streams", arena.Object{"site": a.Site, "limit": 1, "wait": 10_000})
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
	if !strings.HasSuffix(stream.URL, kind) || stream.Reason != "complete" || len(stream.Events) != site.StreamEvents {
		return fmt.Errorf("%s was captured with %d events, and ended as %q", stream.URL, len(stream.Events), stream.Reason)
	}
	for i, event := range stream.Events {
		if event.Data != site.StreamEvent(i) {
			return fmt.Errorf("event %d is %s", i, event.Data)
		}
	}
	return nil
}
