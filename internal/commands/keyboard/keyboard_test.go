package keyboard

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func key(name, code string, keyCode int, text string, modifiers int) wire.Key {
	return wire.Key{Key: name, Code: code, KeyCode: keyCode, Text: text, Modifiers: modifiers}
}

func TestParseReadsChordsAsPeopleWriteThem(t *testing.T) {
	for _, c := range []struct {
		chords []string
		want   wire.Key
	}{
		{[]string{"Enter", "return", " ENTER "}, key("Enter", "Enter", 13, "\r", 0)},
		{[]string{"PageDown", "page down", "page_down", "PgDn"}, key("PageDown", "PageDown", 34, "", 0)},
		{[]string{" ", "Space"}, key(" ", "Space", 32, " ", 0)},
		{[]string{"F12", "f12"}, key("F12", "F12", 123, "", 0)},
		{[]string{"Control", "ctrl"}, key("Control", "ControlLeft", 17, "", 0)},
		{[]string{"f"}, key("f", "KeyF", 70, "f", 0)},
		{[]string{"é"}, key("é", "", 0, "é", 0)},
		{[]string{"-", "minus"}, key("-", "Minus", 189, "-", 0)},
		{[]string{"A", "Shift+a"}, key("A", "KeyA", 65, "A", shift)},
		{[]string{"!", "Shift+1"}, key("!", "Digit1", 49, "!", shift)},
		{[]string{"+", "plus", "Shift+="}, key("+", "Equal", 187, "+", shift)},
		{[]string{"Control+a", "ctrl+A", "Ctrl + a"}, key("a", "KeyA", 65, "", control)},
		{[]string{"Control++"}, key("+", "Equal", 187, "", control|shift)},
		{[]string{"cmd+option+shift+Tab"}, key("Tab", "Tab", 9, "", meta|alt|shift)},
	} {
		for _, chord := range c.chords {
			t.Run(chord, func(t *testing.T) {
				got, err := Parse(chord, nil)
				expect.OK(t, err)
				expect.Equal(t, got, c.want)
			})
		}
	}
}

func TestParseAddsTheListedModifiers(t *testing.T) {
	got, err := Parse("Shift+z", []string{"ctrl, Alt"})
	expect.OK(t, err)
	expect.Equal(t, got, key("Z", "KeyZ", 90, "", control|alt|shift))
}

func TestParseRefusesWhatIsNoKey(t *testing.T) {
	for chord, want := range map[string]string{
		"": "no key", "Control+": "no key", "F13": "no key", "12": "no key", "😀": "no key",
		"hello": "use type", "Entr": `Did you mean "Enter"?`, "Hyper+a": `"Hyper" is no modifier`,
	} {
		t.Run(chord, func(t *testing.T) {
			_, err := Parse(chord, nil)
			expect.Failure(t, err, api.CodeBadRequest, want)
		})
	}
}

func TestSpellInsertsWhatNoKeyTypes(t *testing.T) {
	tail := strings.Repeat("b", maxKeystrokes)
	// Brackets mark what is inserted.
	for text, want := range map[string]string{
		"Hi, 世界":      "Hi, 世界",
		"a\r\n\tb":    "a[\r\n\t]b",
		"cafe\u0301s": "caf[e\u0301]s",
		"a👩\u200d⚕b":  "a[👩\u200d⚕]b",
		"aa" + tail:   "[aa]" + tail,
	} {
		var got strings.Builder
		for _, stroke := range Spell(text) {
			if stroke.Key == "" {
				stroke.Text = "[" + stroke.Text + "]"
			}
			got.WriteString(stroke.Text)
		}
		expect.Equal(t, got.String(), want)
	}
}

func TestEveryASCIICharacterHasAKeyOfItsOwn(t *testing.T) {
	seen := map[[2]int]rune{}
	for r := ' '; r <= '~'; r++ {
		stroke := Spell(string(r))[0]
		place := [2]int{stroke.KeyCode, stroke.Modifiers}
		if stroke.Code == "" || seen[place] != 0 {
			t.Errorf("%q is %+v, which is no key or that of %q", r, stroke, seen[place])
		}
		seen[place] = r
	}
}

func FuzzParse(f *testing.F) {
	for _, chord := range []string{"Enter", "ctrl+shift+a", "Control++", "f5", "+", " "} {
		f.Add(chord, "")
	}
	f.Fuzz(func(t *testing.T, chord, modifier string) {
		got, err := Parse(chord, []string{modifier})
		if err != nil {
			expect.Failure(t, err, api.CodeBadRequest)
		} else if got.Key == "" || got.Modifiers&^shift != 0 && got.Text != "" {
			t.Fatalf("%+v has no name, or is a shortcut that types", got)
		}
	})
}

func FuzzSpell(f *testing.F) {
	f.Add("Hello,\nwörld e\u0301 👩\u200d⚕️\t")
	f.Add(strings.Repeat("long ", 100))
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip("text arrives as JSON")
		}
		var entered strings.Builder
		strokes := Spell(text)
		for _, stroke := range strokes {
			if stroke.Key != "" && strings.ContainsAny(stroke.Text, "\r\n\t") {
				t.Fatalf("%+v would submit or leave the field", stroke)
			}
			entered.WriteString(stroke.Text)
		}
		expect.Equal(t, entered.String(), text)
		expect.Equal(t, len(strokes) <= maxKeystrokes+1, true)
	})
}
