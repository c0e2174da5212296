package actions

import (
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestReactSelectIsFilledByLabel(t *testing.T) {
	harness.IsSlow(t)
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
			a := harness.NewAgent(t)
			a.OpenApp("react-select.jsx")
			a.Call("form_input", harness.ByLabels(field.label, field.value))
			a.AppHolds(field.state)
		})
	}
}

func TestReactSelectTakesSelectAndNamesAMissingOption(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	a := harness.NewAgent(t)
	a.OpenApp("react-select.jsx")
	a.Call("select", args{"ref": a.Ref(`combobox "Home"`), "value": "Guinea"})
	a.AppHolds(args{"home": "Guinea"})
	a.Refused(api.CodeNotFound, "select", args{"ref": a.Ref(`combobox "Home"`), "value": "Atlantis", "timeout": 2000})
	a.AppHolds(args{"home": "Guinea"})
}

func TestAWidgetThatIgnoresTheChoiceIsAFailure(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	for app, value := range map[string]string{"react-select.jsx": "Peru", "radix.jsx": "Pear"} {
		t.Run(app, func(t *testing.T) {
			t.Parallel()
			a := harness.NewAgent(t)
			a.OpenApp(app)
			a.Refused(api.CodeNotActionable, "select", args{"ref": a.Ref(`combobox "Fixed"`), "value": value})
		})
	}
}

func TestRadixSelectAndSliderAreFilledByLabel(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	a := harness.NewAgent(t)
	a.OpenApp("radix.jsx")
	a.Call("form_input", harness.ByLabels("Fruit", "Berry 55", "Weight", "85"))
	a.AppHolds(args{"fruit": "Berry 55", "weight": 85})
	a.Call("form_input", harness.ByLabels("Weight", "0", "Fruit", "Berry 5"))
	a.AppHolds(args{"fruit": "Berry 5", "weight": 0})
	a.Refused(api.CodeNotActionable, "form_input", harness.ByLabels("Weight", "42"))
}

func TestARadixDialogIsFilledAndShieldsThePage(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	a := harness.NewAgent(t)
	a.OpenApp("radix.jsx")
	behind := a.Ref(`combobox "Fruit"`)
	expect.Contains(t, a.Click(`button "Add a gift"`), `dialog "Gift"`, `textbox "To"`)
	a.Refused(api.CodeNotActionable, "click", args{"ref": behind, "timeout": 1500})
	a.Call("form_input", harness.ByLabels("Kind", "Pear", "To", "Grace"))
	a.Click(`button "Done"`)
	a.AppHolds(args{"gift": "Pear", "to": "Grace", "fruit": ""})
	expect.Lacks(t, a.Snapshot(), "dialog")
}

func TestSortableListsReorderOnce(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	for _, mode := range []string{"native", "pointer"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			a := harness.NewAgent(t)
			a.Call("navigate", args{"url": a.AppPage("sortable.js") + "?" + mode})
			a.Call("drag", args{"selector": "#Wash", "toSelector": "#Fold"})
			a.AppHolds(args{"order": "Dry Fold Wash Store", "drops": 1})
			a.Call("drag", args{"selector": "#Store", "toSelector": "#Dry"})
			a.AppHolds(args{"order": "Store Dry Fold Wash", "drops": 2})
		})
	}
}

func TestShoelaceFieldsAreFilledByLabel(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	a := harness.NewAgent(t)
	a.OpenApp("shoelace.js")
	a.Call("form_input", harness.ByLabels("Name", "Ada", "Note", "ring\ntwice", "Size", "Large", "Wrap", "true", "Rush", "true", "Payment", "Card", "Tip", "15"))
	a.AppHolds(args{"name": "Ada", "note": "ring\ntwice", "size": "l", "wrap": "on", "rush": "on", "paid": "card", "tip": "15"})
}

func TestShoelaceTabsMenusAndDialogsReplyWithWhatTheyShow(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	harness.NeedsFrames(t)
	a := harness.NewAgent(t)
	a.OpenApp("shoelace.js")
	expect.Lacks(t, a.Snapshot(), "Ready at noon", "No returns", "Discard")
	expect.Contains(t, a.Click(`tab "Pickup"`), "Ready at noon")
	expect.Contains(t, a.Click(`button "Terms"`), "No returns")
	expect.Contains(t, a.Click(`button "More"`), `menuitem "Discard"`)
	expect.Contains(t, a.Click(`menuitem "Discard"`), `button "Yes"`)
	a.Click(`button "Yes"`)
	a.Expect("discarded")
}

func TestAVirtualListNeverLendsARefToAnotherRow(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	a := harness.NewAgent(t)
	a.OpenApp("virtual.jsx")
	early := harness.RefIn(t, a.Call("find", args{"query": "send button of parcel 3"}), `button "Send"`)
	a.Call("click", args{"ref": early})
	a.Expect("sent 3")
	expect.Contains(t, a.Call("scroll", args{"selector": "section", "y": 5000 * 30}), "Parcel 5004")
	a.Refused(api.CodeStaleRef, "click", args{"ref": early})
	a.Call("click", args{"ref": harness.RefIn(t, a.Call("find", args{"query": "send button of parcel 5004"}), `button "Send"`)})
	a.Expect("sent 5004")
	expect.Equal(t, len(a.Seen()), 2)
}
