package actions

import (
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestReactControlledFieldsReachTheAppState(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	a.OpenApp("react.jsx")
	expect.Contains(t, a.Call("form_input", harness.ByLabels("Name", "Zoë 李", "Day", "2031-05-06", "Room", "Double", "Agreed", "true")), `button "Book"`)
	a.AppHolds(args{"name": "Zoë 李", "day": "2031-05-06", "room": "d", "agreed": true})
	expect.Lacks(t, a.Snapshot(), "disabled")
	a.Call("type", args{"ref": a.Ref(`"Name"`), "text": " Jr"})
	a.AppHolds(args{"name": "Zoë 李 Jr"})
	a.Call("form_input", harness.ByLabels("Name", "", "Day", "", "Agreed", "false"))
	a.AppHolds(args{"name": "", "day": "", "agreed": false})
}

func TestReactRewritingAValueIsReported(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	a.OpenApp("react.jsx")
	expect.Contains(t, a.Call("type", args{"ref": a.Ref(`"Code"`), "text": "ab1"}), `value="AB1"`)
	expect.Contains(t, a.Refused(api.CodeNotActionable, "type", args{"ref": a.Ref(`"Digits"`), "text": "a1b2"}), `"12"`)
}

func TestReactRefusingAValueIsAFailure(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	a.OpenApp("react.jsx")
	for label, value := range map[string]string{"Fixed text": "other", "Fixed day": "2031-05-06", "Fixed box": "true", "Fixed list": "Two"} {
		a.Refused(api.CodeNotActionable, "form_input", harness.ByLabels(label, value))
	}
	// The old value contains the new one.
	a.Refused(api.CodeNotActionable, "form_input", harness.ByLabels("Fixed text", "fix"))
}

func TestVueModelsFollowAFilledForm(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	a.OpenApp("vue.js")
	reply := a.Call("form_input", harness.ByLabels("Name", "Ada", "Age", "36", "Size", "Large", "Basil", "true", "Payment", "Card", "Note", "ring\ntwice"))
	expect.Contains(t, reply, "Order for Ada")
	a.AppHolds(args{"name": "Ada", "note": "ring\ntwice", "age": 36, "size": "l", "toppings": []string{"Basil"}, "paid": "Card"})
}

func TestInputMasksTakeBareAndFormattedText(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	a.OpenApp("mask.js")
	expect.Contains(t, a.Call("type", args{"ref": a.Ref(`"Phone"`), "text": "5550104477"}), `(555) 010-4477`)
	expect.Contains(t, a.Call("type", args{"ref": a.Ref(`"Start"`), "text": "06052031"}), `06/05/2031`)
	expect.Contains(t, a.Call("type", args{"ref": a.Ref(`"Amount"`), "text": "1234567.5"}), `1,234,567.5`)
	a.AppHolds(args{"phone": "5550104477", "start": "06052031", "amount": "1234567.5"})
	a.Call("form_input", harness.ByLabels("Phone", "(555) 010-9911", "Start", "01/02/2032", "Amount", "9000"))
	a.AppHolds(args{"phone": "5550109911", "start": "01022032", "amount": "9000"})
	a.Call("form_input", harness.ByLabels("Phone", "", "Start", "", "Amount", ""))
	a.AppHolds(args{"phone": "", "start": "", "amount": ""})
}

func TestAnInputMaskDroppingTextIsAFailure(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	a.OpenApp("mask.js")
	a.Refused(api.CodeNotActionable, "form_input", harness.ByLabels("Phone", "555010447799"))
	a.Refused(api.CodeNotActionable, "form_input", harness.ByLabels("Start", "tomorrow"))
}
