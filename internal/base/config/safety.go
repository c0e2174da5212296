package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/sites"
	"github.com/tabwire/tabwire/internal/base/words"
)

// What becomes of an action that needs approval and has no grant.
const (
	Ask   = "ask"
	Deny  = "deny"
	Allow = "allow"
)

// Safety is the owner's limits for every key.
type Safety struct {
	Confirm      string   `toml:"confirm"`
	Evaluate     bool     `toml:"evaluate"`
	TrustedSites []string `toml:"trusted_sites"`
	AllowSites   []string `toml:"allow_sites"`
	DenySites    []string `toml:"deny_sites"`
}

// Limits are the site rules that every key starts from.
func (s Safety) Limits() sites.Limits {
	return sites.Limits{Trusted: sites.Covering(s.TrustedSites...)}.Narrowed(s.AllowSites, s.DenySites)
}

// normalize returns what is wrong with the settings, if anything.
func (s *Safety) normalize() string {
	if s.Confirm = strings.ToLower(strings.TrimSpace(s.Confirm)); !slices.Contains([]string{Ask, Deny, Allow}, s.Confirm) {
		return fmt.Sprintf(`safety.confirm must be "ask", "deny" or "allow", not %s`, words.Quote(s.Confirm))
	}
	for name, list := range map[string]*[]string{"trusted_sites": &s.TrustedSites, "allow_sites": &s.AllowSites, "deny_sites": &s.DenySites} {
		rules, err := sites.Normalize(*list...)
		if failure := api.AsError(err); failure != nil {
			return fmt.Sprintf("in safety.%s, %s %s", name, failure.Message, failure.Hint)
		}
		*list = rules
	}
	return ""
}
