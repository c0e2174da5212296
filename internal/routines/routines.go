// Package routines turns what a session has done into a stored job, and replays that without a model.
package routines

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/jellydator/ttlcache/v3"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/browser"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/gate/secrets"
	"github.com/tabwire/tabwire/internal/policy/access"
	"github.com/tabwire/tabwire/internal/render/reply"
)

const (
	maxRoutines = 1000
	maxSize     = 1 << 20
)

// Routines has the handlers.
type Routines struct {
	gate  *gate.Gate
	hub   *browser.Hub
	vault *secrets.Vault

	// mu guards the trails, and storing guards the stored routines.
	mu, storing sync.Mutex
	trails      *ttlcache.Cache[browser.SessionID, *trail]
}

// stored is a routine in the database.
type stored struct {
	api.Routine
	// Bounds are those of the key that saved it.
	Bounds access.Bounds `json:"bounds"`
	// Sites are where it is known to work.
	Sites []string `json:"sites,omitempty"`
}

// Register adds the commands, and begins to follow what sessions do.
func Register(g *gate.Gate, hub *browser.Hub, vault *secrets.Vault) *Routines {
	r := &Routines{gate: g, hub: hub, vault: vault, trails: ttlcache.New(ttlcache.WithCapacity[browser.SessionID, *trail](maxTrails), ttlcache.WithTTL[browser.SessionID, *trail](browser.SessionIdle))}
	gate.Handle(g.Catalog, api.RoutineSave, r.save)
	gate.Handle(g.Catalog, api.RoutineRun, r.run)
	gate.Handle(g.Catalog, api.RoutineList, r.list)
	gate.Handle(g.Catalog, api.RoutineExport, r.export)
	gate.Handle(g.Catalog, api.RoutineImport, r.importFile)
	gate.Handle(g.Catalog, api.RoutineRemove, r.remove)
	g.OnDone = r.follow
	return r
}

// Tidy drops the trails that nobody came back for.
func (r *Routines) Tidy() { r.trails.DeleteExpired() }

// mayRun gives a key its own routines, and those of this machine that keep to its sites. A web page has none.
func mayRun(p access.Principal, held store.Held[stored]) bool {
	return !p.IsPage() && (mayChange(p, held) || access.IsOfThisMachine(p.Name) ||
		access.IsOfThisMachine(held.Content.SavedBy) && !slices.ContainsFunc(held.Content.Sites, func(site string) bool { return !p.Sites.Permit(site) }))
}

func mayChange(p access.Principal, held store.Held[stored]) bool {
	return p.Holds(held.Keys) || p.Has(api.ScopeAdmin)
}

func (r *Routines) all(ctx context.Context, p access.Principal) ([]store.Held[stored], error) {
	all, err := store.Holdings[stored](ctx, r.gate.Store, store.KindRoutine, "")
	return slices.DeleteFunc(all, func(held store.Held[stored]) bool { return !mayRun(p, held) }), err
}

func (r *Routines) find(ctx context.Context, call *gate.Call, typed string) (found store.Held[stored], err error) {
	if call.Note, err = access.HeldName(typed); err != nil {
		return found, err
	}
	named, err := store.Holdings[stored](ctx, r.gate.Store, store.KindRoutine, call.Note)
	if err != nil {
		return found, err
	} else if len(named) > 0 && mayRun(call.Principal, named[0]) {
		return named[0], nil
	}
	all, err := r.all(ctx, call.Principal)
	var names []string
	for _, held := range all {
		names = append(names, held.Content.Name)
	}
	hint := "Do the job once, and save it with routine.save (save_routine)."
	if names != nil {
		hint = "There are: " + words.Clip(strings.Join(names, ", "), 1000) + "."
	}
	return found, cmp.Or[error](err, api.Errorf(api.CodeNotFound, "There is no routine %s.", words.Quote(typed)).WithHint("%s", hint))
}

// keep checks a routine and stores it as the caller's.
func (r *Routines) keep(ctx context.Context, call *gate.Call, file api.RoutineFile, seen []string) (routine api.Routine, err error) {
	if file.Name, err = access.HeldName(file.Name); err != nil {
		return routine, err
	}
	if call.Note = file.Name; call.Principal.IsPage() {
		return routine, api.Errorf(api.CodeForbidden, "A web page has no routines.")
	}
	if err := r.check(ctx, &file); err != nil {
		return routine, err
	}
	one := stored{api.Routine{RoutineFile: file, SavedBy: call.Principal.Name}, call.Principal.Bounds(), sitesOf(file, seen)}
	if encoded, _ := json.Marshal(one); len(encoded) > maxSize { // its steps have been decoded
		return routine, api.Errorf(api.CodeTooLarge, "A routine is at most %d MiB.", maxSize>>20).WithHint("Upload files by their paths, and make long texts inputs.")
	}
	r.storing.Lock()
	defer r.storing.Unlock()
	all, err := store.Holdings[stored](ctx, r.gate.Store, store.KindRoutine, "")
	at := slices.IndexFunc(all, func(held store.Held[stored]) bool { return held.Content.Name == file.Name })
	switch {
	case err != nil:
	case at >= 0 && !mayChange(call.Principal, all[at]):
		err = api.Errorf(api.CodeForbidden, "Another key has a routine named %q.", file.Name).WithHint("Choose another name.")
	case at < 0 && len(all) >= maxRoutines:
		err = api.Errorf(api.CodeTooLarge, "There are %d routines, which is the limit.", maxRoutines).WithHint("Delete some with routine.remove.")
	default:
		err = r.gate.Store.DefineFor(ctx, store.KindRoutine, file.Name, one, one.SavedBy)
	}
	one.Replaced = at >= 0
	return one.Routine, err
}

func (r *Routines) list(ctx context.Context, call *gate.Call, _ api.None) (api.RoutineListResult, error) {
	all, err := r.all(ctx, call.Principal)
	result := api.RoutineListResult{Routines: []api.RoutineSummary{}}
	for _, held := range all {
		one := held.Content
		result.Routines = append(result.Routines, api.RoutineSummary{Name: one.Name, Description: one.Description, Inputs: one.Inputs, Steps: reply.RoutineSteps(one.Steps), SavedBy: one.SavedBy})
	}
	return result, err
}

func (r *Routines) export(ctx context.Context, call *gate.Call, p api.NameParams) (api.RoutineFile, error) {
	found, err := r.find(ctx, call, p.Name)
	return found.Content.RoutineFile, err
}

func (r *Routines) remove(ctx context.Context, call *gate.Call, p api.NameParams) (api.Done, error) {
	r.storing.Lock()
	defer r.storing.Unlock()
	found, err := r.find(ctx, call, p.Name)
	if err != nil {
		return api.Done{}, err
	}
	// The side panel's model makes its calls as steps. One that is none is the person's own click.
	if isPerson := call.Principal.Name == access.PanelName && call.Depth == 0; !isPerson && !mayChange(call.Principal, found) {
		return api.Done{}, api.Errorf(api.CodeForbidden, "The routine %q is another key's.", found.Content.Name).WithHint("The owner can delete it, with --owner.")
	}
	call.Undo = func(ctx context.Context) error {
		return r.gate.Store.DefineFor(ctx, store.KindRoutine, found.Content.Name, found.Content, found.Keys...)
	}
	return api.Done{Success: true}, r.gate.Store.Undefine(ctx, store.KindRoutine, found.Content.Name)
}
