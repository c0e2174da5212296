package main

import (
	"regexp"
	"slices"
	"strings"
)

// A line is one line of a snapshot or a diff. Its ref may be empty.
type line struct{ text, ref string }

// A finder picks a ref out of one reply, or returns "".
type finder func([]line) string

// seen is what an agent knows of the page from the replies so far, oldest first.
type seen struct {
	dialect dialect
	replies [][]line
}

// add takes in a reply. One that shows the whole page voids the refs before it, and a diff voids those it removes.
func (s *seen) add(text string, wholePage bool) {
	if wholePage {
		clear(s.replies)
	}
	var lines []line
	for text := range strings.Lines(text) {
		l := line{text: text}
		if match := s.dialect.ref.FindStringSubmatch(text); match != nil {
			l.ref = match[1]
		}
		if !s.dialect.diffs || !strings.HasPrefix(strings.TrimSpace(text), "- ") {
			lines = append(lines, l)
		} else if l.ref != "" {
			s.forget(l.ref)
		}
	}
	s.replies = append(s.replies, lines)
}

func (s *seen) forget(ref string) {
	for i, lines := range s.replies {
		s.replies[i] = slices.DeleteFunc(lines, func(l line) bool { return l.ref == ref })
	}
}

// find searches from the newest reply back to the one at index oldest.
func (s *seen) find(f finder, oldest int) string {
	if f == nil {
		return ""
	}
	for _, lines := range slices.Backward(s.replies[oldest:]) {
		if ref := f(lines); ref != "" {
			return ref
		}
	}
	return ""
}

var controlRole = regexp.MustCompile(`\b(button|checkbox|link|textbox)\b`)

// role is "" for a line that is not a control.
func (l line) role() string {
	beforeName, _, _ := strings.Cut(l.text, `"`)
	return controlRole.FindString(beforeName)
}

func first(matches func(line) bool) finder {
	return func(lines []line) string {
		for _, l := range lines {
			if l.ref != "" && matches(l) {
				return l.ref
			}
		}
		return ""
	}
}

func named(role, text string) finder {
	return first(func(l line) bool { return l.role() == role && strings.Contains(l.text, text) })
}

func otherThan(role, text string) finder {
	return first(func(l line) bool { return l.role() == role && !strings.Contains(l.text, text) })
}

// checkboxOf takes the checkbox that names its row, or else the one that opens its list item or stands just above its text.
func checkboxOf(row string) finder {
	return func(lines []line) string {
		if ref := named("checkbox", row)(lines); ref != "" {
			return ref
		}
		at := slices.IndexFunc(lines, func(l line) bool { return l.role() == "" && strings.Contains(l.text, row) })
		if at < 0 {
			return ""
		}
		if strings.Contains(lines[at].text, "listitem") {
			return named("checkbox", "")(lines[at:min(at+2, len(lines))])
		}
		above := slices.Clone(lines[max(0, at-2):at])
		slices.Reverse(above)
		return named("checkbox", "")(above)
	}
}
