package routines

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/schema"
	"github.com/tabwire/tabwire/internal/base/sites"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/policy/access"
	"github.com/tabwire/tabwire/internal/policy/mask"
)

const (
	// pageBudget is how much of the page a stopped run shows, in tokens.
	pageBudget  = 1200
	tabPatience = 5 * time.Second
)

// replay is one run of a routine.
type replay struct {
	*Routines
	call      *gate.Call
	principal access.Principal
	timeout   int
	// tabs are in the order of their numbers, and earlier are those that the session had before the run.
	tabs, earlier []int
}

func (r *Routines) run(ctx context.Context, call *gate.Call, p api.RoutineRunParams) (result api.RoutineRunResult, err error) {
	found, err := r.find(ctx, call, p.Name)
	if err != nil {
		return result, err
	}
	routine, passed := found.Content, max(p.From-1, 0)
	fill, err := fillerWith(routine.Inputs, p.Inputs)
	if err != nil {
		return result, err
	} else if passed >= len(routine.Steps) {
		return result, api.Errorf(api.CodeBadRequest, "from is %d, and the routine has %s.", p.From, words.Count(len(routine.Steps), "step")).WithHint("Steps are counted from 1.")
	}
	for _, input := range routine.Inputs {
		if value := fill.values[input.Name].Value; input.Password && value != "" {
			call.Tree.Secrets = append(call.Tree.Secrets, value)
		}
	}
	run := &replay{Routines: r, call: call, timeout: p.Timeout, principal: call.Principal.Following(routine.SavedBy, routine.Bounds), earlier: r.hub.Made(call.SessionID())}
	// All that can be known to fail does so before the first step.
	steps, skipped := make([]gate.Step, len(routine.Steps)), map[int]bool{}
	for i := passed; i < len(steps); i++ {
		step := routine.Steps[i]
		if step.Params, err = run.prepare(ctx, step, fill); err != nil {
			return result, err
		}
		steps[i] = gate.Step{Name: step.Command, Run: func(ctx context.Context) (json.RawMessage, error) {
			outcome, err := run.take(ctx, step, i == len(steps)-1)
			if failure := api.AsError(err); step.Optional && failure != nil && failure.Code == api.CodeNotFound && failure.Outcome != api.OutcomeUnconfirmed {
				skipped[i+1] = true
				return nil, nil
			}
			return outcome, err
		}}
	}
	wentItself := false
	r.withTrail(call.SessionID(), func(t *trail) {
		if wentItself, t.wentItself = t.wentItself, false; p.From > 0 {
			run.tabs, run.earlier = t.tabs, nil
		}
	})
	defer func() { r.withTrail(call.SessionID(), func(t *trail) { t.tabs = run.tabs }) }()
	if p.From == 0 && routine.StartsAt != "" {
		if err := run.start(ctx, fill, routine.StartsAt, wentItself); err != nil {
			return result, err
		}
	}
	result.Steps, err = gate.RunSteps(ctx, steps, passed)
	for i, step := range result.Steps {
		result.Steps[i].Skipped = skipped[step.Step]
	}
	if err != nil {
		run.explain(ctx, api.AsError(err), result.Steps[len(result.Steps)-1].Step, len(steps))
	}
	return result, err
}

func (run *replay) prepare(ctx context.Context, step api.RoutineStep, fill *filler) (json.RawMessage, error) {
	params, err := fill.params(step)
	c, isBuiltIn := api.Lookup(step.Command)
	if err == nil && c.Scope != "" {
		err = run.principal.Need(c.Scope)
	}
	if err == nil && isBuiltIn {
		_, err = run.gate.Catalog[c.Name].Decode(run.call.Step(c.Name, params))
	}
	if err == nil && c.Is(api.TypesText) {
		err = eachText(objectOf(params), func(_ object, param, text string) (string, error) {
			if param == "secret" && text != "" {
				return text, run.vault.Check(ctx, run.principal, text)
			}
			return text, nil
		})
	}
	if failure := api.AsError(err); failure != nil {
		return nil, failure.WithHint("%s", strings.TrimSpace(failure.Hint+" No step was run."))
	}
	return params, nil
}

func (run *replay) dispatch(ctx context.Context, command string, params any, places api.Places) (api.Response, *gate.Call) {
	encoded, _ := json.Marshal(params) // they came as JSON, or are a command's own
	call := run.call.Step(command, encoded)
	call.Principal, call.Strict = run.principal, &places
	response := run.gate.Dispatch(ctx, call)
	run.call.URL = cmp.Or(call.URL, run.call.URL)
	return response, call
}

// start opens the routine's first page, unless the session is there, or has chosen another of that site.
func (run *replay) start(ctx context.Context, fill *filler, template string, wentItself bool) error {
	address, err := fill.text("url", template)
	if err != nil {
		return err
	}
	// Without a tab of its own, a session would be given the one that the person is looking at.
	if run.call.Session == "" || run.hub.HasTab(run.call.SessionID()) {
		var tab api.Tab
		response, _ := run.dispatch(ctx, api.TabGet.Name, api.None{}, api.Places{})
		if json.Unmarshal(response.Result, &tab) == nil && (tab.URL == address || wentItself && sites.Origin(tab.URL) == sites.Origin(address)) {
			return nil
		}
	}
	if response, _ := run.dispatch(ctx, api.Navigate.Name, api.NavigateParams{URL: address}, api.Places{}); response.Error != nil {
		response.Error.Message = "The routine's first page did not open: " + response.Error.Message
		return response.Error
	}
	return nil
}

func (run *replay) take(ctx context.Context, step api.RoutineStep, isLast bool) (json.RawMessage, error) {
	params := objectOf(step.Params)
	if step.Tab > 0 {
		id, err := run.tabNumbered(ctx, step.Tab)
		if err != nil {
			return nil, err
		}
		params["tabId"] = id
	}
	c, isBuiltIn := api.Lookup(step.Command)
	if isBuiltIn && run.timeout > 0 && params["timeout"] == nil {
		if _, isTaken := schema.Of(c.Params).Field("timeout"); isTaken {
			params["timeout"] = run.timeout
		}
	}
	response, call := run.dispatch(ctx, step.Command, params, step.Places)
	if call.TabID != 0 && !slices.Contains(run.tabs, call.TabID) {
		run.tabs = append(run.tabs, call.TabID)
	}
	run.call.TabID = cmp.Or(call.TabID, run.call.TabID)
	if response.Error != nil {
		return nil, response.Error
	}
	if !c.Is(api.GivesInput) && params["url"] == nil || c.Scope != api.ScopeAct {
		return response.Result, nil
	}
	var action api.ActionResult
	_ = json.Unmarshal(response.Result, &action) // the gate has encoded it
	doubt := ""
	switch {
	case action.Outcome == api.OutcomeUnconfirmed && !step.Unconfirmed:
		doubt = "The page got the input, but its effect cannot be seen."
	case step.Leaves && action.Dialog == nil && !run.hasLeft(ctx, call.URL, action.Navigation):
		doubt = "It was done, but the page stayed, and when it was recorded it led to another. The site may have refused it."
	case isLast:
		return response.Result, nil
	}
	if doubt != "" {
		return nil, &api.Error{Code: api.CodeNotActionable, Message: doubt, Outcome: api.OutcomeUnconfirmed, Result: &api.Partial{Effects: action.Effects}}
	}
	// No model reads the pages on the way.
	brief := objectOf(response.Result)
	delete(brief, "snapshot")
	delete(brief, "changes")
	return json.Marshal(brief)
}

// hasLeft gives a page that is still the same some time, since an app may go on only when its server has answered.
func (run *replay) hasLeft(ctx context.Context, from string, went *api.Navigation) bool {
	before := pageOf(mask.Address(from))
	tab := api.Tab{URL: cmp.Or(went, &api.Navigation{URL: before}).URL}
	patience := max(tabPatience, time.Duration(run.timeout)*time.Millisecond)
	for giveUp := time.Now().Add(patience); pageOf(tab.URL) == before; {
		time.Sleep(patience / 10)
		if response, _ := run.dispatch(ctx, api.TabGet.Name, api.None{}, api.Places{}); json.Unmarshal(response.Result, &tab) != nil || time.Now().After(giveUp) {
			return pageOf(tab.URL) != before
		}
	}
	return true
}

// tabNumbered takes a number that no step has used yet for the one tab that the steps have opened meanwhile.
func (run *replay) tabNumbered(ctx context.Context, number int) (int, error) {
	if number <= len(run.tabs) {
		return run.tabs[number-1], nil
	}
	var opened []int
	for giveUp := time.Now().Add(tabPatience); len(opened) == 0 && time.Now().Before(giveUp) && ctx.Err() == nil; {
		opened = slices.DeleteFunc(run.hub.Made(run.call.SessionID()), func(id int) bool { return slices.Contains(run.tabs, id) || slices.Contains(run.earlier, id) })
		if len(opened) == 0 {
			time.Sleep(20 * time.Millisecond)
		}
	}
	if len(opened) != 1 || number != len(run.tabs)+1 {
		return 0, api.Errorf(api.CodeNoTab, "It is for the routine's tab %d, and the steps have used %d and opened %d more.", number, len(run.tabs), len(opened))
	}
	return opened[0], nil
}

// explain adds what the page shows, and how to go on.
func (run *replay) explain(ctx context.Context, failure *api.Error, number, steps int) {
	goOn := fmt.Sprintf("When the page is ready for it, run the routine with from: %d.", number)
	if number < steps {
		goOn = strings.TrimSuffix(goOn, ".") + fmt.Sprintf(", or with %d once the step is done.", number+1)
	}
	hint, candidates, hasCandidates := strings.Cut(failure.Hint, "\n")
	if failure.Hint = strings.TrimSpace(goOn + " " + hint); hasCandidates {
		failure.Hint += "\n" + candidates
	}
	if run.call.TabID == 0 || failure.Result.Snapshot != "" || failure.Approval != nil || ctx.Err() != nil {
		return
	}
	var page api.TextResult
	response, _ := run.dispatch(ctx, api.Snapshot.Name, api.SnapshotParams{MaxTokens: pageBudget, Page: api.Page{Timeout: 3000}}, api.Places{})
	if json.Unmarshal(response.Result, &page) == nil {
		failure.Result.Snapshot = strings.TrimSpace(fmt.Sprintf("The page shows %s %s\n%s", words.Quote(page.Title), page.URL, page.Text))
	}
}
