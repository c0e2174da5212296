package reading

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

var cursorInReply = regexp.MustCompile(`cursor "([^"]+)"`)

// readEveryPart follows cursors to the end. No tokenizer gets more than five bytes of these pages into a token.
func readEveryPart(a *harness.Agent, tool string, budget int) string {
	a.T.Helper()
	var all strings.Builder
	for arguments := (args{"maxTokens": budget}); ; {
		part := a.Call(tool, arguments)
		if len(part) > 5*budget {
			a.T.Fatalf("%d bytes are over a budget of %d tokens", len(part), budget)
		}
		all.WriteString(part + "\n")
		cursor := cursorInReply.FindStringSubmatch(part)
		if cursor == nil {
			return all.String()
		}
		arguments["cursor"] = cursor[1]
	}
}

func TestPagingLosesNothingAndRepeatsNothing(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	rows := harness.NumberedMarkup(400, `<tr><td>item%dx<td><button>Edit</button>`)
	harness.PageVariants{
		"a table":           `<table>` + rows + `</table>`,
		"from the middle":   `<nav style="position:fixed;right:0">Bar</nav><table>` + rows + `</table><script>scrollTo(0, 5000)</script>`,
		"an inner scroller": `<div id=s style="height:90vh;overflow:auto"><table>` + rows + `</table></div><script>s.scrollTop = 4000</script>`,
		"one paragraph":     `<p>` + harness.NumberedMarkup(400, "item%dx and a few more words. "),
		"a frame":           harness.SrcdocFrame("height=400", `<table>`+rows+`</table>`),
		"columns":           `<div style="display:flex"><div>` + harness.NumberedMarkup(400, "<p>Same</p><!--%d-->") + `</div><table>` + rows + `</table></div>`,
	}.Each(t, func(t *testing.T, a *harness.Agent) {
		for _, tool := range []string{"read_page", "get_page_text"} {
			all := readEveryPart(a, tool, 900)
			for i := range 400 {
				if count := strings.Count(all, fmt.Sprintf("item%dx", i)); count != 1 {
					t.Fatalf("%s gave item %d %d times", tool, i, count)
				}
			}
		}
	})
}

func TestALargePageIsReadFromTheViewportWithAnOutline(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	a := harness.AgentOnPage(t, `<h1>Ledger</h1><table>`+harness.NumberedMarkup(5000, `<tr id=r%[1]d><td>entry%[1]dx<td><button onclick="did(%[1]d)">Void</button>`)+
		`</table><footer><a href=/x>Imprint</a></footer><script>r3000.scrollIntoView()</script>`)
	snapshot := a.Call("read_page", args{"maxTokens": 1500})
	expect.Contains(t, snapshot, "entry3001x", `heading "Ledger"`, "cursor")
	expect.Lacks(t, snapshot, "entry5x")
	expect.Contains(t, a.Call("read_page", args{"ref": harness.RefIn(t, snapshot, "contentinfo")}), "Imprint")
	best := firstPageLine(a.Call("find", args{"query": "void button for entry4711x", "timeout": 120_000}))
	a.Call("click", args{"ref": harness.RefIn(t, best, "Void"), "timeout": 20000})
	a.Expect("4711")
}

func TestTheBudgetHoldsForDenseText(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<button>`+strings.Repeat("長", 3000)+`</button><p>`+strings.Repeat("春の海は静かだ。", 900))
	for _, tool := range []string{"read_page", "get_page_text"} {
		text := a.Call(tool, args{"maxTokens": 300})
		if dense := (len(text) - utf8.RuneCountInString(text)) / 2; dense > 300 || dense == 0 {
			t.Errorf("%s gave %d ideographs for 300 tokens:\n%s", tool, dense, text)
		}
	}
}

func TestADialogAtTheEndOfALargePageComesInTheFirstPart(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, harness.NumberedMarkup(3000, `<p>Paragraph %d</p>`)+`<div><div><div role=dialog style="position:fixed;top:30%;background:#eee"><button>Stay signed in</button></div></div></div>`)
	expect.Contains(t, a.Call("read_page", args{"maxTokens": 800}), "Stay signed in")
}

func TestADensePageShowsTheTopOfEachColumn(t *testing.T) {
	t.Parallel()
	column := func(name string) string {
		return `<div>` + harness.NumberedMarkup(600, `<div><a href="/%[1]d">`+name+` entry %[1]d of the catalogue</a></div>`) + `</div>`
	}
	a := harness.AgentOnPage(t, `<body style="display:flex;font:9px/10px serif">`+column("First")+column("Second")+column("Third")+column("Fourth"))
	first := a.Call("read_page", args{})
	expect.Contains(t, first, "First entry 1 ", "Second entry 1 ", "Third entry 1 ", "Fourth entry 1 ")
	expect.Lacks(t, first, "First entry 390 ")
}
