// Package endpoints learns an API from the requests that were made to it, and describes it.
package endpoints

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tabwire/tabwire/api"
)

const (
	maxNames  = 100
	maxShapes = 30
	// maxBody is how much of a body is looked at.
	maxBody = 1 << 20
)

// Browser is the way of a request that the browser has reported. Those that no page has reported are a worker's.
const Browser = "worker"

type object = map[string]any

var forms = sync.OnceValue(func() (patterns struct{ mediaType, usualHeader *regexp.Regexp }) {
	patterns.mediaType = regexp.MustCompile(`^[a-z0-9.+-]{1,40}/[a-z0-9.+-]{1,80}$`)
	patterns.usualHeader = regexp.MustCompile(`^(accept.*|content-.*|sec-.*|if-.*|host|origin|referer|user-agent|connection|cache-control|pragma|priority|te|dnt|range|upgrade|last-event-id)$`)
	return patterns
})

// MediaType is a Content-Type without its parameters, or "" for a malformed one.
func MediaType(contentType string) string {
	mediaType, _, _ := strings.Cut(strings.ToLower(contentType), ";")
	return forms().mediaType.FindString(strings.TrimSpace(mediaType))
}

// Endpoint is what has been learnt of one method and path. It is stored as it is.
type Endpoint struct {
	Method string `json:"method"`
	Origin string `json:"origin"`
	Path   string `json:"path"`
	// Calls counts by the way that they were made.
	Calls   map[string]int    `json:"calls"`
	Query   []string          `json:"query,omitempty"`
	Headers []string          `json:"headers,omitempty"`
	Request map[string]*shape `json:"request,omitempty"`
	// Responses are by status and media type, with a space between.
	Responses map[string]*shape `json:"responses,omitempty"`
	Events    map[string]*shape `json:"events,omitempty"`
}

// At returns the endpoint of a request, with nothing learnt yet.
func At(method, origin string, address *url.URL) *Endpoint {
	return &Endpoint{Method: method, Origin: origin, Path: Template(address.EscapedPath())}
}

// Name tells an endpoint from all others.
func (e *Endpoint) Name() string { return e.Origin + e.Path + " " + e.Method }

// SawRequest takes in a call.
func (e *Endpoint) SawRequest(via string, address *url.URL, headers map[string]string, body string) {
	e.Calls = with(e.Calls, via, e.Calls[via]+1)
	for name := range address.Query() {
		e.Query = including(e.Query, name)
	}
	for name := range headers {
		if !forms().usualHeader.MatchString(name) {
			e.Headers = including(e.Headers, name)
		}
	}
	if mediaType := cmp.Or(MediaType(headers["content-type"]), "text/plain"); body != "" {
		e.Request = learnt(e.Request, mediaType, mediaType, body)
	}
}

// SawResponse takes in a reply. Its body may be missing.
func (e *Endpoint) SawResponse(status int, mediaType, body string) {
	if status >= 100 && status < 600 {
		e.Responses = learnt(e.Responses, strings.TrimSpace(strconv.Itoa(status)+" "+mediaType), mediaType, body)
	}
}

// SawEvent takes in a part of a streamed reply.
func (e *Endpoint) SawEvent(event api.StreamEvent) {
	if !isID(event.Event) {
		e.Events = learnt(e.Events, event.Event, "", event.Data)
	}
}

func including(names []string, name string) []string {
	at, isKnown := slices.BinarySearch(names, name)
	if isKnown || name == "" || len(names) == maxNames || isID(name) {
		return names
	}
	return slices.Insert(names, at, name)
}

func learnt(shapes map[string]*shape, key, mediaType, body string) map[string]*shape {
	if shapes[key] == nil && len(shapes) < maxShapes {
		shapes = with(shapes, key, &shape{})
	}
	if shapes[key] != nil {
		shapes[key].learn(mediaType, body[:min(len(body), maxBody)])
	}
	return shapes
}

// Describe gives the endpoint as commands return it.
func (e *Endpoint) Describe() api.Endpoint {
	described := api.Endpoint{
		Method: e.Method, Path: e.Path, Origin: e.Origin, Query: slices.Clone(e.Query), Headers: slices.Clone(e.Headers),
		Request: schemas(e.Request), Responses: schemas(e.Responses), Events: schemas(e.Events), Via: []string{},
	}
	for _, via := range slices.Sorted(maps.Keys(e.Calls)) {
		if via != Browser || len(e.Calls) == 1 {
			described.Via, described.Calls = append(described.Via, via), described.Calls+e.Calls[via]
		}
	}
	described.Calls = max(described.Calls, e.Calls[Browser])
	return described
}

func schemas(shapes map[string]*shape) (encoded map[string]json.RawMessage) {
	for key, s := range shapes {
		schema, _ := json.Marshal(s.schema()) // it holds only strings
		encoded = with(encoded, key, schema)
	}
	return encoded
}
