package webagent

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/policy/access"
)

const (
	maxPageAgents = 20
	// maxAgentID leaves room for the site's prefix.
	maxAgentID = 50
)

// idFor is a page's agent's id in the registry, which no other site can take.
func (doc *document) idFor(id string) string {
	hash := sha256.Sum256([]byte(doc.origin))
	return fmt.Sprintf("page-%x.%s", hash[:4], id)
}

func registerAgent(r *request, p api.AgentConfig) (any, error) {
	id, count := p.ID, 0
	r.door.locked(func() { count = r.total(func(doc *document) int { return len(doc.agents) }) })
	if count >= maxPageAgents {
		return nil, refusal(rateLimited, "A site has at most %d agents.", maxPageAgents)
	} else if id == "" || len(id) > maxAgentID {
		return nil, refusal(invalidRequest, "An agent needs an id of up to %d characters.", maxAgentID)
	}
	p.ID, p.Name = r.idFor(id), cmp.Or(p.Name, id)
	if _, err := do(r, api.AgentRegister, api.AgentRegisterParams{AgentConfig: p}); err != nil {
		return nil, err
	}
	r.door.locked(func() {
		r.disown(p.ID)
		r.agents = append(r.agents, p.ID)
	})
	if r.document.ctx.Err() != nil {
		r.unregisterAll([]string{p.ID})
	}
	return object{"agentId": id}, nil
}

// disown is called under the lock.
func (r *request) disown(id string) {
	for _, doc := range r.door.documents {
		doc.agents = slices.DeleteFunc(doc.agents, func(own string) bool { return own == id })
	}
}

func (doc *document) unregisterAll(ids []string) {
	for _, id := range ids {
		principal := (&request{document: doc}).as(nil, api.ScopeAgents)
		_, _ = gate.Do(context.WithoutCancel(doc.ctx), doc.door.Gate, principal, api.AgentUnregister, api.AgentParams{ID: id}) // it may be gone
	}
}

func unregisterAgent(r *request, p api.AgentParams) (any, error) {
	_, err := do(r, api.AgentUnregister, api.AgentParams{ID: r.idFor(p.ID)})
	r.door.locked(func() { r.disown(r.idFor(p.ID)) })
	if failure := api.AsError(err); failure != nil && failure.Code == api.CodeNotFound {
		return nil, noAgent(p.ID)
	}
	return nil, err
}

func noAgent(id string) error {
	return refusal(agentNotFound, "There is no agent %s.", words.Quote(id))
}

// visibleAgents are the site's own and, if it may invoke those, the owner's without their prompts.
func (r *request) visibleAgents() (own, owners []api.Agent, err error) {
	list, err := do(r, api.AgentList, api.None{})
	for _, a := range list.Agents {
		if a.RegisteredBy == r.origin {
			a.ID = strings.TrimPrefix(a.ID, r.idFor(""))
			own = append(own, a)
		} else if a.RegisteredBy == access.OwnerName && a.URL == "" && r.held.has(invokeScope) {
			a.SystemPrompt, a.Sites = "", nil
			owners = append(owners, a)
		}
	}
	return own, owners, err
}

func listAgents(r *request, _ struct{}) (any, error) {
	type described struct {
		api.Agent
		RegisteredAt int64 `json:"registeredAt"`
		LastActiveAt int64 `json:"lastActiveAt"`
	}
	own, owners, err := r.visibleAgents()
	all := []described{}
	for _, a := range append(own, owners...) {
		all = append(all, described{a, a.RegisteredAt.UnixMilli(), a.LastActiveAt.UnixMilli()})
	}
	return all, err
}

// findAgent returns its id in the registry.
func (r *request) findAgent(id string) (string, error) {
	own, owners, err := r.visibleAgents()
	isIt := func(a api.Agent) bool { return a.ID == id }
	if slices.ContainsFunc(own, isIt) {
		return r.idFor(id), nil
	} else if slices.ContainsFunc(owners, isIt) {
		return id, nil
	}
	return "", cmp.Or(err, noAgent(id))
}

// textOf is a string as it is, and anything else as JSON.
func textOf(value json.RawMessage) (text string) {
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

func invokeAgent(r *request, p struct {
	ID, Task, Priority string
	Context            json.RawMessage
},
) (any, error) {
	id, err := r.findAgent(p.ID)
	if err != nil {
		return nil, err
	}
	if p.Priority == "high" {
		p.Priority = "normal" // no page goes before the person's own runs
	}
	task := api.Task{Task: p.Task, Context: textOf(p.Context), Priority: p.Priority, Detach: true, MaxToolCalls: mostToolCalls}
	return r.follow(api.AgentRunParams{Task: task, Agent: id}, func(event api.RunEvent) any {
		// An agent's events have no calls of tools.
		switch event.Type {
		case api.RunToolCall:
			return object{"type": "status", "message": "Using " + event.Tool}
		case api.RunToolResult:
			return object{"type": "status", "message": "Used " + event.Tool}
		}
		return eventForPage(event)
	})
}

type pageMessage struct {
	Type    string          `json:"type"`
	Payload json.RawMessage `json:"payload,omitempty"`
	ReplyTo string          `json:"replyTo,omitempty"`
}

// sendMessage gives it to the listeners of the page that has registered the agent, or without any to the agent's model.
func sendMessage(r *request, p struct {
	ID      string
	Message pageMessage
},
) (any, error) {
	id, err := r.findAgent(p.ID)
	if err != nil {
		return nil, err
	}
	var host *document
	from := r.origin
	r.door.locked(func() {
		for _, doc := range r.door.documents {
			if slices.Contains(doc.agents, id) {
				host = doc
			}
		}
		if at := slices.IndexFunc(r.agents, func(own string) bool { return own != id }); at >= 0 || len(r.agents) > 0 {
			from = strings.TrimPrefix(r.agents[max(at, 0)], r.idFor(""))
		}
	})
	if host != nil {
		if answer, err := host.ask(r.ctx, "message", object{"from": from, "message": p.Message}, callLimit); err != nil || string(answer.Value) == "true" {
			return nil, err
		}
	}
	_, err = do(r, api.AgentSend, api.AgentMessage{ID: id, Type: p.Message.Type, Payload: cmp.Or(textOf(p.Message.Payload), "null"), ReplyTo: p.Message.ReplyTo})
	return nil, err
}
