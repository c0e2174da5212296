package access

import (
	"context"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/home"
	"github.com/tabwire/tabwire/internal/base/sites"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/base/words"
)

const defaultRate = 60

// ManageKeys generates, lists or revokes keys. The caller has checked the right to.
func ManageKeys(ctx context.Context, db *store.Store, request api.KeyRequest) (api.KeyResponse, error) {
	switch request.Action {
	case "generate":
		return generate(ctx, db, request)
	case "revoke":
		keys, err := db.RevokeKey(ctx, strings.TrimSpace(request.Name), time.Now())
		if err == nil && len(keys) == 0 {
			err = api.Errorf(api.CodeNotFound, "There is no key named %s.", words.Quote(request.Name)).WithHint("See them with: tabwire keys list")
		}
		return api.KeyResponse{OK: true, Keys: keys}, err
	default:
		keys, err := db.Keys(ctx)
		return api.KeyResponse{OK: true, Keys: keys}, err
	}
}

func generate(ctx context.Context, db *store.Store, request api.KeyRequest) (api.KeyResponse, error) {
	key, err := describe(request, time.Now().UTC().Truncate(time.Millisecond))
	if err != nil {
		return api.KeyResponse{}, err
	}
	secret := home.NewKey()
	added, err := db.AddKey(ctx, hashOf(secret), key)
	if err == nil && !added {
		err = badKey("A key named %q exists already.", key.Name).WithHint("Choose another name, or revoke that key first.")
	}
	return api.KeyResponse{OK: true, Key: secret, Keys: []api.Key{key}}, err
}

func describe(request api.KeyRequest, now time.Time) (key api.Key, err error) {
	key = api.Key{Name: strings.TrimSpace(request.Name), Rate: defaultRate, Created: now, Unattended: request.Unattended}
	if request.Rate != nil {
		key.Rate = *request.Rate
	}
	isControl := func(r rune) bool { return !unicode.IsPrint(r) }
	switch {
	case key.Name == "" || len(key.Name) > 100 || strings.ContainsFunc(key.Name, isControl):
		return key, badKey("A key needs a name of 1 to 100 printable characters.").WithHint("Name it after the agent or machine that will hold it.")
	case slices.Contains([]string{OwnerName, LocalName, PersonName, PanelName, PageName, store.EveryKey}, strings.ToLower(key.Name)):
		return key, badKey("The name %q is taken by a built-in key.", key.Name).WithHint("Choose another.")
	case strings.Contains(key.Name, "://"):
		return key, badKey("A name with :// stands for a web page.").WithHint("Choose another.")
	case key.Rate < 0:
		return key, badKey("The rate cannot be negative.").WithHint("Use 0 for no limit.")
	}
	if key.Scopes, err = scopesOf(request); err != nil {
		return key, err
	}
	if key.AllowIP, err = rangesOf(request.AllowIP); err != nil {
		return key, err
	}
	if key.Sites, err = sites.Normalize(request.Sites...); err != nil {
		return key, err
	}
	if key.DenySites, err = sites.Normalize(request.DenySites...); err != nil {
		return key, err
	}
	for _, folder := range request.Files {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() || !filepath.IsAbs(folder) {
			return key, badKey("%s is not a folder.", words.Quote(folder)).WithHint("Give the absolute path of one on the daemon's machine.")
		}
	}
	key.Files = request.Files
	if request.Expires != "" {
		lifetime, err := lifetimeOf(request.Expires)
		key.Expires = now.Add(lifetime)
		return key, err
	}
	return key, nil
}

func scopesOf(request api.KeyRequest) ([]api.Scope, error) {
	var known []string
	for _, scope := range allScopes {
		known = append(known, string(scope))
	}
	var scopes []api.Scope
	for _, given := range request.Scopes {
		for _, name := range strings.FieldsFunc(strings.ToLower(string(given)), isSeparator) {
			if !slices.Contains(known, name) {
				return nil, badKey("There is no scope %s. Did you mean %q?", words.Quote(name), words.Nearest(name, known)).
					WithHint("The scopes are %s.", strings.Join(known, ", "))
			}
			scopes = append(scopes, api.Scope(name))
		}
	}
	if len(request.Scopes) == 0 {
		scopes = slices.Clone(defaultScopes)
	} else if len(scopes) == 0 {
		return nil, blankList("scopes")
	}
	if len(request.Files) > 0 && !slices.Contains(scopes, api.ScopeFiles) {
		scopes = append(scopes, api.ScopeFiles)
	}
	return scopes, nil
}

func isSeparator(r rune) bool { return r == ',' || unicode.IsSpace(r) }

func rangesOf(given []string) (ranges []string, err error) {
	for _, text := range strings.FieldsFunc(strings.Join(given, ","), isSeparator) {
		prefix, err := netip.ParsePrefix(text)
		if address, addressErr := netip.ParseAddr(text); addressErr == nil {
			prefix, err = address.Unmap().Prefix(address.Unmap().BitLen())
		}
		if err != nil {
			return nil, badKey("%s is no address or range.", words.Quote(text)).WithHint("Write it as 192.168.1.20 or 192.168.1.0/24.")
		}
		// As in 192.168.1.0/2, where a digit is missing.
		if prefix != prefix.Masked() && prefix.Bits() < 8 {
			return nil, badKey("%s would allow all of %s.", words.Quote(text), prefix.Masked()).WithHint("Check the number after the slash, or write that range.")
		}
		ranges = append(ranges, prefix.Masked().String())
	}
	if len(given) > 0 && len(ranges) == 0 {
		return nil, blankList("addresses")
	}
	return ranges, nil
}

// A script's unset variable must not give a key more than was meant.
func blankList(what string) error {
	return badKey("The list of %s is blank.", what).WithHint("Name at least one, or leave the list out for the default.")
}

func lifetimeOf(text string) (time.Duration, error) {
	lifetime, isDuration := words.Duration(text)
	// Its writer may have meant months.
	if !isDuration || strings.Contains(text, "M") {
		return 0, badKey("%s is no lifetime.", words.Quote(text)).WithHint("Write it as 90m, 12h or 30d.")
	}
	return lifetime, nil
}

func badKey(format string, args ...any) *api.Error {
	return api.Errorf(api.CodeBadRequest, format, args...)
}
