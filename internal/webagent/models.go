package webagent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/config"
	"github.com/tabwire/tabwire/internal/base/home"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/policy/access"
)

const (
	maxSessions = 100
	// maxHistory is of one session, in bytes. The oldest turns go beyond it.
	maxHistory = 1 << 20
)

// session is a conversation with a model. Its prompts take turns.
type session struct {
	mu sync.Mutex
	api.ModelPromptParams
}

type sessionOptions struct {
	Model, Provider, SystemPrompt string
	Temperature                   *float64
	TopP                          *float64 `json:"top_p"`
	InitialPrompts                []api.Turn
}

func isOutside(value *float64, most float64) bool {
	return value != nil && (*value < 0 || *value > most)
}

func createSession(r *request, p sessionOptions) (any, error) {
	if isOutside(p.Temperature, 2) || isOutside(p.TopP, 1) {
		return nil, refusal(invalidRequest, "temperature is from 0 to 2, and top_p from 0 to 1.")
	}
	if p.Model == "default" {
		p.Model = ""
	}
	s := &session{ModelPromptParams: api.ModelPromptParams{Model: p.Model, Provider: p.Provider, SystemPrompt: p.SystemPrompt, Temperature: p.Temperature, TopP: p.TopP}}
	for _, turn := range p.InitialPrompts {
		switch turn.Role {
		case "system":
			s.SystemPrompt = strings.TrimSpace(s.SystemPrompt + "\n\n" + turn.Content)
		case "user", "assistant":
			s.History = append(s.History, turn)
		default:
			return nil, refusal(invalidRequest, "A role is system, user or assistant.")
		}
	}
	r.door.mu.Lock()
	defer r.door.mu.Unlock()
	if r.total(func(doc *document) int { return len(doc.sessions) }) >= maxSessions {
		return nil, refusal(rateLimited, "A site has at most %d sessions. Destroy some.", maxSessions)
	}
	id := home.RandomHex()
	r.sessions[id] = s
	return id, nil
}

type sessionCall struct {
	SessionID, Text string
	IsStreamed      bool
}

func promptSession(r *request, p sessionCall) (any, error) {
	var s *session
	r.door.locked(func() { s = r.sessions[p.SessionID] })
	if s == nil {
		return nil, refusal(sessionNotFound, "This page has no such session.")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	call := &gate.Call{Principal: r.as(nil, api.ScopeAgents)}
	s.Text = p.Text
	if p.IsStreamed {
		call.OnText = func(piece string) { r.emit(object{"type": "token", "token": piece}) }
	}
	reply, err := dispatch(r, call, api.ModelPrompt, s.ModelPromptParams)
	if err == nil {
		s.History = trimmed(append(s.History, api.Turn{Role: "user", Content: p.Text}, api.Turn{Role: "assistant", Content: reply.Text}))
	}
	return reply.Text, err
}

func trimmed(history []api.Turn) []api.Turn {
	size := 0
	for i, turn := range slices.Backward(history) {
		if size += len(turn.Content) + 200; size > maxHistory {
			return slices.Delete(history, 0, i+1)
		}
	}
	return history
}

func destroySession(r *request, p sessionCall) (any, error) {
	r.door.locked(func() { delete(r.sessions, p.SessionID) })
	return nil, nil
}

func listProviders(r *request, _ struct{}) (any, error) {
	list, err := do(r, api.ProviderList, api.None{})
	providers := []object{}
	for _, p := range list.Providers {
		providers = append(providers, object{
			"id": p.Name, "name": p.Name, "type": p.Type, "available": p.Error == "", "baseUrl": p.BaseURL, "model": p.Model,
			"models": append([]string{}, p.Models...), "isDefault": p.IsDefault, "isTypeDefault": p.IsTypeDefault,
		})
	}
	return providers, err
}

func (r *request) hasProvider(name string) (bool, error) {
	list, err := do(r, api.ProviderList, api.None{})
	return slices.ContainsFunc(list.Providers, func(p api.Provider) bool { return p.Name == name }), err
}

// asPerson is for a change that the person has just confirmed.
func asPerson() *gate.Call { return &gate.Call{Principal: access.Person()} }

func addProvider(r *request, p struct{ Type, Name, APIKey, BaseURL string }) (any, error) {
	wanted := config.Provider{Name: p.Name, Type: p.Type, BaseURL: p.BaseURL}
	if err := wanted.Complete(); err != nil {
		return nil, refusal(invalidRequest, "It was not added: %v.", err)
	}
	isFree := func() error {
		if isTaken, err := r.hasProvider(wanted.Name); isTaken || err != nil {
			return cmp.Or[error](err, refusal(invalidRequest, "There is a provider of that name."))
		}
		return nil
	}
	err := isFree()
	if err == nil {
		err = r.confirm(api.Approval{
			Action:  "Add a provider of models. Whenever it is used, it gets your tasks and the pages that your agent reads.",
			Details: []string{"Name: " + wanted.Name, "Address: " + words.Quote(cmp.Or(wanted.BaseURL, config.Presets[wanted.Type].BaseURL))},
		})
	}
	if err == nil {
		err = isFree()
	}
	if err == nil {
		_, err = dispatch(r, asPerson(), api.ProviderSet, api.ProviderSetParams{Name: wanted.Name, Type: wanted.Type, BaseURL: wanted.BaseURL, APIKey: p.APIKey})
	}
	return object{"id": wanted.Name}, err
}

func changeProvider(r *request, p struct{ ID, Change string }) (any, error) {
	action := map[string]string{
		"remove": "Remove the provider %q.", "setDefault": "Make %q your default provider of models.", "setTypeDefault": "Make %q your default provider of its type.",
	}[p.Change]
	exists, err := r.hasProvider(p.ID)
	if err == nil && (!exists || action == "") {
		err = refusal(invalidRequest, "There is no such provider.")
	}
	if err == nil {
		err = r.confirm(api.Approval{Action: fmt.Sprintf(action, p.ID)})
	}
	if err == nil && p.Change == "remove" {
		_, err = dispatch(r, asPerson(), api.ProviderRemove, api.ProviderRemoveParams{Name: p.ID})
	} else if err == nil {
		_, err = dispatch(r, asPerson(), api.ProviderSet, api.ProviderSetParams{Name: p.ID, Default: p.Change == "setDefault", TypeDefault: p.Change == "setTypeDefault"})
	}
	return nil, err
}
