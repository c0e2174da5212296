package traffic

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/events"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/gate"
)

// The types of event.
const (
	hello              = "hello"
	status             = "status"
	endpointDiscovered = "endpoint_discovered"
	credentialSnapshot = "credential_snapshot"
	networkEvent       = "network_event"
	sseEvent           = "sse_event"
)

const (
	maxEvents     = 20_000
	maxEventsSize = 32 << 20
	defaultEvents = 1000
	// loggedChunks is how many of a stream's chunks go to the daemon's log.
	loggedChunks = 20
)

func sizeOfEvent(e api.TrafficEvent) int {
	size := len(e.URL) + len(e.RequestBody) + len(e.ResponseBody) + len(e.Data)
	for _, headers := range []map[string]string{e.RequestHeaders, e.ResponseHeaders} {
		for name, value := range headers {
			size += len(name) + len(value)
		}
	}
	return size
}

// note passes an event to the account's list, the feed and the log. Its credentials are masked already.
func (o *Observer) note(a *account, e api.TrafficEvent) {
	e.Time, e.Platform, e.Site, e.Account = time.Now().UnixMilli(), a.site.platform(), a.site.Site, a.name
	e.Browser, _ = o.hub.Find(a.site.Profile)
	a.events.items, a.events.size = append(a.events.items, e), a.events.size+sizeOfEvent(e)
	a.events.trim(maxEvents, maxEventsSize, sizeOfEvent)
	o.hub.Events.Publish(events.Notice{Type: e.Type, Data: e, Scope: api.ScopeTraffic, URL: e.Site, AlsoURL: asHTTP(e.URL)})
	if e.Type == status || e.Seq > loggedChunks && !e.Done || !o.logLimit.Allow() {
		return
	}
	attributes := []any{"site", e.Site}
	for _, field := range [][2]any{
		{"request", e.RequestID}, {"method", e.Method}, {"url", words.Clip(e.URL, maxExcerpt)}, {"status", e.Status},
		{"type", e.ResponseHeaders["content-type"]}, {"conversation", e.ConversationID}, {"seq", e.Seq}, {"event", words.Clip(e.Event, maxExcerpt)},
		{"data", words.Clip(e.Data, maxExcerpt)}, {"reason", e.Reason}, {"last", e.Last}, {"cut", e.Cut}, {"error", e.Error},
	} {
		if field[1] != "" && field[1] != 0 {
			attributes = append(attributes, field[:]...)
		}
	}
	if e.Done {
		attributes = append(attributes, "chunks", *e.Chunks)
	}
	o.log.Info(e.Type, attributes...)
}

// greet says that a browser has begun to watch the site.
func (o *Observer) greet(s *site) {
	_, link := o.hub.Find(s.Profile)
	if link == nil {
		return
	}
	prefix, family := "cr", "chromium"
	if strings.HasPrefix(link.Product, "Firefox") {
		prefix, family = "ff", "firefox"
	}
	digest := sha256.Sum256([]byte(s.Profile))
	for _, a := range s.allAccounts() {
		o.note(a, api.TrafficEvent{Type: hello, ClientID: fmt.Sprintf("%s-%x", prefix, digest[:3]), NodeType: "browser", NodeCategory: "proxy", NodePlatform: family})
	}
	o.tellStatus(s)
}

func (o *Observer) tellStatus(s *site) {
	for _, a := range s.allAccounts() {
		o.note(a, o.status(a))
	}
}

func (o *Observer) status(a *account) api.TrafficEvent {
	_, link := o.hub.Find(a.site.Profile)
	state := a.state()
	return api.TrafficEvent{
		Type: status, TabID: append(state.Tabs, 0)[0], Connected: new(link != nil),
		LastCredentialAt: state.LastCredentialAt, EndpointCount: &state.EndpointCount, Lost: a.site.lost,
	}
}

func (o *Observer) events(ctx context.Context, call *gate.Call, p api.TrafficEventsParams) (result api.TrafficEventsResult, err error) {
	limit := cmp.Or(p.Limit, defaultEvents)
	err = o.reading(ctx, call, p.Account, func(a *account) error {
		newest := a.events.dropped + len(a.events.items)
		// A cursor from before the daemon's start can lie ahead.
		after := p.After
		if after > newest {
			after = 0
		}
		result = api.TrafficEventsResult{Events: []api.TrafficEvent{}, Cursor: newest, Omitted: max(0, a.events.dropped-after)}
		for number := max(after, a.events.dropped); number < newest; number++ {
			if p.After > 0 && len(result.Events) == limit {
				result.Cursor = number
				break
			}
			if e, isWanted := chosen(a.events.items[number-a.events.dropped], p); isWanted && call.Principal.Sites.Permit(asHTTP(e.URL)) {
				result.Events = append(result.Events, e)
			}
		}
		older := max(0, len(result.Events)-limit)
		result.Events, result.Omitted = result.Events[older:], result.Omitted+older
		return nil
	})
	return result, err
}

func chosen(e api.TrafficEvent, p api.TrafficEventsParams) (_ api.TrafficEvent, isWanted bool) {
	if p.Brief {
		e.RequestHeaders, e.ResponseHeaders, e.RequestBody, e.ResponseBody, e.Data = nil, nil, "", "", words.Clip(e.Data, maxExcerpt)
	}
	return e, (p.Type == "" || p.Type == e.Type) && (!p.Brief || e.Seq <= 1 || e.Done)
}
