package mask

import (
	"fmt"
	"html"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// MinClipped is how much of a value's start gives it away, where a long text was cut there.
const MinClipped = 4

// maxClipped keeps the pattern within the depth that regexp takes.
const maxClipped = 200

// Echoes matches a value as a page may repeat it: in any letter case, escaped for an address, HTML or JSON, with its
// spaces changed, or cut short with an ellipsis. One that may be a word counts only as a whole word.
func Echoes(value string) *regexp.Regexp {
	var pattern strings.Builder
	opened := 0
	for i, piece := range regexp.MustCompile(`\s+|\S`).FindAllString(strings.TrimSpace(value), -1) {
		if i >= MinClipped && i < maxClipped {
			pattern.WriteString("(?:…|")
			opened++
		}
		r, _ := utf8.DecodeRuneInString(piece)
		pattern.WriteString(spellingsOf(r))
	}
	source := pattern.String() + strings.Repeat(")", opened)
	if MayBeWord(value) && len(value) == utf8.RuneCountInString(value) {
		source = `\b` + regexp.QuoteMeta(value) + `\b`
	}
	return regexp.MustCompile("(?i)" + source)
}

func spellingsOf(r rune) string {
	if r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
		return string(r)
	} else if unicode.IsSpace(r) {
		return `(?:[\s\x{a0}+]|%(?:25)*2[0b]|&nbsp;)+`
	}
	var inAddress, inJSON string
	for _, b := range []byte(string(r)) {
		inAddress += fmt.Sprintf("%%(?:25)*%02x", b)
	}
	for _, unit := range utf16.Encode([]rune{r}) {
		inJSON += fmt.Sprintf(`\\+u%04x`, unit)
	}
	plain := `\\*` + regexp.QuoteMeta(string(r))
	if named := map[rune]string{'"': "&quot;", '\'': "&apos;", '|': "¦"}[r]; named != "" {
		plain = named + "|" + plain
	}
	return fmt.Sprintf(`(?:%s|%s|&#0*%d;|&#x0*%x;|%s|%s)`, inAddress, inJSON, r, r, regexp.QuoteMeta(html.EscapeString(string(r))), plain)
}
