package injection

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// decode reads one character, undoing the escapes of JSON and Markdown.
func decode(s string) (r rune, size int) {
	switch {
	case s[0] == '\\':
		return unescape(s)
	case strings.HasPrefix(s, "&lt;"):
		return '<', 4
	case strings.HasPrefix(s, "&gt;"):
		return '>', 4
	}
	if r, size = utf8.DecodeRuneInString(s); r == utf8.RuneError {
		r = ' '
	}
	return r, size
}

// unescape takes a run of backslashes as one, since encodings nest.
func unescape(s string) (r rune, size int) {
	rest := strings.TrimLeft(s, `\`)
	n := len(s) - len(rest)
	switch {
	case rest == "":
	case rest[0] == 'n' || rest[0] == 'r' || rest[0] == 't' || rest[0] == 'f':
		return ' ', n + 1
	case strings.HasPrefix(rest, "u0026lt;"): // Markdown's < as JSON encodes it
		return '<', n + 8
	case strings.HasPrefix(rest, "u0026gt;"):
		return '>', n + 8
	case len(rest) >= 5 && rest[0] == 'u':
		if code, err := strconv.ParseUint(rest[1:5], 16, 16); err == nil {
			if !utf8.ValidRune(rune(code)) { // half of a surrogate pair
				code = ' '
			}
			return rune(code), n + 5
		}
	case strings.IndexByte(`"/[]<>|_#.`, rest[0]) >= 0:
		return rune(rest[0]), n + 1
	}
	return ' ', n
}
