package stream

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const sse = "text/event-stream"

var bodies = []struct{ mediaType, body, want string }{
	{sse, "event: a\ndata: 1\n\ndata: é\n\n", `[{a 1} {message é}] ""`},
	{sse, "data: 1\r\ndata:2\r\n\r\ndata: 3\r\r", "[{message 1\n2} {message 3}] \"\""},
	{sse, ": ping\n\nid: 4\nretry: 9\nevent: alone\n\ndata\n\n", `[{message }] ""`},
	{sse, "data: unclosed", `[{message unclosed}] ""`},
	{sse, "data: 1\n\n<html>\n\ndata: 2\n\n", `[{message 1} {message 2}] "malformed"`},
	{"text/plain", "data: mislabelled\n\n", `[{message mislabelled}] ""`},
	{"application/x-ndjson", "{\"a\":1}\n\n[2]", `[{message {"a":1}} {message [2]}] ""`},
	{"application/x-ndjson", "1\n{\"a\":", `[{message 1}] "unfinished"`},
	{"application/json", ")]}'\n\n12\n[[\"]\\\"[\"]]\n5\n[2]\n", `[{message [["]\"["]]} {message [2]}] ""`},
	{"application/json", ")]}'\n\n5\n[1]\n9\n[[2,", `[{message [1]}] "unfinished"`},
	{"application/json", ")]}'\n{\"guarded\": \"but not a stream at all\"}", `[] ""`},
	{"text/plain", "A sentence with data: in it, and no stream.", `[] ""`},
}

func split(mediaType string, isComplete bool, chunks ...string) string {
	splitter := For(mediaType)
	var all []api.StreamEvent
	for _, chunk := range chunks {
		all = append(all, splitter.Push(chunk)...)
	}
	last, flaw := splitter.End(isComplete)
	return fmt.Sprintf("%v %q", slices.Concat(all, last), flaw)
}

func chunked(body string, seed uint64) (chunks []string) {
	random := rand.New(rand.NewPCG(seed, 0))
	for body != "" {
		size := random.IntN(min(len(body), 9) + 1)
		chunks, body = append(chunks, body[:size]), body[size:]
	}
	return chunks
}

func TestEachFormatIsSplitHoweverItIsCut(t *testing.T) {
	for _, c := range bodies {
		expect.Equal(t, split(c.mediaType, true, c.body), c.want)
		for seed := range uint64(200) {
			expect.Equal(t, split(c.mediaType, true, chunked(c.body, seed)...), c.want)
		}
	}
}

func TestABrokenStreamKeepsItsWholeLines(t *testing.T) {
	expect.Equal(t, split(sse, false, "data: 1\n\ndata: 2\n"), `[{message 1} {message 2}] ""`)
	expect.Equal(t, split(sse, false, "data: 1\n\ndata: 2"), `[{message 1}] "unfinished"`)
}

func FuzzChunksMakeNoDifference(f *testing.F) {
	for _, c := range bodies {
		f.Add(c.mediaType, c.body, uint64(1), true)
	}
	f.Fuzz(func(t *testing.T, mediaType, body string, seed uint64, isComplete bool) {
		// A chunk never ends inside a character, since the browser decodes it.
		chunks := strings.SplitAfter(body, string(rune(seed%128)))
		expect.Equal(t, split(mediaType, isComplete, chunks...), split(mediaType, isComplete, body))
	})
}
