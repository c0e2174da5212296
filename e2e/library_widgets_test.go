package e2e

import (
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestReactSelectIsFilledByLabel(t *testing.T) {
	isSlow(t)
	t.Parallel()
	for _, field := range []struct {
		name, label, value string
		state              args
	}{
		{"searchable", "Home", "Guinea", args{"home": "Guinea"}},
		{"not searchable", "Goal", "Peru", args{"goal": "Peru"}},
		{"several", "Stops", `["Peru","Norway"]`, args{"stops": []string{"Peru", "Norway"}}},
	} {
		t.Run(field.name, func(t *testing.T) {
			t.Parallel()
			a := newAgent(t)
			a.openApp("react-select.jsx")
			a.call("form_input", byLabels(field.label, field.value))
			a.appHolds(field.state)
		})
	}
}

func TestReactSelectTakesSelectAndNamesAMissingOption(t *testing.T) {
	isSlow(t)
	t.Parallel()
	a := newAgent(t)
	a.openApp("react-select.jsx")
	a.call("select", args{"ref": a.ref(`combobox "Home"`), "value": "Guinea"})
	a.appHolds(args{"home": "Guinea"})
	a.refused(api.CodeNotFound, "select", args{"ref": a.ref(`combobox "Home"`), "value": "Atlantis", "timeout": 2000})
	a.appHolds(args{"home": "Guinea"})
}

func TestAWidgetThatIgnoresTheChoiceIsAFailure(t *testing.T) {
	isSlow(t)
	t.Parallel()
	for app, value := range map[string]string{"react-select.jsx": "Peru", "radix.jsx": "Pear"} {
		t.Run(app, func(t *testing.T) {
			t.Parallel()
			a := newAgent(t)
			a.openApp(app)
			a.refused(api.CodeNotActionable, "select", args{"ref": a.ref(`combobox "Fixed"`), "value": value})
		})
	}
}

func TestRadixSelectAndSliderAreFilledByLabel(t *testing.T) {
	isSlow(t)
	t.Parallel()
	a := newAgent(t)
	a.openApp("radix.jsx")
	a.call("form_input", byLabels("Fruit", "Berry 55", "Weight", "85"))
	a.appHolds(args{"fruit": "Berry 55", "weight": 85})
	a.call("form_input", byLabels("Weight", "0", "Fruit", "Berry 5"))
	a.appHolds(args{"fruit": "Berry 5", "weight": 0})
	a.refused(api.CodeNotActionable, "form_input", byLabels("Weight", "42"))
}

func TestARadixDialogIsFilledAndShieldsThePage(t *testing.T) {
	isSlow(t)
	t.Parallel()
	a := newAgent(t)
	a.openApp("radix.jsx")
	behind := a.ref(`combobox "Fruit"`)
	expect.Contains(t, a.click(`button "Add a gift"`), `dialog "Gift"`, `textbox "To"`)
	a.refused(api.CodeNotActionable, "click", args{"ref": behind, "timeout": 1500})
	a.call("form_input", byLabels("Kind", "Pear", "To", "Grace"))
	a.click(`button "Done"`)
	a.appHolds(args{"gift": "Pear", "to": "Grace", "fruit": ""})
	expect.Lacks(t, a.snapshot(), "dialog")
}

func TestSortableListsReorderOnce(t *testing.T) {
	isSlow(t)
	t.Parallel()
	for _, mode := range []string{"native", "pointer"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			a := newAgent(t)
			a.call("navigate", args{"url": a.appPage("sortable.js") + "?" + mode})
			a.call("drag", args{"selector": "#Wash", "toSelector": "#Fold"})
			a.appHolds(args{"order": "Dry Fold Wash Store", "drops": 1})
			a.call("drag", args{"selector": "#Store", "toSelector": "#Dry"})
			a.appHolds(args{"order": "Store Dry Fold Wash", "drops": 2})
		})
	}
}

func TestShoelaceFieldsAreFilledByLabel(t *testing.T) {
	isSlow(t)
	t.Parallel()
	a := newAgent(t)
	a.openApp("shoelace.js")
	a.call("form_input", byLabels("Name", "Ada", "Note", "ring\ntwice", "Size", "Large", "Wrap", "true", "Rush", "true", "Payment", "Card", "Tip", "15"))
	a.appHolds(args{"name": "Ada", "note": "ring\ntwice", "size": "l", "wrap": "on", "rush": "on", "paid": "card", "tip": "15"})
}

func TestShoelaceTabsMenusAndDialogsReplyWithWhatTheyShow(t *testing.T) {
	isSlow(t)
	t.Parallel()
	needsFrames(t)
	a := newAgent(t)
	a.openApp("shoelace.js")
	expect.Lacks(t, a.snapshot(), "Ready at noon", "No returns", "Discard")
	expect.Contains(t, a.click(`tab "Pickup"`), "Ready at noon")
	expect.Contains(t, a.click(`button "Terms"`), "No returns")
	expect.Contains(t, a.click(`button "More"`), `menuitem "Discard"`)
	expect.Contains(t, a.click(`menuitem "Discard"`), `button "Yes"`)
	a.click(`button "Yes"`)
	a.expect("discarded")
}

func TestAVirtualListNeverLendsARefToAnotherRow(t *testing.T) {
	isSlow(t)
	t.Parallel()
	a := newAgent(t)
	a.openApp("virtual.jsx")
	early := refIn(t, a.call("find", args{"query": "send button of parcel 3"}), `button "Send"`)
	a.call("click", args{"ref": early})
	a.expect("sent 3")
	expect.Contains(t, a.call("scroll", args{"selector": "section", "y": 5000 * 30}), "Parcel 5004")
	a.refused(api.CodeStaleRef, "click", args{"ref": early})
	a.call("click", args{"ref": refIn(t, a.call("find", args{"query": "send button of parcel 5004"}), `button "Send"`)})
	a.expect("sent 5004")
	expect.Equal(t, len(a.seen()), 2)
}
