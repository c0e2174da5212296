package top

import "strings"

const (
	minWidth, minHeight = 60, 20
	// From this width on, the console and the calls stand side by side.
	wideWidth = 150
	// barRows are the status line and the line of keys.
	barRows = 2
)

type size struct{ width, height int }

// inner is the room inside a border and its padding.
func (s size) inner() size { return size{s.width - 4, s.height - 2} }

// layout has the tabs and requests to the left of the preview, and the console and calls below.
type layout struct {
	panes   [paneCount]size
	preview size
	isWide  bool
}

func arrange(width, height int) layout {
	l, body := layout{isWide: width >= wideWidth}, height-barRows
	upper := body * 55 / 100
	if l.isWide {
		upper = body * 65 / 100
	}
	// A cell is twice as tall as it is wide, and a page about 16:10.
	l.preview = size{min(width*6/10, max(width/2, (upper-2)*32/10+4)), upper}
	left, requests, lower := width-l.preview.width, max(4, upper/3), body-upper
	l.panes[tabsPane], l.panes[requestsPane] = size{left, upper - requests}, size{left, requests}
	l.panes[consolePane], l.panes[callsPane] = size{width, lower / 2}, size{width, lower - lower/2}
	if l.isWide {
		l.panes[consolePane], l.panes[callsPane] = size{left, lower}, size{width - left, lower}
	}
	return l
}

// box is a border around lines that fit inside it.
type box struct {
	title     string
	corner    span
	isFocused bool
	lines     []string
}

func (b box) draw(outer size) []string {
	room, edge, heading := outer.inner(), faint, bold
	// The heavier line shows the focus where there is no colour.
	parts := strings.Split("┌┐└┘─│", "")
	if b.isFocused {
		edge, heading, parts = accent, accent, strings.Split("┏┓┗┛━┃", "")
	}
	label := func(s span) (text string, rest int) {
		if s.text != "" {
			text = " " + cut(s.text, room.width-2) + " "
		}
		return s.style.paint(text), room.width - widthOf(text) + 1
	}
	title, afterTitle := label(span{b.title, heading})
	corner, beforeCorner := label(b.corner)
	lines := []string{edge.paint(parts[0]+parts[4]) + title + edge.paint(strings.Repeat(parts[4], afterTitle)+parts[1])}
	for y := range room.height {
		line := blank(room.width)
		if y < len(b.lines) {
			line = b.lines[y]
		}
		lines = append(lines, edge.paint(parts[5])+" "+line+" "+edge.paint(parts[5]))
	}
	return append(lines, edge.paint(parts[2]+strings.Repeat(parts[4], beforeCorner))+corner+edge.paint(parts[4]+parts[3]))
}

func beside(left, right []string) []string {
	for y := range left {
		left[y] += right[y]
	}
	return left
}
