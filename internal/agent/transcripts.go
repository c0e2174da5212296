package agent

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/policy/access"
)

const defaultListed = 50

// visibleTo keeps a filter to the principal's own runs, unless it is an admin.
func visibleTo(p access.Principal, filter store.RunFilter) store.RunFilter {
	if !p.Has(api.ScopeAdmin) {
		filter.Key = p.Name
	}
	return filter
}

// liveRun is nil unless the run is in memory, and the principal's to see.
func (s *Service) liveRun(p access.Principal, id string) *run {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r := s.live[id]; r != nil && (r.principal.Name == p.Name || p.Has(api.ScopeAdmin)) {
		return r
	}
	return nil
}

func (s *Service) listRuns(ctx context.Context, p access.Principal, filter store.RunFilter) ([]api.Run, error) {
	runs, err := s.Store.Runs(ctx, visibleTo(p, filter))
	for i, stored := range runs {
		if r := s.liveRun(p, stored.RunID); r != nil {
			runs[i] = r.snapshot()
		} else if !hasEnded(stored) {
			runs[i].Status, runs[i].Error = "stopped", stoppedBecause("The daemon ended in the middle of it.")
		}
	}
	return runs, err
}

func (s *Service) findRun(ctx context.Context, p access.Principal, id string) (api.Run, error) {
	runs, err := s.listRuns(ctx, p, store.RunFilter{ID: id})
	if err != nil || len(runs) == 0 {
		return api.Run{}, cmp.Or[error](err, api.Errorf(api.CodeNotFound, "This key has no run %s.", words.Quote(id)).WithHint("agent.runs lists them."))
	}
	return runs[0], nil
}

func (s *Service) runs(ctx context.Context, call *gate.Call, p api.AgentRunsParams) (api.AgentRunsResult, error) {
	runs, err := s.listRuns(ctx, call.Principal, store.RunFilter{Conversation: p.Conversation, Limit: cmp.Or(p.Limit, defaultListed)})
	return api.AgentRunsResult{Runs: runs}, err
}

func (s *Service) events(ctx context.Context, call *gate.Call, p api.AgentEventsParams) (result api.AgentEventsResult, err error) {
	r := s.liveRun(call.Principal, p.RunID)
	if r == nil {
		if result.Run, err = s.findRun(ctx, call.Principal, p.RunID); err == nil {
			result.Events, err = s.Store.RunEvents(ctx, p.RunID, p.After)
		}
		return result, err
	}
	result, changed := r.since(p.After)
	if len(result.Events) == 0 && !hasEnded(result.Run) {
		select {
		case <-changed:
		case <-time.After(time.Duration(p.Wait) * time.Millisecond):
		case <-ctx.Done():
		}
		result, _ = r.since(p.After)
	}
	return result, nil
}

func (s *Service) stop(ctx context.Context, call *gate.Call, p api.RunParams) (api.Run, error) {
	r := s.liveRun(call.Principal, p.RunID)
	if r == nil {
		return s.findRun(ctx, call.Principal, p.RunID)
	}
	r.cancel(stoppedBecause("The run was stopped."))
	select {
	case <-r.done:
	case <-ctx.Done():
	}
	return r.snapshot(), nil
}

// forget also deletes the runs that the conversation has delegated.
func (s *Service) forget(ctx context.Context, call *gate.Call, p api.RunParams) (done api.Done, err error) {
	named, err := s.findRun(ctx, call.Principal, p.RunID)
	if err != nil {
		return done, err
	}
	all, err := s.listRuns(ctx, call.Principal, store.RunFilter{Key: named.Key})
	var ids []string
	var restores []func() error
	for _, one := range all {
		if one.Conversation != named.Conversation && !slices.Contains(ids, one.Parent) {
			continue
		} else if !hasEnded(one) {
			return done, api.Errorf(api.CodeTabBusy, "The run %s has not ended.", one.RunID).WithHint("Stop it first.")
		}
		events, readErr := s.Store.RunEvents(ctx, one.RunID, 0)
		ids, restores, err = append(ids, one.RunID), append(restores, func() error { return s.Store.SaveRun(one, events) }), cmp.Or(err, readErr)
	}
	call.Undo = func(context.Context) (err error) {
		for _, restore := range restores {
			err = cmp.Or(err, restore())
		}
		return err
	}
	if err == nil {
		err = s.Store.EraseRuns(ctx, ids)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, id := range ids {
		delete(s.live, id)
	}
	return api.Done{Success: err == nil}, err
}
