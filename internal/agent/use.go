package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/agent/llm"
	"github.com/tabwire/tabwire/internal/base/schema"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/gate/approval"
	"github.com/tabwire/tabwire/internal/render/reply"
)

const (
	maxShown = 4000
	// personLimit is how long a request may go unanswered.
	personLimit = 15 * time.Minute
	tidyLimit   = 2 * time.Second
)

// useTools makes a reply's calls in order. Those after a failure were planned on its success, and are left out.
func (r *run) useTools(ctx context.Context, calls []llm.Call) error {
	var results []llm.Result
	hasFailed := false
	for _, call := range calls {
		result := llm.Result{CallID: call.ID, Text: "This was not run, since a call before it has failed.", IsError: true}
		if !hasFailed {
			var err error
			if result, err = r.use(ctx, call); err != nil {
				return err
			}
		}
		results, hasFailed = append(results, result), result.IsError
	}
	r.history.addResults(results)
	remark, err := r.repeats.verdict()
	if remark != "" {
		r.tell(remark)
	}
	return err
}

// use fails only for what ends the run. Any other failure is a result for the model.
func (r *run) use(ctx context.Context, call llm.Call) (result llm.Result, err error) {
	if err := cmp.Or(context.Cause(ctx), r.principal.Recheck(ctx)); err != nil {
		return result, err
	}
	t, request, refusal := r.requestFor(call)
	if r.toolCalls++; r.task.MaxToolCalls > 0 && r.toolCalls > r.task.MaxToolCalls {
		return result, overBudget(words.Count(r.task.MaxToolCalls, "tool call"), "maxToolCalls")
	}
	name, shownArgs := cmp.Or(t.name, words.Clip(call.Tool, maxToolName)), json.RawMessage(call.Arguments)
	if !json.Valid(shownArgs) {
		shownArgs, _ = json.Marshal(call.Arguments) // it is a string
	}
	r.emit(api.RunEvent{Type: "tool_call", Tool: name, Args: shownArgs})
	response := api.Response{Error: api.AsError(refusal)}
	if refusal == nil {
		c, _ := api.Lookup(t.name)
		r.hasBrowsed = r.hasBrowsed || !t.isHosted && c.Scope != api.ScopeAgents
		if response, err = r.patiently(ctx, request); err != nil {
			return result, err
		}
	}
	worded := reply.Of(request.Command, response)
	result = llm.Result{CallID: call.ID, Text: cmp.Or(worded.Text, "ok"), IsError: response.Error != nil}
	for _, media := range worded.Media {
		if media.MimeType == "image/png" || media.MimeType == "image/jpeg" {
			result.Images = append(result.Images, llm.Image{MimeType: media.MimeType, Data: media.Data})
		}
	}
	event := api.RunEvent{Type: "tool_result", Tool: name, Result: words.Clip(reply.Unmarked(result.Text), maxShown), TabID: tabIn(request.Command, response)}
	if failure := response.Error; failure != nil {
		event.Error = &api.Error{Code: failure.Code, Message: words.Clip(failure.Message, maxShown)}
	}
	r.emit(event)
	r.repeats.note(name, call.Arguments, reply.Unmarked(result.Text), worded.Media)
	return result, nil
}

func (r *run) requestFor(call llm.Call) (t tool, request api.Request, err error) {
	if t, err = r.tools.find(call.Tool); err != nil {
		return t, request, err
	}
	var object map[string]json.RawMessage
	if err := schema.Decode([]byte(call.Arguments), &object); err != nil {
		return t, request, err
	}
	request.Command = t.name
	if request.Params, err = json.Marshal(object); err == nil && t.isHosted {
		request.Command = api.ToolCall.Name
		request.Params, err = json.Marshal(api.ToolCallParams{Tool: t.name, Args: request.Params})
	}
	if err == nil {
		err = cmp.Or(r.checkSteps(request), gate.ForModel(&request))
	}
	return t, request, err
}

// checkSteps keeps a batch to the commands that the model has as tools.
func (r *run) checkSteps(request api.Request) error {
	var batch api.BatchParams
	if request.Command != api.Batch.Name || schema.Decode(request.Params, &batch) != nil {
		return nil //nolint:nilerr // the gate refuses it
	}
	for _, step := range batch.Steps {
		t, err := r.tools.find(step.Command)
		if err == nil && t.isHosted {
			err = api.Errorf(api.CodeBadRequest, "%s cannot be a step of a batch.", t.Name).WithHint("Call it by itself.")
		}
		if err = cmp.Or(err, r.checkSteps(api.Request{Command: t.name, Params: step.Params})); err != nil {
			return err
		}
	}
	return nil
}

// dispatch sends a command through the gate. A request to the person is waited for from began.
func (r *run) dispatch(ctx context.Context, name string, params json.RawMessage, began time.Time) api.Response {
	call := &gate.Call{Principal: r.principal, Depth: 1, Tree: &gate.CallTree{Began: began}, Request: api.Request{
		Command: name, Params: params, Session: r.snapshot().Conversation, Browser: r.origin.Browser, WorkingDir: r.origin.WorkingDir,
	}}
	response := r.service.Gate.Dispatch(ctx, call)
	response.Warnings = call.Tree.Warnings
	return response
}

// patiently repeats a call until the person has answered. The first try does not wait, so that the request shows at once.
func (r *run) patiently(ctx context.Context, request api.Request) (api.Response, error) {
	response := r.dispatch(ctx, request.Command, request.Params, time.Now().Add(-approval.Patience))
	if failure := response.Error; failure != nil && failure.Approval != nil && !gate.IsRetryable(failure) {
		return r.resumeBatch(ctx, request, response)
	}
	isPending := func() bool {
		return response.Error != nil && response.Error.Approval != nil && gate.IsRetryable(response.Error)
	}
	if !isPending() {
		return response, nil
	}
	defer r.pauseClocks()()
	warnings, asked, first := response.Warnings, "", response.Error.Approval.ID
	defer func() { r.service.Withdraw(cmp.Or(asked, first)) }()
	for giveUp := time.Now().Add(personLimit); isPending(); response = r.dispatch(ctx, request.Command, request.Params, time.Now()) {
		if err := cmp.Or(context.Cause(ctx), r.principal.Recheck(ctx)); err != nil {
			return response, err
		} else if time.Now().After(giveUp) {
			return response, api.Errorf(api.CodeTimeout, "The person has not answered in %.0f minutes.", personLimit.Minutes()).WithHint("Continue the run when they are there.")
		}
		if a := response.Error.Approval; a.ID != asked {
			asked = a.ID
			for waiter := r; waiter != nil; waiter = waiter.parent {
				waiter.emit(api.RunEvent{Type: "approval", Approval: a, Message: strings.TrimSpace("Waiting for the person: " + a.Action)})
			}
		}
	}
	response.Warnings = append(warnings, response.Warnings...)
	return response, nil
}

// resumeBatch goes on from the step that waits for the person, and reports the batch as one.
func (r *run) resumeBatch(ctx context.Context, request api.Request, stopped api.Response) (api.Response, error) {
	var batch api.BatchParams
	steps := stopped.Error.Result.Steps
	if request.Command != api.Batch.Name || len(steps) < 2 || steps[len(steps)-1].Command == api.Batch.Name || schema.Decode(request.Params, &batch) != nil {
		r.service.Withdraw(stopped.Error.Approval.ID)
		stopped.Error.Hint = "Make that step a call of its own, which then waits for the person."
		return stopped, nil //nolint:nilerr // the model is told
	}
	done := steps[:len(steps)-1]
	request.Params, _ = json.Marshal(api.BatchParams{Steps: batch.Steps[len(done):]}) // it came from JSON
	rest, err := r.patiently(ctx, request)
	var result api.BatchResult
	rest.Warnings = append(stopped.Warnings, rest.Warnings...)
	if rest.Error != nil && rest.Error.Result != nil {
		rest.Error.Result.Steps = append(done, rest.Error.Result.Steps...)
		rest.Error.Message = fmt.Sprintf("The first %d steps are done. Of the rest: %s", len(done), rest.Error.Message)
	} else if json.Unmarshal(rest.Result, &result) == nil {
		rest.Result, _ = json.Marshal(api.BatchResult{Steps: append(done, result.Steps...)}) // so did this
	}
	return rest, err
}

func tabIn(name string, response api.Response) int {
	var ids struct{ TabID, ID json.Number }
	if c, isBuiltIn := api.Lookup(name); !isBuiltIn || c.Scope != api.ScopeAct || json.Unmarshal(response.Result, &ids) != nil {
		return 0
	}
	if name == api.TabCreate.Name {
		ids.TabID = ids.ID
	}
	id, _ := ids.TabID.Int64() // without one it is 0
	return int(id)
}

// leaveBrowser lets go of the run's tab. It stays open for the person, unless the run was only a part of another.
func (r *run) leaveBrowser(ctx context.Context) {
	if !r.hasBrowsed || !r.principal.Has(api.ScopeAct) || r.service.ctx.Err() != nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyLimit)
	defer cancel()
	r.dispatch(ctx, map[bool]string{true: api.TabRelease.Name, false: api.SessionEnd.Name}[r.parent == nil], nil, time.Now())
}
