package site

import (
	"fmt"
	"net/http"
	"time"
)

const (
	// StreamEvents is the length of every stream.
	StreamEvents = 10_000
	// A paced stream has this many events in each millisecond, some hundred times what a model writes.
	eventsPerTick = 10
)

// StreamEvent is the data of event i, in the shape of a model's text delta.
func StreamEvent(i int) string {
	return fmt.Sprintf(`{"type":"content_block_delta","index":%d,"delta":{"type":"text_delta","text":"Grüße 世界 "}}`, i)
}

func serveStream(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	started := time.Now()
	for i := range StreamEvents {
		fmt.Fprintf(w, "event: delta\ndata: %s\n\n", StreamEvent(i))
		if r.PathValue("kind") == "paced" && i%eventsPerTick == 0 {
			_ = http.NewResponseController(w).Flush()
			time.Sleep(time.Until(started.Add(time.Duration(i/eventsPerTick) * time.Millisecond)))
		}
	}
}
