package access

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/base/words"
)

// Holds reports whether what is for those keys is for the principal. The owner holds everything.
func (p Principal) Holds(keys []string) bool { return Holds(p.Name, keys) }

// Holds is Principal.Holds for a key's name.
func Holds(name string, keys []string) bool { return name == OwnerName || slices.Contains(keys, name) }

// IsOfThisMachine reports a name that stands for the owner, or for the agents on their own machine.
func IsOfThisMachine(name string) bool {
	return name == OwnerName || name == LocalName || name == PanelName
}

// Holders reads a list of keys as the owner types it.
func Holders(ctx context.Context, db *store.Store, typed []string) (names []string, err error) {
	keys, err := db.Keys(ctx)
	if err != nil {
		return nil, err
	}
	known := []string{LocalName, PanelName, OwnerName}
	for _, key := range keys {
		known = append(known, key.Name)
	}
	for name := range strings.SplitSeq(strings.Join(typed, ","), ",") {
		if name = strings.TrimSpace(name); "("+name+")" == PanelName {
			name = PanelName
		}
		if name != "" && !slices.Contains(known, name) {
			return nil, api.Errorf(api.CodeBadRequest, "There is no key %s.", words.Quote(name)).WithHint("The names are: %s.", strings.Join(known, ", "))
		} else if name != "" {
			names = append(names, name)
		}
	}
	return names, nil
}

// HeldName is how the name of a secret, a routine or a profile is kept. Letter case does not tell two apart.
func HeldName(typed string) (string, error) {
	name := strings.ToLower(strings.Join(strings.Fields(typed), " "))
	if !regexp.MustCompile(`^[\pL\pN][\pL\pM\pN _.@-]{0,59}$`).MatchString(name) {
		return "", api.Errorf(api.CodeBadRequest, "%s cannot be a name.", words.Quote(typed)).WithHint("Use up to 60 letters, digits, spaces and _ . @ -, and begin with a letter or a digit.")
	}
	return name, nil
}
