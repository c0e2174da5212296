package words

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// AsUTF8 follows and drops a byte order mark: Windows editors add one, and PowerShell writes UTF-16. It guesses no other encoding.
func AsUTF8(content []byte) ([]byte, error) {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content) // what it cannot decode, it replaces
	isGarbled := !utf8.Valid(content)
	if at := bytes.IndexFunc(text, func(r rune) bool { return r == 0 || r == utf8.RuneError && isGarbled }); at >= 0 {
		return nil, fmt.Errorf("line %d: it is not text in UTF-8, or in UTF-16 with a byte order mark; save it as UTF-8", LineAt(text, at))
	}
	return text, nil
}

// LineAt is the number of the line that has the byte at the offset.
func LineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(max(offset, 0), len(text))], []byte("\n"))
}

// Lookalike names what a word processor, a web page or an input method has put in place of syntax on a line, if anything.
func Lookalike(text []byte, line int) string {
	lines := strings.Split(string(text), "\n")
	syntax := regexp.MustCompile(`"(\\.|[^"\\])*"|'[^']*'|(#|//).*`).ReplaceAllString(lines[min(max(line, 1), len(lines))-1], "")
	switch {
	case strings.ContainsAny(syntax, "“”„‘’‚«»"):
		return `it has curly quotes; type straight ones (")`
	case strings.HasPrefix(strings.TrimSpace(syntax), "```"):
		return "it is the fence of a code block; delete that line and its twin"
	case strings.ContainsAny(syntax, "\u00a0\u202f\u3000"):
		return "it has a no-break space; type its spaces again"
	case strings.ContainsAny(syntax, "，、：＝［］｛｝＂【】"):
		return "it has full-width punctuation; type it in ASCII"
	case strings.ContainsAny(syntax, "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"):
		return "it has an invisible character; type the line again"
	}
	return ""
}
