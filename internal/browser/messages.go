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
func (h *Hub) hear(ctx context.Context, link *Link, event wire.Message) {
	switch {
	case event.Remote != "":
		if link.Managed && h.Launcher != nil {
			h.Launcher.Remote(event.Remote)
		}
	case event.Page != nil:
		h.OnPage(ctx, link, *event.Page)
	case event.Call != nil:
		go h.answer(ctx, link, *event.Call)
	case event.Moved != nil:
		h.emit(link, api.Event{Type: "tab_navigated", TabID: event.Moved.TabID, URL: event.Moved.URL})
	default:
		h.apply(link, event)
		if event.ClosedTab != 0 && event.URL != "" {
			h.emit(link, api.Event{Type: "tab_closed", TabID: event.ClosedTab, URL: event.URL})
		}
	}
}

func (h *Hub) emit(link *Link, event api.Event) {
	audience := events.Notice{Scope: api.ScopeRead, URL: event.URL}
	event.Browser, event.URL = link.Name, mask.Text(event.URL)
	h.Events.Emit(event, audience)
}

func (h *Hub) answer(ctx context.Context, link *Link, call wire.Call) {
	response := h.OnCall(ctx, api.Request{Command: call.Command, Params: call.Params, Browser: link.Name})
	answer := wire.CallAnswer{ID: call.ID, Result: response.Result}
	if response.Error != nil {
		answer.Error = strings.TrimSpace(response.Error.Message + " " + response.Error.Hint)
	}
	link.send(wire.Request{Answer: &answer})
}

// TellPage sends a reply to a web page.
func (l *Link) TellPage(reply wire.PageReply) { l.send(wire.Request{Page: &reply}) }

// Changed tells each browser's extension to ask for something again.
func (h *Hub) Changed(what string) {
	for _, link := range h.Connected() {
		go link.send(wire.Request{Changed: what})
	}
}

// FromRemote passes a WebDriver BiDi message to the managed browser's extension.
func (h *Hub) FromRemote(message string) {
	h.mu.Lock()
	link := h.linkOf(store.Browser{})
	h.mu.Unlock()
	if link != nil {
		link.send(wire.Request{Remote: message})
	}
}
