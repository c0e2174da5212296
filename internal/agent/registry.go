package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/sites"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/policy/access"
)

const (
	maxAgents     = 1000
	maxDefinition = 256 << 10
)

// registered is an agent in the registry. It is stored as it is, and is under the service's lock.
type registered struct {
	api.Agent
	// Bounds are the rights of the key that registered it.
	Bounds access.Bounds `json:"bounds"`
	inbox  []message
	// tools are those of the page that registered it, if one did.
	tools access.Toolset
}

func remoteKeyName(id string) string { return "agent/" + id }

// find must be called under the lock. A web page finds only its own agents and the owner's.
func (s *Service) find(p access.Principal, id string) (*registered, error) {
	if a := s.agents[id]; a != nil && (!p.IsPage() || a.RegisteredBy == p.Name || a.RegisteredBy == access.OwnerName) {
		return a, nil
	}
	missing := api.Errorf(api.CodeNotFound, "There is no agent %s.", words.Quote(id))
	if p.IsPage() {
		return nil, missing
	} else if len(s.agents) == 0 {
		return nil, missing.WithHint("None is registered. agent.register adds one.")
	}
	return nil, missing.WithHint("Did you mean %q? agent.list names them.", words.Nearest(id, slices.Sorted(maps.Keys(s.agents))))
}

func mayChange(p access.Principal, a *registered) error {
	if a.RegisteredBy == p.Name || p.Has(api.ScopeAdmin) {
		return nil
	}
	return api.Errorf(api.CodeForbidden, "The agent %q belongs to the key %q.", a.ID, a.RegisteredBy).WithHint("Use another id.")
}

func tooLarge() error {
	return api.Errorf(api.CodeTooLarge, "An agent is at most %d KiB as JSON.", maxDefinition>>10).WithHint("Shorten its prompt.")
}

func check(c api.AgentConfig) error {
	if !regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,63}$`).MatchString(c.ID) {
		return api.Errorf(api.CodeBadRequest, "%s is not an id.", words.Quote(c.ID)).WithHint("Use up to 64 letters, digits, dots, - and _.")
	}
	if encoded, _ := json.Marshal(c); len(encoded) > maxDefinition {
		return tooLarge()
	}
	for _, scope := range c.Scopes {
		if !access.IsScope(scope) {
			return api.Errorf(api.CodeBadRequest, "There is no scope %s.", words.Quote(string(scope))).WithHint("The usual ones are read, act and evaluate.")
		}
	}
	return checkPatterns(c.Tools)
}

func (s *Service) register(ctx context.Context, call *gate.Call, p api.AgentRegisterParams) (api.AgentRegisterResult, error) {
	_, err := s.enter(ctx, call.Principal, api.Agent{AgentConfig: p.AgentConfig, Persist: p.Persist}, "")
	return api.AgentRegisterResult{AgentID: p.ID}, err
}

// enter adds or replaces an agent. One that is replaced keeps its usage, its messages and its runs.
func (s *Service) enter(ctx context.Context, by access.Principal, agent api.Agent, remoteKey string) (api.Agent, error) {
	var err error
	agent.Sites, err = sites.Normalize(agent.Sites...)
	if err = cmp.Or(err, check(agent.AgentConfig)); err != nil {
		return agent, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now().UTC().Truncate(time.Millisecond)
	agent.Name, agent.RegisteredBy, agent.RegisteredAt, agent.LastActiveAt = cmp.Or(agent.Name, agent.ID), by.Name, now, now
	next, old := registered{Agent: agent, Bounds: by.Bounds(), tools: by.Tools}, s.agents[agent.ID]
	if old != nil {
		err = mayChange(by, old)
		next.Usage, next.inbox, next.Persist = old.Usage, old.inbox, next.Persist || old.Persist
	} else if len(s.agents) >= maxAgents {
		err = api.Errorf(api.CodeTooLarge, "There are %d agents.", maxAgents).WithHint("Unregister some.")
	}
	if err == nil && next.Persist {
		if err = by.Need(api.ScopeAdmin); err == nil {
			err = s.Keys.Set(remoteKeyName(agent.ID), remoteKey)
		}
		if err == nil {
			err = s.Store.Define(ctx, store.KindAgent, agent.ID, next)
		}
	}
	if err != nil {
		return agent, err
	}
	if old == nil {
		s.agents[agent.ID] = &next
	} else {
		*old = next
	}
	s.queue.advance()
	return s.describe(&next), nil
}

func (s *Service) unregister(ctx context.Context, call *gate.Call, p api.AgentParams) (api.Done, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	a, err := s.find(call.Principal, p.ID)
	if err == nil {
		err = mayChange(call.Principal, a)
	}
	if err == nil && a.Persist {
		err = cmp.Or(s.Keys.Set(remoteKeyName(p.ID), ""), s.Store.Undefine(ctx, store.KindAgent, p.ID))
	}
	if err != nil {
		return api.Done{}, err
	}
	a.Persist = false
	delete(s.agents, p.ID)
	for _, r := range s.live {
		if r.agent == a {
			r.cancel(stoppedBecause("Its agent was unregistered."))
		}
	}
	return api.Done{Success: true}, nil
}

// describe must be called under the lock.
func (s *Service) describe(a *registered) api.Agent {
	described := a.Agent
	if described.Status, described.CurrentTasks = "idle", s.queue.tasksOf(a.ID); described.CurrentTasks > 0 {
		described.Status = "busy"
	}
	return described
}

func (s *Service) all() []api.Agent {
	s.mu.Lock()
	defer s.mu.Unlock()
	agents := []api.Agent{}
	for _, id := range slices.Sorted(maps.Keys(s.agents)) {
		agents = append(agents, s.describe(s.agents[id]))
	}
	return agents
}

func (s *Service) list(context.Context, *gate.Call, api.None) (api.AgentListResult, error) {
	return api.AgentListResult{Agents: s.all()}, nil
}

func (s *Service) export(_ context.Context, call *gate.Call, p api.AgentParams) (api.AgentConfig, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	a, err := s.find(call.Principal, p.ID)
	if err != nil {
		return api.AgentConfig{}, err
	} else if a.URL != "" {
		return api.AgentConfig{}, api.Errorf(api.CodeUnsupported, "The agent %q is on another machine.", p.ID).WithHint("Use agent.connect with %s.", a.URL)
	}
	return a.AgentConfig, nil
}

func (s *Service) connect(ctx context.Context, call *gate.Call, p api.AgentConnectParams) (api.Agent, error) {
	key := strings.TrimSpace(p.APIKey)
	config, err := discover(ctx, p.URL, key)
	if err != nil {
		return api.Agent{}, err
	}
	config.ID = cmp.Or(p.ID, strings.Trim(regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(config.Name), "-"), "-"))
	s.mu.Lock()
	old := s.agents[config.ID]
	isTaken := old != nil && old.URL != p.URL && p.ID == ""
	s.mu.Unlock()
	if isTaken {
		return api.Agent{}, api.Errorf(api.CodeBadRequest, "There is already an agent %q.", config.ID).WithHint("Give this one an id of its own.")
	}
	return s.enter(ctx, call.Principal, api.Agent{AgentConfig: config, Persist: true, URL: p.URL}, key)
}
