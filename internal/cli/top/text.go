package top

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// style holds SGR parameters. The colours are the terminal's own, so they suit its theme.
type style string

const (
	plain   style = ""
	bold    style = "1"
	faint   style = "2"
	inverse style = "7"
	bad     style = "91"
	good    style = "32"
	warning style = "33"
	accent  style = "1;36"
	alert   style = "1;7;33"
)

// maxMarks bounds the accents on one letter, which would otherwise pile into other lines.
const maxMarks = 4

func (s style) paint(text string) string {
	if s == plain || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[m"
}

// span is text from anywhere. It reaches the screen only through row.fit, which cleans it.
type span struct {
	text  string
	style style
}

type row []span

// clean makes one line of text that a terminal prints and does not obey.
func clean(text string) string {
	marks := 0
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Mn, unicode.Me) {
			marks++
		} else if !isJoiner(r) {
			marks = 0
		}
		switch {
		case r == '\t' || r == '\n':
			return ' '
		case isJoiner(r) || marks > maxMarks:
			return -1
		case r >= 0x1F1E6 && r <= 0x1F1FF:
			// Terminals disagree on a flag's width, so it becomes its country's letters.
			return 'A' + r - 0x1F1E6
		case !unicode.IsGraphic(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// isJoiner is true of what turns emoji into sequences, whose width terminals disagree on: joiners, keycaps, selectors and skin tones.
func isJoiner(r rune) bool {
	return r == 0x200C || r == 0x200D || r == 0x20E3 || r >= 0xFE00 && r <= 0xFE0F || r >= 0x1F3FB && r <= 0x1F3FF
}

func widthOf(text string) int { return ansi.StringWidthWc(text) }

// cut cleans text, and shortens it to at most width cells.
func cut(text string, width int) string {
	// A console line can be megabytes long, and this runs for each redraw.
	const maxCellBytes = 4 * (maxMarks + 1)
	text = clean(text[:min(len(text), (width+1)*maxCellBytes)])
	if head(text, width) == text {
		return text
	}
	if width < 1 {
		return ""
	}
	return head(text, width-1) + "…"
}

// head is the whole characters that fit in width cells. Package ansi's own cutting measures some scripts otherwise than widthOf.
func head(text string, width int) string {
	end := 0
	for end < len(text) {
		character, _ := ansi.FirstGraphemeCluster(text[end:], ansi.WcWidth)
		if width -= widthOf(character); width < 0 {
			break
		}
		end += len(character)
	}
	return text[:end]
}

// column is cut, padded to exactly width cells.
func column(text string, width int) string {
	text = cut(text, width)
	return text + blank(width-widthOf(text))
}

func blank(width int) string { return strings.Repeat(" ", max(0, width)) }

// fit draws the row in exactly width cells.
func (r row) fit(width int) string {
	var out strings.Builder
	for _, part := range r {
		if width <= 0 {
			break
		}
		text := cut(part.text, width)
		out.WriteString(part.style.paint(text))
		width -= widthOf(text)
	}
	return out.String() + blank(width)
}

// highlighted is the row as a bar across width cells.
func (r row) highlighted(width int) (bar row) {
	for _, part := range r {
		bar = append(bar, span{part.text, inverse})
		width -= widthOf(cut(part.text, max(0, width)))
	}
	return append(bar, span{blank(width), inverse})
}

func fitAll(rows []row, room size) (lines []string) {
	for _, r := range rows[:min(len(rows), room.height)] {
		lines = append(lines, r.fit(room.width))
	}
	return lines
}

// wrap breaks paragraphs into rows, and leaves nothing out.
func wrap(width int, paragraphs ...span) (rows []row) {
	for _, paragraph := range paragraphs {
		for line := range strings.SplitSeq(strings.ReplaceAll(paragraph.text, "\r\n", "\n"), "\n") {
			for line, isFirst := clean(line), true; line != "" || isFirst; isFirst = false {
				part := firstRow(line, width)
				rows, line = append(rows, row{{part, paragraph.style}}), line[len(part):]
			}
		}
	}
	return rows
}

// firstRow ends after a word where it can.
func firstRow(line string, width int) string {
	part := head(line, width)
	if part == "" {
		_, length := utf8.DecodeRuneInString(line)
		return line[:length]
	}
	if space := strings.LastIndexByte(part, ' '); space > 0 && len(part) < len(line) {
		return part[:space+1]
	}
	return part
}
