package secrets

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/sites"
	"github.com/tabwire/tabwire/internal/policy/mask"
)

type hiddenValue struct {
	value   string
	pattern *regexp.Regexp
	// sites, if it is set, has the only sites on whose pages the value counts: elsewhere it is an ordinary word or number.
	sites sites.Set
	// codeOf names the secret whose latest one-time code it is.
	codeOf string
}

func (v *Vault) hide(secret api.Secret, value string) {
	if seed, _ := seedOf(value); secret.TOTP {
		v.add(hiddenValue{value: seed}, secret)
	}
	v.add(hiddenValue{value: value}, secret)
}

func (v *Vault) hideCode(secret api.Secret, code string) {
	v.add(hiddenValue{value: code, codeOf: secret.Name}, secret)
}

func (v *Vault) add(one hiddenValue, secret api.Secret) {
	if one.value == "" {
		return
	}
	if one.pattern = mask.Echoes(one.value); mask.MayBeWord(one.value) {
		one.sites = sites.Covering(secret.Sites...)
	}
	for {
		before := v.hidden.Load()
		all := []hiddenValue{one}
		if before != nil {
			all = append(all, slices.DeleteFunc(slices.Clone(*before), func(other hiddenValue) bool {
				return other.value == one.value && other.sites == one.sites || one.codeOf != "" && other.codeOf == one.codeOf
			})...)
		}
		// One secret may be the start of another.
		slices.SortFunc(all, func(a, b hiddenValue) int { return len(b.value) - len(a.value) })
		if v.hidden.CompareAndSwap(before, &all) {
			return
		}
	}
}

// Hide returns what takes the secrets out of a text that draws on those pages, or nil if there are none to take out.
func (v *Vault) Hide(pages []string) func(string) string {
	all := v.hidden.Load()
	if all == nil {
		return nil
	}
	return func(text string) string {
		lowered := strings.ToLower(text)
		for _, one := range *all {
			if (one.sites == "" || slices.ContainsFunc(pages, one.sites.Has)) && mayHold(lowered, one.value) {
				text = one.pattern.ReplaceAllLiteralString(text, mask.Masked)
			}
		}
		return text
	}
}

// mayHold spares the pattern most texts: every spelling of a value has its first run of plain letters and digits.
func mayHold(lowered, value string) bool {
	value = strings.ToLower(value[:min(len(value), mask.MinClipped)])
	end := strings.IndexFunc(value+" ", func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	return strings.Contains(lowered, value[:end])
}
