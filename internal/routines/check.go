package routines

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/schema"
	"github.com/tabwire/tabwire/internal/base/sites"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/policy/mask"
)

func atStep(number int, command string, err error) error {
	failure := *api.AsError(err)
	step := fmt.Sprint("Step ", number)
	if command != "" {
		step += " (" + words.Clip(command, 40) + ")"
	}
	failure.Message, failure.Hint = step+": "+failure.Message, cmp.Or(failure.Hint, "Correct that step.")+" Nothing was stored."
	return &failure
}

func (r *Routines) importFile(ctx context.Context, call *gate.Call, p api.RoutineImportParams) (api.Routine, error) {
	var written struct {
		Name        string             `json:"name,omitempty"`
		Description string             `json:"description,omitempty"`
		StartsAt    string             `json:"startsAt,omitempty"`
		Inputs      []api.RoutineInput `json:"inputs,omitempty" max:"50"`
		Steps       []json.RawMessage  `json:"steps" max:"200"`
		// A reply to routine.save has these two.
		SavedBy  string `json:"savedBy,omitempty"`
		Replaced bool   `json:"replaced,omitempty"`
	}
	whole := p.Routine
	if whole == nil {
		whole = call.Params
	} else if p.Steps != nil || p.Inputs != nil {
		return api.Routine{}, api.Errorf(api.CodeBadRequest, "Give either routine, or its steps and inputs.").WithHint("Nothing was stored.")
	}
	// The CLI's --json puts the routine in a response.
	if response := (api.Response{}); json.Unmarshal(whole, &response) == nil && response.OK && response.Result != nil {
		whole = response.Result
	}
	if err := schema.Decode(whole, &written); err != nil {
		return api.Routine{}, err
	}
	file := api.RoutineFile{
		Name: cmp.Or(p.Name, written.Name), Description: cmp.Or(p.Description, written.Description), StartsAt: cmp.Or(p.StartsAt, written.StartsAt),
		Inputs: written.Inputs, Steps: make([]api.RoutineStep, len(written.Steps)),
	}
	for i, step := range written.Steps {
		if err := schema.Decode(step, &file.Steps[i]); err != nil {
			return api.Routine{}, atStep(i+1, "", err)
		}
	}
	return r.keep(ctx, call, file, nil)
}

// check refuses a routine that could not run, and writes its steps in one way.
func (r *Routines) check(ctx context.Context, file *api.RoutineFile) (err error) {
	if file.StartsAt != "" && !placeholders().MatchString(file.StartsAt) {
		if file.StartsAt, err = sites.WebURL(file.StartsAt); err != nil {
			return err
		}
	}
	if err := checkInputs(file.Inputs); err != nil {
		return err
	}
	trial := fillerOf(file.Inputs)
	if _, err := trial.text("url", file.StartsAt); err != nil {
		return err
	}
	for i := range file.Steps {
		if err := r.checkStep(ctx, &file.Steps[i], trial); err != nil {
			return atStep(i+1, file.Steps[i].Command, err)
		}
	}
	for i, input := range file.Inputs {
		if !trial.used[input.Name] {
			return api.Errorf(api.CodeBadRequest, "No step uses the input %q.", input.Name).
				WithHint("Its example must stand in a step as whole words, in the same letter case. In a file, write {{%s}}. Nothing was stored.", input.Name)
		} else if input.Password {
			file.Inputs[i].Example = ""
		}
	}
	if encoded, _ := json.Marshal(file); r.holdsSecret(encoded) { // its steps have been decoded
		return holdsSecret()
	}
	return nil
}

func holdsSecret() error {
	return api.Errorf(api.CodeBadRequest, "It holds the value of a stored secret.").WithHint("Type that with secret, by its name.")
}

func (r *Routines) holdsSecret(encoded json.RawMessage) bool {
	hide := r.gate.Hide(nil)
	return hide != nil && !bytes.Equal(mask.InJSON(encoded, hide, false), encoded)
}

func (r *Routines) checkStep(ctx context.Context, step *api.RoutineStep, trial *filler) error {
	entry, err := r.gate.Catalog.Find(ctx, step.Command, r.gate.Extras)
	if err != nil {
		return err
	}
	_, isBuiltIn := api.Lookup(entry.Name)
	if step.Command = entry.Name; isBuiltIn && !replays(entry.Command) && (!entry.ReadOnly || entry.Scope != api.ScopeRead) {
		return api.Errorf(api.CodeBadRequest, "That command cannot be a step of a routine.").WithHint("A step acts on a page, or reads one.")
	}
	params, err := trial.params(*step)
	if err != nil || !isBuiltIn {
		return err
	} else if r.holdsSecret(step.Params) {
		return holdsSecret()
	}
	if _, err := schema.Of(entry.Params).Clean(params); err != nil {
		return err
	}
	object := objectOf(params)
	if object["tabId"] != nil {
		return api.Errorf(api.CodeBadRequest, "A tabId lasts only as long as its tab.").WithHint(`Leave it out, or give the step "tab": 2 for the second tab that the routine uses.`)
	}
	for _, s := range slotsOf(step.Command, object) {
		if s.get("ref") != "" {
			return api.Errorf(api.CodeBadRequest, "A ref lasts only as long as its page.").WithHint("Name the element with role, name and within, or with selector.")
		} else if s.isEmpty() && entry.Is(api.NeedsTarget) {
			return api.Errorf(api.CodeBadRequest, "No element is named.").WithHint("Name it with role, name and within, or with selector.")
		}
	}
	return nil
}

func replays(c api.Command) bool { return c.Is(api.GivesInput | api.Replays) }

// sitesOf adds the sites that the steps open to those on which they were seen.
func sitesOf(file api.RoutineFile, seen []string) (origins []string) {
	addresses := append(slices.Clone(seen), file.StartsAt)
	for _, step := range file.Steps {
		if typed, _ := objectOf(step.Params)["url"].(string); typed != "" {
			address, _ := sites.WebURL(typed) // what is no address has no site
			addresses = append(addresses, address)
		}
	}
	for _, address := range addresses {
		if origin := sites.Origin(address); origin != "" && !slices.Contains(origins, origin) {
			origins = append(origins, origin)
		}
	}
	return origins
}
