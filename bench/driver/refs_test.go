package driver

import (
	"testing"

	"github.com/tabwire/tabwire/bench/arena"
)

func TestCheckboxOfARow(t *testing.T) {
	cases := []struct {
		name, page, want string
		dialect          arena.Dialect
	}{
		{"named by its row", "checkbox [e1]\nlistitem \"Tea\" [e2]\n  checkbox [e3] in \"Tea\"", "e3", tabwireDialect},
		{"under its list item", "checkbox [e1]\nlistitem \"Tea\" [e2]\n  checkbox \"✔\" [e3]", "e3", tabwireDialect},
		{"above its text", "uid=1_3 checkbox\nuid=1_4 checkbox\nuid=1_5 \"Tea\"", "1_4", devtoolsDialect},
		{"above its label", "- checkbox [ref=e6]\n- LabelText\n  - StaticText \"Tea\"", "e6", agentBrowserDialect},
		{"no such row", "- checkbox [ref=e6]", "", agentBrowserDialect},
	}
	for _, c := range cases {
		known := Seen{Dialect: c.dialect}
		known.Add(c.page, true)
		if got := known.Find(CheckboxOf("Tea"), 0); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestADiffVoidsOnlyWhatItRemoves(t *testing.T) {
	known := Seen{Dialect: tabwireDialect}
	known.Add("button \"Save\" [e1]\nbutton \"Undo\" [e2]", true)
	known.Add("- button \"Save\" [e1]", false)
	if save, undo := known.Find(Named("button", "Save"), 0), known.Find(Named("button", "Undo"), 0); save != "" || undo != "e2" {
		t.Errorf("got Save %q and Undo %q, want none and e2", save, undo)
	}
}
