package mask

import (
	"cmp"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const (
	// A shorter value would be found by chance, so it is hidden only where it is the whole text.
	minKnown = 4
	// Up to this length, a value of only letters or only digits may be an ordinary word or number.
	maxWord = 15
)

// Known are the values of secrets, in each spelling and the longest first. extension/base/redact.ts has the same rules.
type Known []string

// With adds values, as they can stand in plain text, an address, a form or JSON.
func (k Known) With(values ...string) Known {
	all := slices.Clone(k)
	for _, value := range values {
		quoted, _ := json.Marshal(value) // it is a string
		inForm := url.QueryEscape(value)
		all = append(all, value, inForm, strings.ReplaceAll(inForm, "+", "%20"), string(quoted[1:len(quoted)-1]), strings.ReplaceAll(value, "/", `\/`))
	}
	slices.SortFunc(all, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.DeleteFunc(slices.Compact(all), func(value string) bool { return value == "" })
}

// Hide replaces each of them. One that may be a word counts only as a whole value, not as a name or a part of a path.
func (k Known) Hide(text string) string {
	if slices.Contains(k, text) {
		return Masked
	}
	for _, secret := range k {
		if len(secret) < minKnown {
			break
		}
		parts := strings.Split(text, secret)
		var out strings.Builder
		for i, part := range parts[:len(parts)-1] {
			out.WriteString(part)
			if MayBeWord(secret) && !standsAlone(out.String(), parts[i+1]) {
				out.WriteString(secret)
			} else {
				out.WriteString(Masked)
			}
		}
		text = out.String() + parts[len(parts)-1]
	}
	return text
}

// MayBeWord reports a value that a text may have by chance.
func MayBeWord(value string) bool {
	return len(value) <= maxWord && (strings.TrimFunc(value, unicode.IsLetter) == "" || strings.TrimFunc(value, unicode.IsDigit) == "")
}

func standsAlone(before, after string) bool {
	joins := func(r rune, signs string) bool {
		return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) || strings.ContainsRune(signs, r)
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return !joins(last, "_/.?&-") && !joins(next, "_=") && !strings.HasPrefix(after, `":`)
}

// HideInJSON does so in each string of a JSON value.
func (k Known) HideInJSON(encoded json.RawMessage) json.RawMessage {
	return InJSON(encoded, k.Hide, true)
}

// InJSON passes each string of a JSON value through hide, and each number if asked to.
func InJSON(encoded json.RawMessage, hide func(string) string, withNumbers bool) json.RawMessage {
	return jsonScalars().ReplaceAllFunc(encoded, func(scalar []byte) []byte {
		// A model may send a PIN as a number. A name does not decode, and stays.
		text := string(scalar)
		if scalar[0] == '"' && json.Unmarshal(scalar, &text) != nil || scalar[0] != '"' && !withNumbers || hide(text) == text {
			return scalar
		}
		hidden, _ := json.Marshal(hide(text)) // it is a string
		return hidden
	})
}

var jsonScalars = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"(?:\s*:)?|-?\d[\d.eE+-]*`)
})
