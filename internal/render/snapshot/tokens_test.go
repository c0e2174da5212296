package snapshot

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

// randomText strings together up to so many pieces, of every kind that costs or is escaped differently.
func randomText(random *rand.Rand, most int) string {
	pieces := []string{
		" ", " ", "\n", "\r", "\t", "the", "Button", "XML", "xkcdqz", "2048", "7", `"`, `\`, "[", "e", "]", "[e1", "/", "é", "世界", "😀",
		"\u200b", "\u2028", "\u0085", "\U000e0041", strings.Repeat("long ", 60), strings.Repeat("語", 150),
	}
	var text strings.Builder
	for range random.IntN(most + 1) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func TestTakeCutsWhereAReaderWould(t *testing.T) {
	line := "one two three\n"
	for _, c := range []struct {
		text   string
		budget int
		want   string
	}{
		{"", 10, ""},
		{line + line, 2 * Tokens(line), line + line},
		{line + line, 2*Tokens(line) - 1, line},
		{"one two seventeen", Tokens("one two seven"), "one two "},
		{"世界", 0, "世"},
		{"世界", -5, "世"},
	} {
		expect.Equal(t, Take(c.text, c.budget), c.want)
	}
}

// checkPaging reads a text in parts, as a cursor does.
func checkPaging(t *testing.T, text string, budget int) {
	t.Helper()
	for rest := text; rest != ""; {
		part := Take(rest, budget)
		if part == "" || !strings.HasPrefix(rest, part) || !utf8.ValidString(part) {
			t.Fatalf("%q is no start of %q", part, rest)
		}
		if Tokens(part) > budget && utf8.RuneCountInString(part) > 1 {
			t.Fatalf("%q costs %d of %d", part, Tokens(part), budget)
		}
		if Tokens(rest) <= budget && part != rest {
			t.Fatalf("%q fits in %d, but was cut", rest, budget)
		}
		rest = rest[len(part):]
	}
}

func TestPagingKeepsToTheBudgetAndLosesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		checkPaging(t, randomText(random, 60), 1+random.IntN(400))
	}
}

func FuzzTake(f *testing.F) {
	f.Add("button \"Save\" [e12]\n  世界 😀 a1b2\n\n", uint8(5))
	f.Fuzz(func(t *testing.T, text string, budget uint8) {
		checkPaging(t, strings.ToValidUTF8(text, "?"), int(budget))
	})
}
