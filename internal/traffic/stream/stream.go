// Package stream splits a streamed body into its events, however it was cut into chunks.
package stream

import (
	"regexp"
	"strings"
	"sync"

	"github.com/tabwire/tabwire/api"
)

// Unnamed is the name of an event that has none.
const Unnamed = "message"

// Guard is what some sites put before JSON, to keep others from loading it as a script.
const Guard = ")]}'"

// sniffLength is enough of a body to tell its format.
const sniffLength = 32

// A format turns text into events.
type format interface {
	push(text string, emit func(name, data string))
	// end emits what is whole although nothing closed it, and says what is wrong with the rest.
	end(isComplete bool, emit func(name, data string)) (flaw string)
}

var starts = sync.OnceValue(func() (patterns struct{ events, framed *regexp.Regexp }) {
	patterns.events = regexp.MustCompile(`^\s*(data|event):`)
	patterns.framed = regexp.MustCompile(`^` + regexp.QuoteMeta(Guard) + `\s+\d+\r?\n`)
	return patterns
})

// Splitter reads one body.
type Splitter struct {
	format  format
	start   string
	isPlain bool
}

// For returns a splitter for a body of that media type. Where the type says nothing, the body's start decides.
func For(mediaType string) *Splitter {
	switch {
	case mediaType == "text/event-stream":
		return &Splitter{format: &events{}}
	case strings.HasSuffix(mediaType, "ndjson") || strings.HasSuffix(mediaType, "jsonl") || strings.HasSuffix(mediaType, "stream+json"):
		return &Splitter{format: &jsonLines{}}
	}
	return &Splitter{}
}

// IsStream reports whether the body has been found to be a stream.
func (s *Splitter) IsStream() bool { return s.format != nil }

// Push returns the events that the text completes.
func (s *Splitter) Push(text string) (found []api.StreamEvent) {
	if s.format == nil && !s.isPlain {
		s.start += text
		switch head := s.start[:min(len(s.start), sniffLength)]; {
		case starts().events.MatchString(head):
			s.format, text = &events{}, s.start
		case starts().framed.MatchString(head):
			s.format, text = &framed{}, s.start[len(Guard):]
		case len(head) < sniffLength:
			return nil
		}
		s.start, s.isPlain = "", s.format == nil
	}
	if s.format != nil {
		s.format.push(text, into(&found))
	}
	return found
}

// End returns any last event, and a flaw of "unfinished" or "malformed". isComplete says that the server ended the body.
func (s *Splitter) End(isComplete bool) (found []api.StreamEvent, flaw string) {
	if s.format != nil {
		flaw = s.format.end(isComplete, into(&found))
	}
	return found, flaw
}

func into(found *[]api.StreamEvent) func(name, data string) {
	return func(name, data string) { *found = append(*found, api.StreamEvent{Event: name, Data: data}) }
}
