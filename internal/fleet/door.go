package fleet

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/netip"
	"runtime/debug"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/metrics"
	"github.com/tabwire/tabwire/internal/base/sites"
	"github.com/tabwire/tabwire/internal/fleet/nats"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/policy/access"
)

const maxSiteLists = 16

// admit knows no address of the caller's, so a key that is held to some is refused.
func (f *Fleet) admit(ctx context.Context, key string) (nats.Handler, error) {
	principal, err := f.Authenticator.Authenticate(ctx, key, netip.Addr{})
	if refusal := api.AsError(err); refusal != nil && refusal.Code == api.CodeForbidden {
		err = api.Errorf(api.CodeUnauthorized, "That key works only from certain addresses, and NATS does not tell the sender's.")
	}
	if err != nil && f.unauthenticated.Allow() {
		f.Gate.Note(&gate.Call{Request: api.Request{Command: "nats"}, Principal: principal}, err)
	}
	return func(ctx context.Context, request []byte) []byte {
		got, err := f.serve(ctx, principal, request)
		if err != nil {
			got.Error = api.AsError(err)
		}
		var reply bytes.Buffer
		encoder := json.NewEncoder(&reply)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(got) // its result is JSON already
		return reply.Bytes()
	}, err
}

func (f *Fleet) serve(ctx context.Context, principal access.Principal, request []byte) (got outcome, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			f.Log.Error("panic", "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("%v", cause)
		}
	}()
	var m message
	if json.Unmarshal(request, &m) != nil || m.Call == nil && m.Feed == nil || m.Caller == "" || len(m.Sites) > maxSiteLists {
		return got, api.Errorf(api.CodeBadRequest, "That is no message of a node's.").WithHint("Upgrade the older of the two nodes.")
	}
	principal = principal.Within(access.Bounds{Scopes: m.Scopes})
	principal.ForwardedFor, principal.KeepsToOwnTabs, principal.Unattended = m.Caller, m.OwnTabs, principal.Unattended && m.Unattended
	for _, origin := range m.Read {
		f.Gate.Exposure.Note(principal, origin)
	}
	for _, lists := range m.Sites {
		if principal.Sites, err = principal.Sites.NarrowedChecking(lists); err != nil {
			return got, err
		}
	}
	if m.Feed != nil {
		got.Result, err = f.serveFeed(ctx, principal, *m.Feed)
		return got, err
	}
	metrics.FleetCallsRun.Inc()
	call := &gate.Call{Request: api.Request{Command: m.Call.Command, Params: m.Call.Params, Session: m.Call.Session, Browser: m.Call.Browser}, Principal: principal}
	got.Response = f.Gate.Dispatch(ctx, call)
	got.Site, got.Visited = sites.Origin(call.URL), call.Tree.Visited
	got.Secrets, got.HasActed = call.Tree.Secrets, call.Tree.HasActed
	return got, nil
}
