package snapshot

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestDiffWording(t *testing.T) {
	text := func(name string) wire.Line { return wire.Line{Name: name} }
	item := func(name string, ref int) wire.Line { return wire.Line{Role: "listitem", Name: name, Ref: ref} }
	button := wire.Line{Depth: 1, Role: "button", Name: "Remove", Ref: 9}
	focused := button
	focused.States = []string{"focused"}
	for name, c := range map[string]struct {
		before, after []wire.Line
		want          string
	}{
		"a count and its plural":  {[]wire.Line{text("1 item left")}, []wire.Line{text("2 items left")}, `~ "2 items left"`},
		"other words":             {[]wire.Line{text("Saving")}, []wire.Line{text("Failed")}, "- \"Saving\"\n+ \"Failed\""},
		"a live message":          {[]wire.Line{{Role: "status", Name: "Saving"}}, []wire.Line{{Role: "status", Name: "Saved"}}, `~ status "Saved"`},
		"the focus alone":         {[]wire.Line{button}, []wire.Line{focused}, ""},
		"a row that moved":        {[]wire.Line{item("A", 1), item("B", 2), item("C", 3)}, []wire.Line{item("B", 2), item("C", 3), item("A", 1)}, `~ listitem "A" [e1] moved after "C"`},
		"a row with its button":   {[]wire.Line{item("Milk", 1), button}, nil, `- listitem "Milk" [e1]`},
		"a child of another line": {[]wire.Line{item("Tea", 2)}, []wire.Line{item("Milk", 1), item("Tea", 2), button}, "+ listitem \"Milk\" [e1]\n+ button \"Remove\" [e9]"},
	} {
		t.Run(name, func(t *testing.T) {
			expect.Equal(t, Changes([]wire.Change{{Before: c.before, After: c.after}}, 900), c.want)
		})
	}
}

func TestADiffAppliedGivesTheNewLines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var before, after []wire.Line
		for ref := 1; ref <= random.IntN(60); ref++ {
			line := wire.Line{Role: "textbox", Ref: ref}
			if random.IntN(5) > 0 {
				before = append(before, line)
			}
			line.Value = strings.Repeat("x", random.IntN(5)/4)
			if random.IntN(5) > 0 {
				after = append(after, line)
			}
		}
		applied := slices.Clone(before)
		for _, edit := range Diff(before, after) {
			if edit.Mark != '+' {
				applied = slices.DeleteFunc(applied, func(line wire.Line) bool { return line.Ref == edit.Line.Ref })
			}
			if edit.Mark != '-' {
				applied = append(applied, edit.Line)
			}
		}
		slices.SortFunc(applied, func(a, b wire.Line) int { return a.Ref - b.Ref })
		expect.Equal(t, Render(applied), Render(after))
	}
}

func TestSplitProseKeepsEveryCharacter(t *testing.T) {
	for _, piece := range []string{"A sentence. ", "word ", "字", "x", "🙂", "line\n"} {
		whole := strings.TrimSpace(strings.Repeat(piece, 3000))
		var joined string
		for _, line := range SplitProse([]wire.Line{{Name: whole}}) {
			if len(line.Name) > maxParagraph || strings.ToValidUTF8(line.Name, "") != line.Name {
				t.Fatalf("a bad part of %q: %q", piece, line.Name)
			}
			joined += line.Name
		}
		expect.Equal(t, strings.ReplaceAll(joined, " ", ""), strings.ReplaceAll(whole, " ", ""))
	}
}

func TestAMessageThatTheChangesShowIsNotSaidAgain(t *testing.T) {
	changes := "+ alert \"Saved.\"\n+   link \"Undo it\" [e4]\n+ \"Lamp was sold\""
	expect.Equal(t, Unsaid([]string{"Saved. Undo it", "Lamp was saved"}, changes), []string{"Lamp was saved"})
}
