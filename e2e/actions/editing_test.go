package actions

import (
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

// modelEditor saves only the paragraphs that it has made itself.
const modelEditor = `<div id=e contenteditable role=textbox aria-label=Text style="min-height:120px"><p><br></p></div><button onclick="did(own.map(p => p.textContent))">Save</button>
	<script>const own = [e.firstChild]; e.onkeydown = k => { if (k.key != "Enter") return; k.preventDefault();
		own.push(e.appendChild(document.createElement("p"))); own.at(-1).innerHTML = "<br>"; getSelection().collapse(own.at(-1), 0) }</script>`

func TestLineBreaksReachAnEditorsOwnModel(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, modelEditor)
	a.Call("type", args{"name": "Text", "text": "red\ngreen (a\nblue"})
	a.Call("type", args{"name": "Text", "text": "lime", "replace": "green"})
	a.Click(`button "Save"`)
	a.Expect("red,lime (a,blue")
}

func TestAPieceToReplaceMustOccurOnce(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<textarea aria-label=Text>a lamp, a lamp, a desk</textarea>`)
	a.Refused(api.CodeAmbiguous, "type", args{"name": "Text", "text": "x", "replace": "lamp"})
	a.Refused(api.CodeNotFound, "type", args{"name": "Text", "text": "x", "replace": "sofa"})
	expect.Contains(t, a.Call("type", args{"name": "Text", "text": "chair", "replace": "desk"}), "a lamp, a lamp, a chair")
}

func TestASelectionIsShownWithItsFormatting(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<div contenteditable aria-label=Text>one <b>brass</b> lamp</div>`)
	expect.Contains(t, a.Call("text_select", args{"name": "Text", "text": "brass"}), `"brass"`, "bold")
	a.Call("text_select", args{"name": "Text", "text": "lamp", "caret": "before"})
	expect.Contains(t, a.Call("type", args{"text": "desk "}), "one brass desk lamp")
}

func TestTypingReachesWhatHasNoFieldInSight(t *testing.T) {
	t.Parallel()
	harness.PageVariants{
		"a terminal": `<pre id=out>$ </pre><textarea aria-label=Target style="position:absolute;left:-9999em;opacity:0"
			onkeypress="event.preventDefault(); out.append(event.key); did(out.textContent.slice(2))"></textarea>`,
		"a cell": `<div role=grid><div role=row><div role=gridcell aria-label=Target tabindex=-1 onkeydown="if (event.key == 'F2') { innerHTML = '<input oninput=did(value)>'; firstChild.focus() }">0</div></div></div>`,
		"an editor's sink": `<div class=CodeMirror style="height:60px"><div style="overflow:hidden;width:3px;height:0"><textarea aria-label=Target oninput="did(line.textContent = value)"></textarea></div>
			<div class=CodeMirror-code><pre id=line class=CodeMirror-line></pre></div></div>`,
	}.Each(t, func(t *testing.T, a *harness.Agent) {
		expect.Lacks(t, a.Call("type", args{"name": "Target", "text": "ls"}), "unconfirmed")
		a.Expect("ls")
	})
}

func TestAnEditorThatFocusedItselfHearsOfIt(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<div id=e contenteditable role=textbox aria-label=Text onfocus="isLive = true" oninput="if (isLive) did(textContent)">old</div><script>var isLive; e.focus()</script>`)
	a.Call("type", args{"name": "Text", "text": "new", "replace": "old"})
	a.Expect("new")
}
