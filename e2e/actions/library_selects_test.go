package actions

import (
	"testing"

	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const countries = `<option value="">Choose<option value=at>Austria<option value=ng>Nigeria<option value=ne>Niger<option value=pt>Portugal`

// onLibraryPage opens markup that refers to npm packages under /npm/.
func onLibraryPage(t *testing.T, markup string) *harness.Agent {
	t.Helper()
	a := harness.NewAgent(t)
	a.ServeFolder("/npm/", "node_modules")
	a.Open(markup)
	return a
}

func TestWidgetsOverAHiddenSelectEndUpHoldingWhatWasAsked(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	const selects = `<div><label for=a>Country</label><select id=a style="width:300px">` + countries + `</select></div>
		<div><label for=b>Visited</label><select id=b multiple style="width:300px">` + countries + `</select></div>`
	for name, setUp := range map[string]string{
		"select2": `<link rel=stylesheet href=/npm/select2/dist/css/select2.css><script src=/npm/jquery/dist/jquery.js></script>
			<script src=/npm/select2/dist/js/select2.js></script><script>$("select").select2()</script>`,
		"tom-select": `<link rel=stylesheet href=/npm/tom-select/dist/css/tom-select.css><script src=/npm/tom-select/dist/js/tom-select.base.js></script>
			<script>new TomSelect(a); new TomSelect(b)</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := onLibraryPage(t, selects+setUp)
			a.Call("form_input", harness.ByLabels("Country", "pt", "Visited", "Niger"))
			// A second click would take Niger out again, or add Nigeria.
			expect.Contains(t, a.Call("form_input", harness.ByLabels("Visited", `["Niger","Austria"]`)), "Austria")
			expect.Equal(t, a.InPage(`[a.value, ...[...b.selectedOptions].map((option) => option.value).sort()]`), `["pt","at","ne"]`)
		})
	}
}

func TestStagedDialogsAndToastsAreInTheReply(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	a := onLibraryPage(t, `<link rel=stylesheet href=/npm/bootstrap/dist/css/bootstrap.css><script src=/npm/bootstrap/dist/js/bootstrap.bundle.js></script>
		<button onclick="new bootstrap.Toast(toast).show()">Notify</button><div id=toast class=toast role=alert>Saved it</div>
		<button data-bs-toggle=modal data-bs-target=#m>Edit</button>
		<div class="modal fade" id=m><div class=modal-dialog><div class=modal-content><label>Nickname <input></label></div></div></div>`)
	expect.Contains(t, a.Click(`button "Notify"`), "Saved it")
	expect.Contains(t, a.Click(`button "Edit"`), `textbox "Nickname"`)
}
