package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

// inEachEditor runs the steps in an empty editor of each kind, with its ref.
func inEachEditor(t *testing.T, steps func(a *agent, ref string)) {
	t.Helper()
	for _, editor := range []string{"prosemirror", "lexical", "codemirror", "monaco"} {
		t.Run(editor, func(t *testing.T) {
			t.Parallel()
			a := newAgent(t)
			a.openApp(editor + ".js")
			steps(a, a.ref(`textbox "Draft`))
		})
	}
}

func TestRealEditorsTakeALineThenMoreThenNothing(t *testing.T) {
	isSlow(t)
	t.Parallel()
	inEachEditor(t, func(a *agent, ref string) {
		const line = `greet("Zoë", [1, 2]) // 你好 🙂`
		a.call("type", args{"ref": ref, "text": line})
		a.appHolds(line)
		a.call("press_key", args{"key": "Home"})
		a.call("type", args{"ref": ref, "text": " and more"})
		a.appHolds(line + " and more")
		expect.Contains(a.t, a.snapshot(), "and more")
		a.call("type", args{"ref": ref, "text": "", "clear": true})
		a.appHolds("")
		// An editor answers an opening bracket with a closing one.
		a.call("type", args{"ref": ref, "text": "if (ready) {"})
		a.appHolds("if (ready) {")
	})
}

func TestRealEditorsKeepIndentationAndBrackets(t *testing.T) {
	isSlow(t)
	t.Parallel()
	inEachEditor(t, func(a *agent, ref string) {
		const code = "function sum(list) {\n  if (list) {\n    return [list[0], \"x\"];\n  }\n\n}"
		a.call("type", args{"ref": ref, "text": code})
		a.appHolds(code)
		a.call("type", args{"ref": ref, "text": "\nsum([]);"})
		a.appHolds(code + "\nsum([]);")
		a.call("form_input", byLabels("Draft", "one\n  two"))
		a.appHolds("one\n  two")
	})
}

func TestRealEditorsTakeMoreLinesThanTheyShow(t *testing.T) {
	isSlow(t)
	t.Parallel()
	var lines []string
	for i := range 300 {
		lines = append(lines, fmt.Sprint("step", i, "();"))
	}
	long := strings.Join(lines, "\n")
	inEachEditor(t, func(a *agent, ref string) {
		a.call("type", args{"ref": ref, "text": long})
		a.appHolds(long)
		a.call("press_key", args{"key": "Control+Home"})
		a.call("type", args{"ref": ref, "text": " // end"})
		a.appHolds(long + " // end")
		a.call("type", args{"ref": ref, "text": "short", "clear": true})
		a.appHolds("short")
	})
}
