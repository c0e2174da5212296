package link

import (
	"context"
	"encoding/json"
	"time"

	"github.com/jellydator/ttlcache/v3"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/schema"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/policy/access"
	"github.com/tabwire/tabwire/internal/render/markdown"
)

// undoLimit is how long what was deleted stays in memory.
const undoLimit = time.Minute

// Person runs the commands that come up a link, as the person at that browser.
// Besides those, their pages can have Markdown rendered, a call undone, what the person did by hand recorded, and a routine replayed.
func Person(ctx context.Context, g *gate.Gate, record func(json.RawMessage) error) func(context.Context, api.Request) api.Response {
	undoable := ttlcache.New(ttlcache.WithTTL[string, *gate.Call](undoLimit))
	running := new(replays)
	go undoable.Start()
	context.AfterFunc(ctx, undoable.Stop)
	return func(ctx context.Context, request api.Request) api.Response {
		call := &gate.Call{Request: request, Principal: access.Person()}
		call.Session = request.Browser
		switch c, _ := api.Lookup(request.Command); {
		case request.Command == "markdown":
			return render(request.Params)
		case request.Command == "record":
			err := record(request.Params)
			return api.Response{OK: err == nil, Result: json.RawMessage("{}"), Error: api.AsError(err)}
		case request.Command == "replay":
			call.Principal = access.Panel(g.Config.Limits())
			return running.run(ctx, g, call)
		case request.Command == "stopReplay":
			running.stop(call.Browser)
			return api.Response{OK: true, Result: json.RawMessage("{}")}
		case request.Command == "undo":
			return g.Audited(call, func() error { return undo(ctx, call, undoable) })
		case c.Is(api.ForPanel):
			call.Principal = access.Panel(g.Config.Limits())
		case !c.Is(api.ForPerson):
			return api.Response{Error: api.Errorf(api.CodeForbidden, "An extension may not call %s.", words.Quote(request.Command))}
		}
		response := g.Dispatch(ctx, call)
		if response.OK && call.Undo != nil {
			undoable.Set(response.ID, call, ttlcache.DefaultTTL)
		}
		return response
	}
}

func render(params json.RawMessage) api.Response {
	var p struct {
		Text string `json:"text" empty:"ok"`
	}
	err := schema.Decode(params, &p)
	html, _ := json.Marshal(markdown.HTML(p.Text)) // it is a string
	return api.Response{OK: err == nil, Result: html, Error: api.AsError(err)}
}

func undo(ctx context.Context, call *gate.Call, undoable *ttlcache.Cache[string, *gate.Call]) error {
	var p struct {
		CallID string `json:"callId"`
	}
	if err := schema.Decode(call.Params, &p); err != nil {
		return err
	}
	kept, isKept := undoable.GetAndDelete(p.CallID)
	if !isKept {
		return api.Errorf(api.CodeNotFound, "That can no longer be undone.")
	}
	call.URL, call.Note = kept.Value().URL, kept.Value().Command+" "+kept.Value().Note
	return kept.Value().Undo(ctx)
}
