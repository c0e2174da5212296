package traffic

import (
	"cmp"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/policy/mask"
	"github.com/tabwire/tabwire/internal/traffic/endpoints"
	"github.com/tabwire/tabwire/internal/traffic/stream"
)

const (
	maxOpen        = 1000
	maxBody        = 4 << 20
	maxStream      = 16 << 20
	maxStreams     = 1000
	maxStreamsSize = 64 << 20
	// eventOverhead is what an event costs besides its text.
	eventOverhead = 32
	maxEventBody  = 16 << 10
	// earlyEvents are searched for a conversation's id. Of later ones, only every so manyth adds to the shapes.
	earlyEvents = 100
	maxExcerpt  = 200
)

const (
	viaAgent = "agent"
	complete = "complete"
	lost     = "lost"
	tooLarge = "too large"
)

// exchange is one request with its reply.
type exchange struct {
	api.Stream
	account *account
	seq     int
	// head is its network_event, without the reply's body.
	head      api.TrafficEvent
	mediaType string
	// endpoint is nil where nothing is to be learnt.
	endpoint *endpoints.Endpoint
	splitter *stream.Splitter
	body     strings.Builder
	// received counts the bytes that came, and size those that are kept as events.
	received, size int
	isStream       bool
	// isAwaited says that a call wants the body as it came. mustList makes a stream of any reply.
	isAwaited, mustList bool
}

func (o *Observer) takePiece(a *account, piece wire.Piece, time int64) {
	x := a.open[piece.ID]
	if x == nil && len(a.open) >= maxOpen {
		a.site.lost++
		return
	}
	if x == nil {
		x = a.expect(piece.ID)
	}
	if piece.Seq != x.seq+1 {
		x.Cut = cmp.Or(x.Cut, lost)
		if x.splitter != nil && x.splitter.IsStream() {
			// What is left of an event must not be joined to a later one.
			x.splitter = stream.For(x.mediaType)
		}
	}
	x.seq, x.Cut = piece.Seq, cmp.Or(x.Cut, piece.Cut)
	if x.splitter == nil {
		o.begin(x, piece, time)
	}
	if x.received += len(piece.Text); x.received > maxStream {
		x.Cut, piece.Text = cmp.Or(x.Cut, tooLarge), ""
	}
	events := append(x.splitter.Push(piece.Text), piece.Messages...)
	if x.splitter.IsStream() || x.mustList || piece.Via == "websocket" && piece.Status != 0 {
		o.asStream(x)
	}
	if x.isAwaited || !x.splitter.IsStream() {
		x.body.WriteString(piece.Text[:min(len(piece.Text), max(0, maxBody+1-x.body.Len()))])
	}
	o.add(x, events)
	if piece.End != "" {
		o.end(x, piece.End, piece.Error)
	}
}

func (a *account) expect(id string) *exchange {
	a.open[id] = &exchange{Stream: api.Stream{ID: id, Events: []api.StreamEvent{}}, account: a}
	return a.open[id]
}

func (o *Observer) begin(x *exchange, piece wire.Piece, time int64) {
	x.Time, x.Method, x.URL, x.Status = time, piece.Method, mask.Text(piece.URL), piece.Status
	x.mediaType, x.ConversationID = endpoints.MediaType(piece.MediaType), cmp.Or(conversationIn(piece.URL), conversationIn(piece.RequestBody))
	x.splitter = stream.For(x.mediaType)
	// An agent's guess that the server refused says nothing of the API.
	if piece.Via != viaAgent || piece.Status > 0 && piece.Status < 400 {
		if e, address := o.endpointOf(x.account, piece); e != nil {
			x.endpoint = e
			e.SawRequest(piece.Via, address, piece.RequestHeaders, piece.RequestBody)
		}
	}
	x.head = api.TrafficEvent{
		Type: networkEvent, RequestID: x.ID, Method: x.Method, URL: x.URL, Status: x.Status,
		RequestHeaders: masked(piece.RequestHeaders), ResponseHeaders: masked(piece.ResponseHeaders),
	}
	x.head.RequestBody, x.head.Cut = excerpt(piece.RequestBody)
}

func masked(headers map[string]string) map[string]string {
	for name, value := range headers {
		headers[name] = mask.Data(value)
		if mask.IsSecretName(name) {
			headers[name] = mask.Masked
		}
	}
	return headers
}

// excerpt is as much of a body as an event holds.
func excerpt(body string) (kept, cut string) {
	if len(body) > maxEventBody {
		body, cut = strings.ToValidUTF8(body[:maxEventBody], ""), tooLarge
	}
	return strings.Clone(mask.Text(body)), cut
}

// asStream lists the exchange among the streams, and tells of its request before its events.
func (o *Observer) asStream(x *exchange) {
	if !x.isStream {
		x.isStream, x.account.streams.items = true, append(x.account.streams.items, x)
		o.note(x.account, x.head)
	}
}

func (o *Observer) add(x *exchange, events []api.StreamEvent) {
	a := x.account
	for _, event := range events {
		size := len(event.Event) + len(event.Data) + eventOverhead
		if x.size+size > maxStream {
			x.Cut, x.received = cmp.Or(x.Cut, tooLarge), maxStream
			break
		}
		if x.ConversationID == "" && x.Chunks < earlyEvents {
			x.ConversationID = conversationIn(event.Data)
		}
		if e := x.endpoint; e != nil && (x.Chunks < earlyEvents || x.Chunks%earlyEvents == 0 || e.Events[event.Event] == nil) {
			e.SawEvent(event)
			a.unsaved[e] = true
		}
		event.Data = mask.Data(event.Data)
		x.Events, x.Chunks, x.size, a.streams.size = append(x.Events, event), x.Chunks+1, x.size+size, a.streams.size+size
		o.note(a, api.TrafficEvent{Type: sseEvent, RequestID: x.ID, URL: x.URL, ConversationID: x.ConversationID, Seq: x.Chunks, Event: event.Event, Data: event.Data})
	}
	a.streams.trim(maxStreams, maxStreamsSize, func(old *exchange) int {
		// One that goes on is no longer listed, and must keep no more.
		size := old.size
		old.size, old.Events = maxStream, nil
		return size
	})
}

func (o *Observer) end(x *exchange, reason, failure string) {
	a := x.account
	delete(a.open, x.ID)
	x.Reason, x.head.Error = reason, mask.Text(failure)
	if x.splitter == nil {
		return
	}
	events, flaw := x.splitter.End(reason == complete && x.Cut == "")
	body := ""
	if !x.splitter.IsStream() {
		if body = x.body.String(); len(body) > maxBody {
			x.Cut = cmp.Or(x.Cut, tooLarge)
		}
	}
	if x.mustList && body != "" {
		events = append(events, api.StreamEvent{Event: stream.Unnamed, Data: body})
	}
	o.add(x, events)
	x.Cut = cmp.Or(x.Cut, flaw)
	if x.endpoint != nil {
		x.endpoint.SawResponse(x.Status, x.mediaType, body)
		a.unsaved[x.endpoint] = true
	}
	o.note(a, x.closingEvent(body))
	if !x.isAwaited {
		x.body.Reset()
	}
}

func (x *exchange) closingEvent(body string) api.TrafficEvent {
	if !x.isStream {
		event, cut := x.head, ""
		event.ResponseBody, cut = excerpt(body)
		event.Cut = cmp.Or(x.Cut, event.Cut, cut)
		if x.Reason != complete {
			event.Error = cmp.Or(event.Error, x.Reason)
		}
		return event
	}
	event := api.TrafficEvent{
		Type: sseEvent, RequestID: x.ID, URL: x.URL, ConversationID: x.ConversationID, Seq: x.Chunks + 1,
		Done: true, Chunks: new(x.Chunks), Reason: x.Reason, Cut: x.Cut, Error: x.head.Error,
	}
	if len(x.Events) > 0 {
		event.Last = words.Clip(x.Events[len(x.Events)-1].Data, maxExcerpt)
	}
	return event
}
