package snapshot

import (
	"strconv"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/browser/wire"
)

const maxIndent = 8

// Format writes one node: `button "Save" [e12] disabled`. Text is a quoted string alone.
func Format(line wire.Line) string {
	var out strings.Builder
	add := func(parts ...string) {
		if out.Len() > 0 {
			out.WriteByte(' ')
		}
		for _, part := range parts {
			out.WriteString(part)
		}
	}
	add(line.Role)
	if line.Name != "" {
		add(Quote(line.Name))
	}
	if line.Ref != 0 {
		add("[e", strconv.Itoa(line.Ref), "]")
	}
	for _, state := range line.States {
		add(state)
	}
	if line.Value != "" {
		add("value=", Quote(line.Value))
	}
	if line.Placeholder != "" {
		add("placeholder=", Quote(line.Placeholder))
	}
	if line.Error != "" {
		add("error=", Quote(line.Error))
	}
	if len(line.Options) > 0 {
		add("options=", Quote(strings.Join(line.Options, " | ")))
	}
	if line.URL != "" {
		add("url=", Quote(line.URL))
	}
	if line.Context != "" {
		add("in ", Quote(line.Context))
	}
	return out.String()
}

// Render writes each node on a line, indented by its depth.
func Render(lines []wire.Line) []string {
	rendered := make([]string, len(lines))
	for i, line := range lines {
		rendered[i] = indent(line.Depth) + Format(line)
	}
	return rendered
}

func indent(depth int) string { return strings.Repeat("  ", min(max(depth, 0), maxIndent)) }

// Quote makes page text safe on a line: it cannot end the line or the string, or pose as a ref.
func Quote(text string) string {
	text = words.Visible(text)
	var out strings.Builder
	out.Grow(len(text) + 2)
	out.WriteByte('"')
	for at, r := range text {
		switch {
		case r == '"' || r == '\\' || r == ']' && endsRef(text[:at]):
			out.WriteByte('\\')
			out.WriteRune(r)
		case r == '\n' || r == '\u2028' || r == '\u2029':
			out.WriteString(`\n`)
		case r == '\t':
			out.WriteString(`\t`)
		default:
			out.WriteRune(r)
		}
	}
	out.WriteByte('"')
	return out.String()
}

func endsRef(text string) bool { return strings.HasSuffix(strings.TrimRight(text, "0123456789"), "[e") }

// Header says which page a reply is about.
func Header(tabID int, at api.Navigation) string {
	return "tab " + strconv.Itoa(tabID) + " " + Place(at)
}

// Place writes a page's title and address, and its status unless that is a success.
func Place(at api.Navigation) string {
	place := words.Clip(at.URL, 200)
	if at.Title != "" {
		place = Quote(words.Clip(at.Title, 100)) + " " + place
	}
	if at.Status >= 300 && at.Status != 304 {
		place += " (HTTP " + strconv.Itoa(at.Status) + ")"
	}
	return place
}
