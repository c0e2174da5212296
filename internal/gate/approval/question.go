package approval

import (
	"crypto/sha256"
	"encoding/json"

	"github.com/tabwire/tabwire/internal/base/words"
)

const maxDetail = 20_000

// Subject names a call by all that it says.
func Subject(parts ...any) string {
	digest := sha256.New()
	_ = json.NewEncoder(digest).Encode(parts) // they came as JSON
	return string(digest.Sum(nil))
}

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
