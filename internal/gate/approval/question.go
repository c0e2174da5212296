package approval

import (
	"github.com/tabwire/tabwire/internal/base/words"
)

const maxDetail = 20_000

// Shown makes details fit to show. It spells out what a person could not see, since that may change what a script does.
func Shown(details []string) []string {
	for i, detail := range details {
		details[i] = words.EscapeInvisible(words.Clip(detail, maxDetail))
		if words.Clip(detail, maxDetail) != detail {
			details[i] += " (There is more than can be shown.)"
		}
	}
	return details
}
