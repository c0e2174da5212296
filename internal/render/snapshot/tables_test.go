package snapshot

import (
	"strings"
	"testing"

	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestATableCannotGrowFarBeyondItsMarkup(t *testing.T) {
	for name, markup := range map[string]string{
		"one huge cell":       "<table><td colspan=1000 rowspan=1000>first<td>last</table>",
		"a wide and long one": "<table><tr>" + strings.Repeat("<td>first", 1000) + strings.Repeat("<tr><td>last", 1000),
		"many large ones":     strings.Repeat("<table><td colspan=300 rowspan=300>first<td>last</table>", 20),
	} {
		text, err := Text(wire.Markup{HTML: markup}, "markdown")
		expect.OK(t, err)
		if len(text) > 1<<20 || !strings.Contains(text, "first") || !strings.Contains(text, "last") {
			t.Errorf("%s: %d bytes of markup gave %d", name, len(markup), len(text))
		}
	}
}

func TestATableWithOrdinarySpansStaysATable(t *testing.T) {
	text, err := Text(wire.Markup{HTML: "<table><tr><th colspan=2>A<tr><td rowspan=2>B<td>C<tr><td>D"}, "markdown")
	expect.OK(t, err)
	expect.Equal(t, text, "| A |  |\n|---|---|\n| B | C |\n|  | D |")
}
