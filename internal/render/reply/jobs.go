package reply

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
)

// RoutineSteps words each step for the person.
func RoutineSteps(steps []api.RoutineStep) []string {
	worded := make([]string, len(steps))
	for i, step := range steps {
		worded[i] = words.Clip(Step(api.Request{Command: step.Command, Params: step.Params}, nil), 300)
	}
	return worded
}

func (w *writer) jobResult(result any) bool {
	switch r := result.(type) {
	case api.TableResult:
		w.table(r)
	case api.Routine:
		w.own("Saved the routine %q%s. Its inputs: %s.", r.Name, suffixIf(r.Replaced, "in place of the earlier one"), inputsOf(r.Inputs))
		if r.StartsAt != "" {
			w.line("It starts at %s", r.StartsAt)
		}
		for i, step := range r.Steps {
			w.line("%d %s %s", i+1, step.Command, step.Params)
		}
	case api.RoutineFile:
		w.value = indented(r)
		w.line("%s", w.value)
	case api.RoutineRunResult:
		w.steps(r.Steps)
	case api.RoutineListResult:
		for _, one := range r.Routines {
			w.line("%s (%s; inputs: %s) %s", one.Name, words.Count(len(one.Steps), "step"), inputsOf(one.Inputs), one.Description)
		}
	case api.Secret:
		w.secrets(r)
	case api.SecretListResult:
		w.secrets(r.Secrets...)
	case api.Profile:
		w.profiles(r)
	case api.ProfileListResult:
		w.profiles(r.Profiles...)
	default:
		return false
	}
	return true
}

func indented(value any) string {
	var out bytes.Buffer
	_ = json.Indent(&out, []byte(words.JSON(value)), "", "  ") // it is JSON
	return words.EscapeInvisible(out.String())
}

func inputsOf(inputs []api.RoutineInput) string {
	if len(inputs) == 0 {
		return "none"
	}
	var names []string
	for _, input := range inputs {
		names = append(names, input.Name+suffixIf(input.Password, "(a password)"))
	}
	return strings.Join(names, ", ")
}

func (w *writer) table(r api.TableResult) {
	if w.value = words.Visible(r.Text); r.Columns != nil {
		encoded, _ := json.Marshal(map[string]any{"columns": r.Columns, "rows": r.Rows}) // they are strings
		w.value = words.EscapeInvisible(string(encoded))
	}
	w.line("%s", w.value)
	verdict := "complete"
	if !r.Complete {
		verdict = "NOT complete"
	}
	w.own("%s%s, %s.", words.Count(r.RowCount, "row"), suffixIf(r.Pages > 1, fmt.Sprintf("from %d pages", r.Pages)), verdict)
	if chosen := r.Chosen; chosen != nil && chosen.Rows != "" {
		w.line("The page has no table. This is the list with rows: %q", chosen.Rows)
	}
	w.effects(api.Effects{Notes: r.Notes})
}

func (w *writer) secrets(secrets ...api.Secret) {
	for _, s := range secrets {
		w.own("%s%s for %s%s", s.Name, suffixIf(s.TOTP, "(one-time codes)"), strings.Join(s.Sites, ", "), suffixIf(len(s.Keys) > 0, "keys="+strings.Join(s.Keys, ",")))
	}
}

func (w *writer) profiles(profiles ...api.Profile) {
	for _, p := range profiles {
		w.own("%s%s%s%s", p.Name, suffixIf(p.Temporary, "temporary"), suffixIf(p.Running, "running"), suffixIf(len(p.Keys) > 0, "keys="+strings.Join(p.Keys, ",")))
	}
}
