package e2e

import (
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestReactControlledFieldsReachTheAppState(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	a.openApp("react.jsx")
	expect.Contains(t, a.call("form_input", byLabels("Name", "Zoë 李", "Day", "2031-05-06", "Room", "Double", "Agreed", "true")), `button "Book"`)
	a.appHolds(args{"name": "Zoë 李", "day": "2031-05-06", "room": "d", "agreed": true})
	expect.Lacks(t, a.snapshot(), "disabled")
	a.call("type", args{"ref": a.ref(`"Name"`), "text": " Jr"})
	a.appHolds(args{"name": "Zoë 李 Jr"})
	a.call("form_input", byLabels("Name", "", "Day", "", "Agreed", "false"))
	a.appHolds(args{"name": "", "day": "", "agreed": false})
}

func TestReactRewritingAValueIsReported(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	a.openApp("react.jsx")
	expect.Contains(t, a.call("type", args{"ref": a.ref(`"Code"`), "text": "ab1"}), `value="AB1"`)
	expect.Contains(t, a.refused(api.CodeNotActionable, "type", args{"ref": a.ref(`"Digits"`), "text": "a1b2"}), `"12"`)
}

func TestReactRefusingAValueIsAFailure(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	a.openApp("react.jsx")
	for label, value := range map[string]string{"Fixed text": "other", "Fixed day": "2031-05-06", "Fixed box": "true", "Fixed list": "Two"} {
		a.refused(api.CodeNotActionable, "form_input", byLabels(label, value))
	}
	// The old value contains the new one.
	a.refused(api.CodeNotActionable, "form_input", byLabels("Fixed text", "fix"))
}

func TestVueModelsFollowAFilledForm(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	a.openApp("vue.js")
	reply := a.call("form_input", byLabels("Name", "Ada", "Age", "36", "Size", "Large", "Basil", "true", "Payment", "Card", "Note", "ring\ntwice"))
	expect.Contains(t, reply, "Order for Ada")
	a.appHolds(args{"name": "Ada", "note": "ring\ntwice", "age": 36, "size": "l", "toppings": []string{"Basil"}, "paid": "Card"})
}

func TestInputMasksTakeBareAndFormattedText(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	a.openApp("mask.js")
	expect.Contains(t, a.call("type", args{"ref": a.ref(`"Phone"`), "text": "5550104477"}), `(555) 010-4477`)
	expect.Contains(t, a.call("type", args{"ref": a.ref(`"Start"`), "text": "06052031"}), `06/05/2031`)
	expect.Contains(t, a.call("type", args{"ref": a.ref(`"Amount"`), "text": "1234567.5"}), `1,234,567.5`)
	a.appHolds(args{"phone": "5550104477", "start": "06052031", "amount": "1234567.5"})
	a.call("form_input", byLabels("Phone", "(555) 010-9911", "Start", "01/02/2032", "Amount", "9000"))
	a.appHolds(args{"phone": "5550109911", "start": "01022032", "amount": "9000"})
	a.call("form_input", byLabels("Phone", "", "Start", "", "Amount", ""))
	a.appHolds(args{"phone": "", "start": "", "amount": ""})
}

func TestAnInputMaskDroppingTextIsAFailure(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	a.openApp("mask.js")
	a.refused(api.CodeNotActionable, "form_input", byLabels("Phone", "555010447799"))
	a.refused(api.CodeNotActionable, "form_input", byLabels("Start", "tomorrow"))
}
