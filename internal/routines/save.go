package routines

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/schema"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/browser"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/policy/mask"
)

func (r *Routines) save(ctx context.Context, call *gate.Call, p api.RoutineSaveParams) (routine api.Routine, err error) {
	session := call.SessionID()
	session.Name = cmp.Or(p.OfSession, session.Name)
	var steps []done
	if r.withTrail(session, func(t *trail) { steps, err = t.last(p.Steps) }); err != nil {
		return routine, err
	}
	d := draft{RoutineFile: api.RoutineFile{Name: p.Name, Description: p.Description, Inputs: p.Inputs}, passwords: map[string]string{}}
	// Reading on from a cursor was a look at one day's page.
	steps = slices.DeleteFunc(steps, func(step done) bool { return objectOf(step.params)["cursor"] != nil })
	call.Tree.Secrets = append(call.Tree.Secrets, d.takePasswords(steps)...)
	if err := d.write(steps, p.TypedAsInputs); err != nil {
		return routine, err
	}
	var seen []string
	for _, step := range steps {
		seen = append(seen, step.url)
	}
	if routine, err = r.keep(ctx, call, d.RoutineFile, seen); err == nil {
		r.withTrail(session, func(t *trail) { t.unsaved, t.wentItself = 0, false })
	}
	return routine, err
}

// draft is a routine that is being made of a trail.
type draft struct {
	api.RoutineFile
	// passwords has the input that stands for each token.
	passwords map[string]string
	// tabs are in the order of their numbers, of which current is the last step's.
	tabs    []int
	current int
}

// takePasswords drops the examples that were typed into secret fields, and returns them.
func (d *draft) takePasswords(steps []done) (passwords []string) {
	for i, input := range d.Inputs {
		token := tokenOf(input.Example)
		if slices.ContainsFunc(steps, func(step done) bool {
			return strings.Contains(string(step.params), strings.TrimPrefix(token, tokenStart))
		}) {
			passwords, d.passwords[token] = append(passwords, input.Example), input.Name
			d.Inputs[i] = api.RoutineInput{Name: input.Name, Password: true}
		}
	}
	return passwords
}

func (d *draft) write(steps []done, typedAsInputs bool) error {
	for i, input := range d.Inputs {
		if at := slices.IndexFunc(d.Inputs[:i], func(other api.RoutineInput) bool { return other.Example == input.Example }); at >= 0 && input.Example != "" {
			return api.Errorf(api.CodeBadRequest, "The inputs %q and %q have the same example, so their places cannot be told apart.", d.Inputs[at].Name, input.Name).
				WithHint("Do the job with two different values, or make them one input.")
		}
	}
	all := make([]object, len(steps))
	for i, step := range steps {
		if c, isBuiltIn := api.Lookup(step.command); isBuiltIn {
			step.params, _ = schema.Of(c.Params).Clean(step.params) // the call has taken them
		}
		all[i] = objectOf(step.params)
		d.addInputs(step, all[i], typedAsInputs)
	}
	for i, step := range steps {
		if err := d.add(step, all[i]); err != nil {
			return atStep(i+1, step.command, err)
		}
	}
	if len(steps) == 0 {
		return api.Errorf(api.CodeBadRequest, "There is no step to save.").WithHint("Do the job first, in the same session.")
	} else if opens, _ := all[0]["url"].(string); (opens == "" || steps[0].isRead) && strings.HasPrefix(steps[0].url, "http") {
		d.StartsAt = generalize("url", mask.Address(steps[0].url), d.Inputs)
	}
	return nil
}

// addInputs makes an input of each password and, if asked to, of each other text that the step has typed.
func (d *draft) addInputs(step done, params object, withTexts bool) {
	slots := slotsOf(step.command, params)
	_ = eachText(params, func(holder object, param, text string) (string, error) { // no edit fails
		label := ""
		for _, s := range slots {
			if at := slices.IndexFunc(step.found, s.ledTo); at >= 0 && s.in[param] == text {
				label = step.found[at].Name
			}
		}
		isTyped := step.traits&api.TypesText != 0 && param == "text" || holder["value"] == text && slices.ContainsFunc(step.found, func(found browser.Found) bool {
			return found.Name == label && strings.HasSuffix(found.Role, "box") && found.Role != "checkbox"
		})
		switch {
		case strings.HasPrefix(text, tokenStart) && d.passwords[text] == "":
			d.passwords[text] = d.freeName(cmp.Or(label, "password"))
			d.Inputs = append(d.Inputs, api.RoutineInput{Name: d.passwords[text], Password: true})
		case withTexts && isTyped && strings.TrimSpace(text) != "" && d.passwords[text] == "" && d.passwords[tokenOf(text)] == "" &&
			!slices.ContainsFunc(d.Inputs, func(input api.RoutineInput) bool { return input.Example == text }):
			d.Inputs = append(d.Inputs, api.RoutineInput{Name: d.freeName(label), Example: text})
		}
		return text, nil
	})
}

func (d *draft) freeName(label string) string {
	base := strings.Join(regexp.MustCompile(`\pL[\pL\pM\pN]{0,10}`).FindAllString(strings.ToLower(label), 3), "_")
	base = cmp.Or(base, "text")
	name := base
	for n := 2; slices.ContainsFunc(d.Inputs, func(input api.RoutineInput) bool { return strings.EqualFold(input.Name, name) }); n++ {
		name = fmt.Sprint(base, "_", n)
	}
	return name
}

func (d *draft) hasExample(text string) bool {
	return generalize("", text, d.Inputs) != generalize("", text, nil)
}

func (d *draft) add(step done, params object) (err error) {
	written := api.RoutineStep{Command: step.command, Unconfirmed: step.isUnconfirmed}
	if written.Tab, err = d.tabOf(step, params["url"] != nil && !step.isRead); err != nil {
		return err
	}
	delete(params, "tabId")
	delete(params, "takeover")
	// On another day the browser, or a run that has stopped, may have left text in the field.
	if step.isWhole && params["replace"] == nil {
		params["clear"] = true
	}
	slots := slotsOf(step.command, params)
	for _, s := range slots {
		places, err := s.makeLasting(step.found, d.hasExample)
		if err != nil {
			return err
		} else if len(slots) == 1 {
			written.Places = places
		}
	}
	// Without it, a list that is empty on another day would give way to some other.
	if chosen := step.chosen; chosen != nil && !d.hasExample(chosen.Rows+" "+chosen.Selector) {
		maps.Copy(params, objectOf(json.RawMessage(words.JSON(chosen))))
	}
	// A link may lead to the page that it is on.
	written.Leaves = step.hasLeft && !slices.ContainsFunc(step.found, func(found browser.Found) bool { return found.Role == "link" })
	err = eachText(params, func(_ object, param, text string) (string, error) {
		// A password may also have been typed into a field that does not look secret.
		if name := cmp.Or(d.passwords[text], d.passwords[tokenOf(text)]); name != "" && (param == "text" || param == "value" || strings.HasPrefix(text, tokenStart)) {
			return "{{" + name + "}}", nil
		}
		general := generalize(param, text, d.Inputs)
		if rest := placeholders().ReplaceAllString(general, ""); isCode(param) && d.hasExample(rest) {
			return "", api.Errorf(api.CodeBadRequest, "Its script or selector has an input's example in %s, where another value could be taken for code.", words.Quote(rest)).
				WithHint("Write the example as a string by itself, in quotes.")
		}
		return general, nil
	})
	if err == nil {
		written.Params = json.RawMessage(words.JSON(params))
		d.Steps = append(d.Steps, written)
	}
	return err
}

// tabOf numbers the tabs as a run will, and gives the step's if it must be said.
func (d *draft) tabOf(step done, opensPage bool) (int, error) {
	number := slices.Index(d.tabs, step.tab) + 1
	switch {
	case step.tab == 0 || number > 0 && number == d.current:
		return 0, nil
	case number > 0:
		d.current = number
		return number, nil
	case len(d.tabs) > 0 && opensPage && step.traits&api.OpensTab == 0:
		// It loads its own page, so the tab that the run is in will do.
		d.tabs[d.current-1] = step.tab
		return 0, nil
	}
	d.tabs = append(d.tabs, step.tab)
	if d.current = len(d.tabs); d.current == 1 || step.traits&api.OpensTab != 0 {
		return 0, nil
	} else if !step.isOwnTab {
		return 0, api.Errorf(api.CodeBadRequest, "It was done in a tab that no step has opened.").WithHint("Do the job in one tab, or open the other with tab.create.")
	}
	return d.current, nil
}
