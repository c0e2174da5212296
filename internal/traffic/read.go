package traffic

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/traffic/endpoints"
)

// endpointsFor lists those that the caller may see, the site's own first.
func (a *account) endpointsFor(call *gate.Call) []*endpoints.Endpoint {
	var own, others []*endpoints.Endpoint
	for _, name := range slices.Sorted(maps.Keys(a.endpoints)) {
		if e := a.endpoints[name]; e.Origin == a.site.Site {
			own = append(own, e)
		} else if call.Principal.Sites.Permit(e.Origin) {
			others = append(others, e)
		}
	}
	return append(own, others...)
}

func (o *Observer) endpoints(ctx context.Context, call *gate.Call, p api.TrafficEndpointsParams) (api.TrafficEndpointsResult, error) {
	result := api.TrafficEndpointsResult{Endpoints: []api.Endpoint{}}
	err := o.reading(ctx, call, p.Account, func(a *account) error {
		for _, e := range a.endpointsFor(call) {
			if strings.Contains(strings.ToLower(e.Origin+e.Path), strings.ToLower(p.Path)) || e.Path == endpoints.Template(p.Path) {
				result.Endpoints = append(result.Endpoints, e.Describe())
			}
		}
		return nil
	})
	return result, err
}

func (o *Observer) openAPI(ctx context.Context, call *gate.Call, p api.Account) (document api.OpenAPIDocument, err error) {
	err = o.reading(ctx, call, p, func(a *account) error {
		document = endpoints.OpenAPI(a.site.Site, a.endpointsFor(call))
		return nil
	})
	return document, err
}

func (o *Observer) streams(ctx context.Context, call *gate.Call, p api.TrafficStreamsParams) (api.TrafficStreamsResult, error) {
	result := api.TrafficStreamsResult{Streams: []api.Stream{}}
	if p.After > 0 && p.ID == "" {
		return result, api.Errorf(api.CodeBadRequest, "after counts the events of one stream.").WithHint("Give its id too.")
	}
	err := o.reading(ctx, call, p.Account, func(a *account) error {
		found := a.streamsFor(call, p)
		if p.ID != "" && len(found) == 0 {
			return api.Errorf(api.CodeNotFound, "No stream %s is kept.", words.Quote(p.ID)).WithHint("Leave out id to list them. They are gone once the daemon stops.")
		}
		waiting, cancel := context.WithTimeout(ctx, time.Duration(p.Wait)*time.Millisecond)
		defer cancel()
		o.await(waiting, func() bool {
			found = a.streamsFor(call, p)
			return len(found) > 0 && (found[len(found)-1].Reason != "" || p.After > 0 && found[len(found)-1].Chunks > p.After)
		})
		if p.Limit > 0 && len(found) > p.Limit {
			result.Omitted, found = len(found)-p.Limit, found[len(found)-p.Limit:]
		}
		if p.ID == "" {
			result.Omitted += a.streams.dropped
		}
		for _, x := range found {
			// Events are only ever appended, so this part can be encoded without the lock.
			stream := x.Stream
			stream.Events = x.Events[min(p.After, len(x.Events)):]
			result.Streams = append(result.Streams, stream)
		}
		return nil
	})
	return result, err
}

func (a *account) streamsFor(call *gate.Call, p api.TrafficStreamsParams) (found []*exchange) {
	for _, x := range a.streams.items {
		if (p.ID == "" || p.ID == x.ID) && (p.ConversationID == "" || p.ConversationID == x.ConversationID) && call.Principal.Sites.Permit(asHTTP(x.URL)) {
			found = append(found, x)
		}
	}
	return found
}
