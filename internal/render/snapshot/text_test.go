package snapshot

import (
	"html"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func FuzzText(f *testing.F) {
	f.Add("<h1>Title</h1><p>Some <b>bold</b>\u200b text, and <a href=/x>a link</a>.</p><pre> a\n b</pre>", "https://example.com/")
	f.Add("<table><tr><th>A<td colspan=2><p>1<p>2<tr><td><table><td>世界</table></table><ol start=3><li><del>x", "%")
	f.Fuzz(func(t *testing.T, markup, address string) {
		// Markup arrives as JSON, which has only whole characters.
		markup = strings.ToValidUTF8(markup, "?")
		for _, format := range []string{"text", "markdown", "article"} {
			if text, err := Text(wire.Markup{HTML: markup, Navigation: api.Navigation{URL: address}}, format); err == nil && !utf8.ValidString(text) {
				t.Fatalf("as %s, %q gave %q", format, markup, text)
			}
		}
	})
}

func FuzzTextKeepsEveryWord(f *testing.F) {
	f.Add(" one\u00a0two <b>&amp;\n世\u200b界 a|b")
	f.Fuzz(func(t *testing.T, prose string) {
		prose = strings.ReplaceAll(strings.ToValidUTF8(prose, "?"), "\x00", "")
		for _, around := range []string{"<p>", "<pre>", "<table><td>"} {
			text, err := Text(wire.Markup{HTML: around + html.EscapeString(prose)}, "text")
			expect.OK(t, err)
			want := words.Visible(prose)
			// A bar is what parts the cells.
			if around == "<table><td>" {
				want = strings.ReplaceAll(want, "|", "¦")
			}
			expect.Equal(t, strings.Fields(text), strings.Fields(want))
		}
	})
}
