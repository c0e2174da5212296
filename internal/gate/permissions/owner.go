package permissions

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/config"
	"github.com/tabwire/tabwire/internal/base/store"
)

func keysIn(db *store.Store) Source {
	return func(ctx context.Context) (entries []Entry, err error) {
		keys, err := db.Keys(ctx)
		for _, key := range keys {
			if !key.Expires.IsZero() && key.Expires.Before(time.Now()) {
				continue
			}
			revoke := func(ctx context.Context) (Undo, error) {
				now := time.Now()
				// Its grants go with it.
				grants, err := db.Grants(ctx, key.Name)
				if err == nil {
					_, err = db.RevokeKey(ctx, key.Name, now)
				}
				return func(ctx context.Context) error {
					err := db.RestoreKey(ctx, key.Name, now)
					for _, grant := range grants {
						if err == nil && grant.Key == key.Name {
							err = db.AddGrant(ctx, grant)
						}
					}
					return err
				}, err
			}
			entries = append(entries, Entry{api.Permission{Kind: "key", Key: key.Name, Text: describe(key), Expires: key.Expires}, revoke})
		}
		return entries, err
	}
}

func describe(key api.Key) string {
	text := "Has " + strings.ReplaceAll(strings.Trim(fmt.Sprint(key.Scopes), "[]"), " ", ", ") + " on every site"
	if len(key.Sites) > 0 {
		text = strings.TrimSuffix(text, "every site") + strings.Join(key.Sites, ", ")
	}
	if len(key.DenySites) > 0 {
		text += ", except " + strings.Join(key.DenySites, ", ")
	}
	if len(key.Files) > 0 {
		text += ". Reads " + strings.Join(key.Files, ", ")
	}
	if key.Unattended {
		text += ". May submit and pay without asking"
	}
	return text
}

func settingsIn(file *config.File) Source {
	return func(context.Context) (entries []Entry, _ error) {
		_ = file.Check() // while it is broken, the last good settings are those that hold
		safety := file.Settings().Safety
		trusted := strings.Join(safety.TrustedSites, ", ")
		if safety.Confirm == config.Allow {
			trusted = "*"
		}
		if trusted != "" {
			entries = append(entries, Entry{Permission: api.Permission{Kind: "setting", Site: trusted, Text: "Agents may do anything without asking"}})
		}
		return entries, nil
	}
}
