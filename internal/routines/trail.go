package routines

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/jellydator/ttlcache/v3"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/schema"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/browser"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/policy/access"
	"github.com/tabwire/tabwire/internal/policy/mask"
)

const (
	maxTrails = 256
	maxSteps  = 200
	// maxTrailSize is in bytes of parameters.
	maxTrailSize = 256 << 10
)

// trail is what a session has done lately. It is kept only in memory.
type trail struct {
	steps []done
	// unsaved counts the steps since the last save, also those that are no longer kept.
	unsaved int
	size    int
	// wentItself says that it has acted since its last save or run, and so has chosen its page.
	wentItself bool
	// tabs are those of its last run, by their numbers, for a run that goes on.
	tabs []int
}

// done is one step of a trail.
type done struct {
	command string
	traits  api.Trait
	// params have a token in place of each password.
	params json.RawMessage
	found  []browser.Found
	// url is where its tab was, or went to.
	url string
	tab int
	// isOwnTab says that the session has opened the tab.
	isOwnTab, isRead, isUnconfirmed bool
	// isWhole says that the typed text was all that its field then held.
	isWhole bool
	// hasLeft says that it led to another page.
	hasLeft bool
	chosen  *api.ChosenTable
}

var queries = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\?[^#]*`) })

// pageOf is an address without its query, which a form that was refused may have gained.
func pageOf(address string) string {
	return queries().ReplaceAllString(address, "")
}

const tokenStart = "\x00password "

// tokenOf lets an example be recognised as a password that is no longer kept.
func tokenOf(password string) string {
	return fmt.Sprintf("%s%x", tokenStart, sha256.Sum256([]byte(password)))
}

func (r *Routines) withTrail(session browser.SessionID, use func(*trail)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	item := r.trails.Get(session)
	if item == nil {
		item = r.trails.Set(session, new(trail), ttlcache.DefaultTTL)
	}
	use(item.Value())
}

func (r *Routines) follow(call *gate.Call, c api.Command, result json.RawMessage) {
	// The person may save a task after it has ended.
	if c.Is(api.EndsSession) && call.Principal.Name != access.PanelName {
		r.trails.Delete(call.SessionID())
	}
	if _, isBuiltIn := api.Lookup(c.Name); c.Name == "" || isBuiltIn && !replays(c) || call.Principal.IsPage() {
		return
	}
	step := done{command: c.Name, traits: c.Traits, params: call.Params, found: call.Found, url: call.URL, tab: call.TabID, isRead: c.Scope == api.ScopeRead && !c.Is(api.RunsRoutine)}
	if c.Is(api.GivesInput) {
		var outcome api.TypeResult
		_ = json.Unmarshal(result, &outcome) // every action's result is a part of this one
		step.isUnconfirmed = outcome.Outcome == api.OutcomeUnconfirmed
		step.hasLeft = outcome.Navigation != nil && pageOf(outcome.Navigation.URL) != pageOf(mask.Address(call.URL))
		if text, _ := objectOf(call.Params)["text"].(string); c.Is(api.TypesText) && text != "" && outcome.Value != "" {
			step.isWhole = slices.Contains(call.Tree.Secrets, text) || words.Clip(text, utf8.RuneCountInString(outcome.Value)) == outcome.Value
		}
	}
	if step.isRead && !c.ReadOnly {
		var table struct{ Chosen *api.ChosenTable }
		_ = json.Unmarshal(result, &table) // the gate has encoded it
		step.chosen = table.Chosen
	}
	if len(call.Tree.Secrets) > 0 {
		step.params = mask.InJSON(step.params, func(text string) string {
			if slices.Contains(call.Tree.Secrets, text) {
				return tokenOf(text)
			}
			return text
		}, true)
	}
	step.isOwnTab = slices.Contains(r.hub.Made(call.SessionID()), step.tab)
	r.withTrail(call.SessionID(), func(t *trail) {
		t.add(step)
		t.wentItself = !c.Is(api.RunsRoutine) && (t.wentItself || !step.isRead)
	})
}

func (t *trail) add(step done) {
	t.steps, t.unsaved, t.size = append(t.steps, step), t.unsaved+1, t.size+len(step.params)
	for len(t.steps) > maxSteps || t.size > maxTrailSize {
		t.size -= len(t.steps[0].params)
		t.steps = slices.Delete(t.steps, 0, 1)
	}
}

// last gives so many actions with the reads among and after them or, for 0, all since the last save.
func (t *trail) last(actions int) ([]done, error) {
	switch {
	case actions > 0:
	case t.unsaved > len(t.steps):
		return nil, api.Errorf(api.CodeTooLarge, "The session has done more than a routine holds: %d steps, with %d KiB of text.", maxSteps, maxTrailSize>>10).
			WithHint("Say with steps how many of the last actions to save. Upload files by their paths.")
	case t.unsaved == 0:
		return nil, api.Errorf(api.CodeBadRequest, "This session has done nothing since it began, or since its last save.").
			WithHint("Do the job first, in the same session. To save the same actions again, give steps.")
	default:
		return slices.Clone(t.steps[len(t.steps)-t.unsaved:]), nil
	}
	counted := 0
	for at, step := range slices.Backward(t.steps) {
		if !step.isRead {
			counted++
		}
		if counted == actions {
			return slices.Clone(t.steps[at:]), nil
		}
	}
	return nil, api.Errorf(api.CodeBadRequest, "steps is %d, and this session has %d actions to save.", actions, counted).WithHint("Reads, and actions that failed, do not count.")
}

// Record takes what the person has done by hand into a session of the side panel's. Without steps, it empties that session.
func (r *Routines) Record(params json.RawMessage) error {
	var p browser.Recording
	if err := schema.Decode(params, &p); err != nil {
		return err
	}
	r.withTrail(browser.SessionID{Key: access.PanelName, Name: p.Session}, func(t *trail) {
		*t = trail{}
		for i, step := range p.Steps {
			params := objectOf(step.Params)
			if step.IsPassword {
				params["text"] = tokenOf(fmt.Sprint(i))
			}
			encoded, _ := json.Marshal(params) // they came as JSON
			c, _ := api.Lookup(step.Command)
			t.add(done{command: step.Command, traits: c.Traits, params: encoded, found: step.Found, url: step.URL, tab: step.TabID, isOwnTab: true})
		}
	})
	return nil
}
