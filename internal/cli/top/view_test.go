package top

import (
	"image"
	"image/color"
	"regexp"
	"strings"
	"testing"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const hostile = "a\x1b[2J\x1b[5m\x1b]52;c;eA==\a\u009b31m\r\n\b\x00\x7f\xff\u202e\u2028 台灯 👨‍👩‍👧 ❤️ 👍🏽 🇵🇹 1️⃣ e\u0301 हिन्दी "

// ownStyles leaves out blinking, which the hostile text asks for.
var ownStyles = regexp.MustCompile(`\x1b\[(|[127]|91|3[23]|1;36|1;7;33|38;2;[0-9;]+)m`)

func textOf(lines []string) string { return ownStyles.ReplaceAllString(strings.Join(lines, "\n"), "") }

func checkScreen(t *testing.T, m *model) {
	t.Helper()
	lines := strings.Split(textOf(m.screen()), "\n")
	expect.Equal(t, len(lines), m.height)
	for _, line := range lines {
		if widthOf(line) != m.width || strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsGraphic(r) }) {
			t.Fatalf("at %d×%d, this line is %d wide or has a control character: %q", m.width, m.height, widthOf(line), line)
		}
	}
}

func checkEveryView(t *testing.T, text string, s size) {
	t.Helper()
	m := newRig().model
	m.status.Browsers = []api.Browser{{Name: text, Paused: true}, {Name: "other"}}
	m.listing.tabs = []tab{{api.Tab{ID: 1, Title: text, URL: text, Session: text}, text}}
	m.selected, m.hasColor = m.listing.tabs[0].key(), s.width%2 == 0
	m.sight = preview{picture: image.NewRGBA(image.Rect(0, 0, 48, 30)), console: []api.ConsoleMessage{{Level: text, Text: text, Source: text}}}
	m.calls = []api.Activity{{CallID: text, Key: text, Session: text, Command: text, Site: text, Outcome: text, Note: text}}
	m.requests = []api.Approval{{ID: text, Kind: text, Key: text, Origin: text, Action: text, Details: []string{text}}}
	m.Update(tea.WindowSizeMsg{Width: s.width, Height: s.height})
	for key := range strings.FieldsSeq("1 z 2 enter end esc 3 enter esc 4 enter") {
		m.press(key)
		checkScreen(t, m)
	}
}

func TestEveryViewFillsTheTerminalWithTextAlone(t *testing.T) {
	for _, s := range []size{{minWidth, minHeight}, {80, 24}, {81, 25}, {149, 70}, {150, 20}, {301, 90}} {
		checkEveryView(t, strings.Repeat(hostile, 20), s)
		checkEveryView(t, strings.Repeat("灯", 300), s)
		checkEveryView(t, "", s)
	}
}

func FuzzTextKeepsTheLayout(f *testing.F) {
	f.Add(hostile)
	f.Add("0000000न्द")
	f.Fuzz(func(t *testing.T, text string) { checkEveryView(t, text, size{80, 24}) })
}

func TestATinyTerminalIsToldSo(t *testing.T) {
	m := newRig().model
	for _, m.width = range []int{0, 1, 59} {
		m.screen()
	}
	expect.Equal(t, strings.Contains(textOf(m.screen()), "needs 60×20"), true)
}

func TestClean(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b[31mred\a":                    "�[31mred�",
		"a\tb\nc":                          "a b c",
		"pay\u202e01":                      "pay�01",
		"台灯 👍🏽 🇵🇹":                         "台灯 👍 PT",
		"e" + strings.Repeat("\u0301", 50): "e" + strings.Repeat("\u0301", maxMarks),
	} {
		expect.Equal(t, clean(text), want)
	}
}

func TestWrapLeavesNothingOut(t *testing.T) {
	text := strings.Repeat("pay 台灯 हिन्दी to-a-very-long-name"+strings.Repeat("x", 50)+"\n", 3)
	for width := 10; width < 80; width++ {
		shown := textOf(fitAll(wrap(width, span{text, plain}), size{width, farthest}))
		expect.Equal(t, strings.Join(strings.Fields(shown), ""), strings.Join(strings.Fields(text), ""))
	}
}

func TestAPictureHasTwoPixelsToACell(t *testing.T) {
	picture := image.NewRGBA(image.Rect(0, 0, 1, 2))
	picture.Set(0, 0, color.White)
	picture.Set(0, 1, color.RGBA{0, 0, 255, 255})
	expect.Equal(t, drawPicture(picture, size{3, 1}, true), []string{" \x1b[38;2;255;255;255;48;2;0;0;255m▀\x1b[m "})
	expect.Equal(t, drawPicture(picture, size{3, 1}, false), []string{" ▒ "})
}
