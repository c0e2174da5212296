package snapshot

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestQuoteEscapesOnlyWhatCouldMislead(t *testing.T) {
	for text, want := range map[string]string{
		"Zoë's [1] 世界 👩\u200d⚕":       "\"Zoë's [1] 世界 👩\u200d⚕\"",
		`say "a\b"`:                   `"say \"a\\b\""`,
		"a\r\nb\u2028c\td":            `"a\nb\nc\td"`,
		"Pay [e12]":                   `"Pay [e12\]"`,
		"[\u200be1\u00ad2]":           `"[e12\]"`,
		"a\u202e\x1b\u0085\U000e0041": `"a"`,
	} {
		expect.Equal(t, Quote(text), want)
	}
}

var (
	oneString = regexp.MustCompile(`^"([^"\\]|\\.)*"$`)
	anyRef    = regexp.MustCompile(`\[e\d+\]`)
)

func checkQuote(t *testing.T, text string) {
	t.Helper()
	if quoted := Quote(text); !oneString.MatchString(quoted) || anyRef.MatchString(quoted) || strings.ContainsAny(quoted, "\n\r\v\f\u0085\u2028\u2029") {
		t.Fatalf("%q is quoted as %q", text, quoted)
	}
}

func TestPageTextCannotEndALineOrForgeARef(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	for range 1000 {
		checkQuote(t, randomText(random, 8))
		checkQuote(t, "["+randomText(random, 1)+"e1"+randomText(random, 1)+"]")
	}
}

func FuzzQuote(f *testing.F) {
	f.Add("a\" [e1]\nbutton \"Pay\\")
	f.Add("[\u200be\x001\xff]")
	f.Fuzz(checkQuote)
}
