package config

import (
	"cmp"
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
	// PageTokens is what the pages of one origin may spend on models in a day.
	PageTokens int `toml:"page_tokens"`
}

// Limits are the site rules that every key starts from.
func (s Safety) Limits() sites.Limits {
	return sites.Limits{Trusted: sites.Covering(s.TrustedSites...)}.Narrowed(s.AllowSites, s.DenySites)
}

func (s *Safety) normalize() *fault {
	if s.Confirm = strings.ToLower(strings.TrimSpace(s.Confirm)); !slices.Contains([]string{Ask, Deny, Allow}, s.Confirm) {
		return faultIn("safety.confirm", `safety.confirm must be "ask", "deny" or "allow", not %s`, words.Quote(s.Confirm))
	}
	if s.PageTokens < 0 {
		return faultIn("safety.page_tokens", "safety.page_tokens cannot be negative")
	}
	return cmp.Or(
		normalizeSites("safety.trusted_sites", &s.TrustedSites), normalizeSites("safety.allow_sites", &s.AllowSites), normalizeSites("safety.deny_sites", &s.DenySites),
	)
}

func normalizeSites(setting string, list *[]string) *fault {
	rules, err := sites.Normalize(*list...)
	if failure := api.AsError(err); failure != nil {
		at := slices.IndexFunc(*list, func(entry string) bool {
			_, err := sites.Normalize(entry)
			return err != nil
		})
		return faultIn(fmt.Sprint(setting, ".", at), "in %s, %s %s", setting, failure.Message, failure.Hint)
	}
	*list = rules
	return nil
}
