package webagent

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/sites"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/gate"
)

const (
	maxAutomationSteps = 50
	// maxStepText keeps each step short enough to be shown whole.
	maxStepText = 2000
)

// review words each step for the person, and makes its address exact.
func review(steps []action) (lines []string, err error) {
	if len(steps) == 0 || len(steps) > maxAutomationSteps {
		return nil, refusal(invalidRequest, "An automation has 1 to %d steps.", maxAutomationSteps)
	}
	for i, step := range steps {
		var line string
		switch step.Action {
		case "navigate":
			if step.URL, err = sites.WebURL(step.URL); err == nil {
				line = "Open " + step.URL
			}
		case "fill":
			line = "Fill " + strconv.Quote(step.Selector) + " with " + strconv.Quote(step.Value)
		case "click":
			line = "Click " + strconv.Quote(step.Selector)
		}
		if line == "" || len(line) > maxStepText || step.Action != "navigate" && step.Selector == "" {
			return nil, refusal(invalidRequest, "Step %d is not a navigate, fill or click of up to %d bytes, with its url or selector.", i+1, maxStepText)
		}
		steps[i] = action{Action: step.Action, URL: step.URL, Selector: step.Selector, Value: step.Value}
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, words.Visible(line)))
	}
	return lines, nil
}

// automate runs steps that the person has read. The first address opens a tab in front, so that the page and its call go on.
// A step is held to the site that the last address named.
func automate(r *request, p struct {
	Name, Reason string
	Steps        []action
},
) (any, error) {
	lines, err := review(p.Steps)
	if err == nil {
		err = r.confirm(api.Approval{Action: "Run " + words.Quote(words.Visible(p.Name)) + " in your browser, with your logins:", Reason: p.Reason, Details: lines})
	}
	if err != nil {
		return nil, err
	}
	tabID, origin := r.tabID, r.origin
	perform := func(step action) error {
		if step.Action != "navigate" {
			return r.act(tabID, step, origin)
		}
		origin = sites.Origin(step.URL)
		if tabID != r.tabID {
			_, err := do(r, api.Navigate, api.NavigateParams{URL: step.URL, Page: api.Page{TabID: tabID}})
			return err
		}
		opened, err := do(r, api.TabCreate, api.TabCreateParams{URL: step.URL, Active: true})
		tabID = opened.ID
		return err
	}
	var steps []gate.Step
	for _, step := range p.Steps {
		steps = append(steps, gate.Step{Name: step.Action, Run: func(context.Context) (json.RawMessage, error) { return nil, perform(step) }})
	}
	ran, err := gate.RunSteps(r.ctx, steps, 0)
	results := []object{}
	for i, step := range ran {
		results = append(results, object{"action": step.Command, "success": step.OK})
		if !step.OK {
			// Its message could quote the other site.
			results[i]["error"] = refusal(pageErrorOf(err).Code, "Step %d failed.", i+1)
		}
	}
	return object{"success": err == nil, "results": results}, nil
}
