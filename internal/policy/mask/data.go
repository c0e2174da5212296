package mask

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// minToken is the length below which a value is taken for a word, as in a model's stream of tokens.
const minToken = 12

var fields = sync.OnceValue(func() (patterns struct{ named, bare, always, paging *regexp.Regexp }) {
	patterns.named = regexp.MustCompile(`(?i)(?:"(` + secretName + `)(\\*)"\s*:\s*(\\*)"|(?:^|[?&#;"])(` + secretName + `)=)((?:bearer |basic )?(?:[^"\\&\s]|\\/)+)`)
	patterns.bare = regexp.MustCompile(`\beyJ[\w-]+\.[\w-]+\.[\w-]*|bby_[0-9a-f]{8,}`)
	patterns.always = regexp.MustCompile(`(?i)passw|passcode|pwd|secret$|csrf|xsrf|card|cv[cv]|otp`)
	patterns.paging = regexp.MustCompile(`(?i)page|next|prev|cursor|continu|sync|type`)
	return patterns
})

// Data hides credentials in what a program goes on to use. Unlike Text, it keeps JSON valid, and
// leaves prose, counts and the tokens by which a list is paged.
func Data(text string) string {
	if !mayHoldSecret(text) {
		return text
	}
	patterns := fields()
	var out strings.Builder
	from := 0
	for _, at := range patterns.named.FindAllStringSubmatchIndex(text, -1) {
		// Quotes that are not escaped alike are of two levels: the second ends a string that holds the name.
		if at[5]-at[4] != at[7]-at[6] {
			continue
		}
		name, value := text[max(at[2], at[8]):max(at[3], at[9])], text[at[10]:at[11]]
		if patterns.always.MatchString(name) || len(value) >= minToken && !patterns.paging.MatchString(name) {
			out.WriteString(text[from:at[10]] + Masked)
			from = at[11]
		}
	}
	return patterns.bare.ReplaceAllString(out.String()+text[from:], Masked)
}

func mayHoldSecret(text string) bool {
	lower := strings.ToLower(text)
	return slices.ContainsFunc(telltales, func(part string) bool { return strings.Contains(lower, part) })
}
