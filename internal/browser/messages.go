package browser

import (
	"context"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/events"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/policy/mask"
)

// hear takes in a message that is no reply. It must not block the link.
func (h *Hub) hear(ctx context.Context, link *Link, event wire.Message, handlers Handlers) {
	switch {
	case event.Remote != "":
		if own := h.profileWhere(func(p *profile) bool { return p.ID == link.Profile }); own != nil {
			own.launcher.Remote(event.Remote)
		} else if link.Managed && h.Launcher != nil && !isProfile(link.Profile) {
			h.Launcher.Remote(event.Remote)
		}
	case event.Page != nil:
		handlers.Page(ctx, link, *event.Page)
	case event.Call != nil:
		go link.answer(ctx, *event.Call, handlers)
	case event.Controls != nil:
		h.setControls(ctx, link, *event.Controls)
	case event.Held != 0:
		go handlers.Held(ctx, link, event.Held)
	case event.Moved != nil:
		h.emit(link, api.Event{Type: api.EventTabNavigated, TabID: event.Moved.TabID, URL: event.Moved.URL})
	case event.Popup != nil || event.ClosedTab != 0:
		h.apply(link, event)
		handlers.Closed(link, func(tab TabKey) bool { return tab == TabKey{link.Run, event.ClosedTab} })
		if event.ClosedTab != 0 && event.URL != "" {
			h.emit(link, api.Event{Type: api.EventTabClosed, TabID: event.ClosedTab, URL: event.URL})
		}
	}
}

func (h *Hub) emit(link *Link, event api.Event) {
	audience := events.Notice{Scope: api.ScopeRead, URL: event.URL}
	if isProfile(link.Profile) {
		audience.Scope = api.ScopeAdmin
	}
	event.Browser, event.URL = link.Name, mask.Text(event.URL)
	h.Events.Emit(event, audience)
}

func (l *Link) answer(ctx context.Context, call wire.Call, handlers Handlers) {
	response := handlers.Call(ctx, api.Request{Command: call.Command, Params: call.Params, Browser: l.Name})
	answer := wire.CallAnswer{ID: call.ID, Result: response.Result, CallID: response.ID}
	if response.Error != nil {
		answer.Error = strings.TrimSpace(response.Error.Message + " " + response.Error.Hint)
	}
	l.send(wire.Request{Answer: &answer})
}

// TellPage sends a reply to a web page.
func (l *Link) TellPage(reply wire.PageReply) { l.send(wire.Request{Page: &reply}) }

// Changed tells each browser's extension to ask for something again.
func (h *Hub) Changed(what string) {
	for _, link := range h.Connected() {
		go link.send(wire.Request{Changed: what})
	}
}

// fromRemote passes a WebDriver BiDi message to a profile's extension or, without one, to the managed browser's.
func (h *Hub) fromRemote(profile, message string) {
	h.mu.Lock()
	link := h.linkOf(store.Browser{Profile: profile})
	h.mu.Unlock()
	if link != nil {
		link.send(wire.Request{Remote: message})
	}
}
