package words

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// isInvisible reports characters that show nothing, and so can carry text past a person. Emoji and
// several scripts need a joiner or a selector, so one of those may follow what it can change.
func isInvisible(last, r rune) bool {
	isJoiner := func(r rune) bool { return r == '\u200c' || r == '\u200d' }
	isSelector := func(r rune) bool { return r == '\ufe0e' || r == '\ufe0f' }
	switch {
	case r < 0x7f:
		return r < ' ' && r != '\n' && r != '\t'
	case isJoiner(r):
		return last < utf8.RuneSelf || isJoiner(last)
	case isSelector(r):
		return isSelector(last) || isJoiner(last) || last < utf8.RuneSelf && !strings.ContainsRune("#*0123456789", last)
	case r >= 0x3200 && r < 0xfe00: // CJK, which is most of what comes this far
		return false
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// Visible drops the invisible characters from page text.
func Visible(text string) string {
	var last rune
	return strings.Map(func(r rune) rune {
		if isInvisible(last, r) {
			return -1
		}
		last = r
		return r
	}, text)
}

// VisibleJSON is Visible for the strings in JSON that Go has encoded, except that carriage returns stay.
func VisibleJSON(encoded []byte) []byte {
	var kept []byte
	var last rune
	from := 0
	for at := 0; at < len(encoded); {
		if c := encoded[at]; c < 0x7f && c != '\\' {
			last, at = rune(c), at+1
			continue
		}
		r, size := utf8.DecodeRune(encoded[at:])
		if r == '\\' {
			r, size = unescape(encoded[at:])
		}
		if isInvisible(last, r) {
			kept, from = append(kept, encoded[from:at]...), at+size
		} else {
			last = r
		}
		at += size
	}
	if from == 0 {
		return encoded
	}
	return append(kept, encoded[from:]...)
}

// unescape gives a space for the escapes that are always kept.
func unescape(escape []byte) (r rune, size int) {
	if len(escape) >= 6 && escape[1] == 'u' {
		code, _ := strconv.ParseUint(string(escape[2:6]), 16, 16)
		return rune(code), 6
	}
	if len(escape) > 1 && (escape[1] == 'b' || escape[1] == 'f') {
		return '\b', 2
	}
	return ' ', min(2, len(escape))
}

// EscapeInvisible spells the invisible characters in JSON out, for a value that must stay exact.
func EscapeInvisible(encoded string) string {
	var out strings.Builder
	var last rune
	for _, r := range encoded {
		if r < ' ' || !isInvisible(last, r) {
			last = r
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.Encode([]rune{r}) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}
