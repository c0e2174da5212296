package reply

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/render/snapshot"
)

const (
	// fewEndpoints are shown with their shapes.
	fewEndpoints = 5
	// maxListed is how many streams or events are shown as text, and maxReply how many characters of one reply.
	maxListed = 50
	maxReply  = 50_000
	maxDetail = 200
)

func (w *writer) trafficResult(result any) bool {
	switch r := result.(type) {
	case api.WatchedSite:
		w.watched(r)
	case api.TrafficListResult:
		w.watched(r.Sites...)
	case api.TrafficEndpointsResult:
		w.endpoints(r.Endpoints)
	case api.TrafficStreamsResult:
		w.streams(r)
	case api.TrafficEventsResult:
		w.trafficEvents(r)
	case api.TrafficRequestResult:
		w.siteReply(r)
	default:
		return false
	}
	return true
}

func (w *writer) watched(sites ...api.WatchedSite) {
	for _, s := range sites {
		w.own("%s%s in %s%s%s%s%s", s.Site, suffixIf(s.Platform != s.Site, "("+s.Platform+")"), s.Browser, suffixIf(!s.Connected, "(not connected)"),
			suffixIf(!s.Watching, "(no longer watched)"), suffixIf(s.Credentials, "(credentials are kept)"), suffixIf(s.Lost > 0, fmt.Sprintf("(%d lost)", s.Lost)))
		for _, a := range s.Accounts {
			tabs := "no tab"
			if len(a.Tabs) > 0 {
				tabs = fmt.Sprint("tabs ", a.Tabs)
			}
			w.own("  account %s: %s, %s%s", a.Account, words.Count(a.EndpointCount, "endpoint"), tabs, suffixIf(a.LastCredentialAt > 0, "(credentials seen)"))
		}
		if len(s.APIs) > 0 {
			w.own("  apis: %s", strings.Join(s.APIs, " "))
		}
		if len(s.Others) > 0 {
			w.line("  also calls, unrecorded: %s", strings.Join(s.Others, " "))
		}
	}
}

func (w *writer) endpoints(all []api.Endpoint) {
	origin := ""
	for _, e := range all {
		if e.Origin != origin {
			origin = e.Origin
			w.line("%s", origin)
		}
		w.line("%s %s%s (%s, %s)", e.Method, e.Path, strings.TrimSuffix("?"+strings.Join(e.Query, "&"), "?"), strings.Join(e.Via, " "), words.Count(e.Calls, "call"))
		if len(all) > fewEndpoints {
			continue
		}
		if len(e.Headers) > 0 {
			w.line("  headers: %s", strings.Join(e.Headers, " "))
		}
		w.shapes("sends", e.Request)
		w.shapes("gets", e.Responses)
		w.shapes("event", e.Events)
	}
	if len(all) > fewEndpoints {
		w.own("(Give a path to see its shapes.)")
	}
}

func (w *writer) shapes(label string, schemas map[string]json.RawMessage) {
	for _, name := range slices.Sorted(maps.Keys(schemas)) {
		var s shape
		_ = json.Unmarshal(schemas[name], &s) // what is not understood shows as any
		w.line("  %s %s: %s", label, name, words.Clip(s.String(), maxBody))
	}
}

// shape is a JSON Schema, which prints like a TypeScript type in a third of the tokens.
type shape struct {
	Type                        any
	Properties                  map[string]*shape
	Required                    []string
	Items, AdditionalProperties *shape
}

func (s *shape) String() string {
	if s == nil || s.Type == nil {
		return "any"
	}
	kinds := strings.Fields(strings.Trim(fmt.Sprint(s.Type), "[]"))
	if at := slices.Index(kinds, "array"); at >= 0 {
		kinds[at] = "[" + s.Items.String() + "]"
	}
	if at := slices.Index(kinds, "object"); at >= 0 {
		var fields []string
		for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
			fields = append(fields, name+strings.TrimSpace(suffixIf(!slices.Contains(s.Required, name), "?"))+": "+s.Properties[name].String())
		}
		if s.AdditionalProperties != nil {
			fields = append(fields, "[id]: "+s.AdditionalProperties.String())
		}
		kinds[at] = "{" + strings.Join(fields, ", ") + "}"
	}
	return strings.Join(kinds, "|")
}

func clock(milliseconds int64) string { return time.UnixMilli(milliseconds).Format(time.TimeOnly) }

func ending(reason, cut string) string {
	return cmp.Or(reason, "going on") + suffixIf(cut != "", "(cut: "+cut+")")
}

// streams shows the events of the newest one.
func (w *writer) streams(r api.TrafficStreamsResult) {
	older := max(0, len(r.Streams)-maxListed)
	for _, s := range r.Streams[older:] {
		w.line("id=%s %s %s %d %s%s: %s, %s", s.ID, clock(s.Time), s.Method, s.Status, words.Clip(s.URL, maxDetail),
			suffixIf(s.ConversationID != "", "conversation="+s.ConversationID), words.Count(s.Chunks, "event"), ending(s.Reason, s.Cut))
	}
	if len(r.Streams) == 0 {
		return
	}
	newest, room := r.Streams[len(r.Streams)-1], maxReply
	for i, event := range newest.Events {
		if room -= len(event.Event) + len(event.Data); room < 0 && i > 0 {
			w.own("(There are more events: give id, and after=%d.)", newest.Chunks-len(newest.Events)+i)
			break
		}
		w.line("  %s: %s", event.Event, strings.ReplaceAll(words.Clip(event.Data, maxReply), "\n", "\n    "))
	}
	if len(r.Streams) > 1 || r.Omitted > 0 {
		w.own("(Give an id to see another's events.%s)", suffixIf(older+r.Omitted > 0, fmt.Sprintf("%d older are left out.", older+r.Omitted)))
	}
}

func (w *writer) trafficEvents(r api.TrafficEventsResult) {
	older := max(0, len(r.Events)-maxListed)
	for _, e := range r.Events[older:] {
		parts := []string{clock(e.Time), e.Type, e.ClientID, e.Method, words.Clip(cmp.Or(e.Path, e.URL), maxDetail), suffixIf(e.Status != 0, strconv.Itoa(e.Status)), e.Error}
		switch {
		case e.Done:
			parts = append(parts, words.Count(*cmp.Or(e.Chunks, new(0)), "event")+",", ending(e.Reason, e.Cut))
		case e.Seq > 0:
			parts = []string{clock(e.Time), e.Type, "#" + strconv.Itoa(e.Seq), e.Event, snapshot.Quote(words.Clip(e.Data, maxDetail))}
		case e.Connected != nil:
			parts = append(parts, suffixIf(!*e.Connected, "not connected"), suffixIf(e.TabID != 0, fmt.Sprint("tab ", e.TabID)), suffixIf(e.Lost > 0, fmt.Sprint(e.Lost, " lost")))
		default:
			parts = append(parts, slices.Sorted(maps.Keys(e.Headers))...)
			parts = append(parts, suffixIf(e.RequestBody != "", "> "+words.Clip(e.RequestBody, maxDetail)), suffixIf(e.ResponseBody != "", "< "+words.Clip(e.ResponseBody, maxDetail)))
		}
		w.line("%s", strings.Join(strings.Fields(strings.Join(parts, " ")), " "))
	}
	w.own("(cursor %d%s)", r.Cursor, suffixIf(older+r.Omitted > 0, fmt.Sprintf("and %d older left out", older+r.Omitted)))
}

func (w *writer) siteReply(r api.TrafficRequestResult) {
	w.own("%d%s", r.Status, suffixIf(r.Reason != "complete" || r.Cut != "", ending(r.Reason, r.Cut)))
	if r.Body == "" && r.IsStream {
		w.own("Read it with traffic.streams and id=%s.", r.ID)
	}
	if w.value = words.EscapeInvisible(r.Body); w.value != "" {
		w.line("%s", words.Clip(w.value, maxReply))
	}
	if words.Clip(w.value, maxReply) != w.value {
		w.own("(Cut at %d characters. The JSON result has all %d bytes.)", maxReply, len(r.Body))
	}
}
