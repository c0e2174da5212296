// Package permissions gathers all that is allowed into one list, from which each entry can be revoked.
package permissions

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/gate"
)

// Undo brings back what was revoked.
type Undo = func(context.Context) error

// Entry is a permission, with the way to take it back.
type Entry struct {
	api.Permission
	// Revoke is nil for a setting.
	Revoke func(context.Context) (Undo, error)
}

// Source lists the entries of one part of Tabwire.
type Source func(context.Context) ([]Entry, error)

// Register adds the commands to the gate's catalog. Keys and settings are listed besides the sources.
func Register(g *gate.Gate, sources ...Source) {
	sources = append(sources, keysIn(g.Store), settingsIn(g.Config))
	gate.Handle(g.Catalog, api.PermissionList, func(ctx context.Context, _ *gate.Call, _ api.None) (api.PermissionListResult, error) {
		entries, err := gather(ctx, sources)
		result := api.PermissionListResult{Permissions: []api.Permission{}}
		for _, entry := range entries {
			result.Permissions = append(result.Permissions, entry.Permission)
		}
		return result, err
	})
	gate.Handle(g.Catalog, api.PermissionRevoke, func(ctx context.Context, call *gate.Call, p api.PermissionParams) (api.Done, error) {
		entries, err := gather(ctx, sources)
		at := slices.IndexFunc(entries, func(entry Entry) bool { return entry.ID == strings.TrimSpace(p.ID) })
		switch {
		case err != nil:
		case at < 0:
			err = api.Errorf(api.CodeNotFound, "That permission has ended already.").WithHint("permission.list has those that hold.")
		case entries[at].Revoke == nil:
			err = api.Errorf(api.CodeBadRequest, "That is a setting.").WithHint("Change it in config.toml.")
		default:
			entry := entries[at]
			call.URL, call.Note = entry.Site, strings.Join(strings.Fields(entry.Kind+" "+entry.Key+" "+entry.Scope), " ")
			call.Undo, err = entry.Revoke(ctx)
		}
		return api.Done{Success: err == nil}, err
	})
}

// An id is made from what the entry says, so that it names the same one in the next list.
func gather(ctx context.Context, sources []Source) (all []Entry, err error) {
	for _, source := range sources {
		entries, err := source(ctx)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			entry.Expires = entry.Expires.UTC().Round(0)
			entry.ID = fmt.Sprintf("per_%.6x", sha256.Sum256(fmt.Appendf(nil, "%+v", entry.Permission)))
			all = append(all, entry)
		}
	}
	return all, nil
}
