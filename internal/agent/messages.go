package agent

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/render/reply"
)

const (
	fromUser   = "the user"
	maxInbox   = 100
	maxPayload = 64 << 10
)

// message reaches only a run of the key that sent it. Otherwise one key could steer a run that has another's rights.
type message struct {
	key     string
	From    string `json:"from"`
	Type    string `json:"type,omitempty"`
	Payload string `json:"payload"`
	ReplyTo string `json:"replyTo,omitempty"`
}

func (s *Service) send(ctx context.Context, call *gate.Call, p api.AgentMessage) (api.Done, error) {
	m := message{key: call.Principal.Name, From: fromUser, Type: p.Type, Payload: p.Payload, ReplyTo: p.ReplyTo}
	if sender := runIn(ctx); sender != nil {
		m.From = sender.name()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	a, err := s.find(call.Principal, p.ID)
	switch {
	case err != nil:
	case a.URL != "":
		err = api.Errorf(api.CodeUnsupported, "The agent %q is on another machine, and takes no messages.", p.ID).WithHint("Use agent.invoke.")
	case len(p.Payload)+len(p.Type)+len(p.ReplyTo) > maxPayload:
		err = api.Errorf(api.CodeTooLarge, "A message is at most %d KiB.", maxPayload>>10).WithHint("Send less.")
	case len(a.messagesOf(m.key)) >= maxInbox:
		err = api.Errorf(api.CodeTooLarge, "The agent %q has %d unread messages.", p.ID, maxInbox).WithHint("It reads them when it is invoked.")
	default:
		a.inbox = append(a.inbox, m)
	}
	return api.Done{Success: err == nil}, err
}

func (a *registered) messagesOf(key string) []message {
	return slices.DeleteFunc(slices.Clone(a.inbox), func(m message) bool { return m.key != key })
}

// readMessages puts what has come for the run's agent before the model.
func (r *run) readMessages() {
	if r.agent == nil {
		return
	}
	r.service.mu.Lock()
	unread := r.agent.messagesOf(r.principal.Name)
	r.agent.inbox = slices.DeleteFunc(r.agent.inbox, func(m message) bool { return m.key == r.principal.Name })
	r.service.mu.Unlock()
	for _, m := range unread {
		encoded, _ := json.Marshal(m) // it holds only strings
		// Another agent may have fewer rights than this run, and may have been misled.
		if m.From != fromUser {
			encoded = []byte(reply.Delimit(string(encoded)))
		}
		r.tell("A message has come:\n" + string(encoded))
	}
}
