package driver

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/bench/arena"
)

// A line is one line of a snapshot or a diff. Its ref may be empty.
type line struct{ text, ref string }

// A Finder picks a ref out of one reply, or returns "".
type Finder func([]line) string

// Seen is what an agent knows of the page from the replies so far, oldest first.
type Seen struct {
	Dialect arena.Dialect
	Replies [][]line
}

// Add takes in a reply. One that shows the whole page voids the refs before it, and a diff voids those it removes.
func (s *Seen) Add(text string, wholePage bool) {
	if wholePage {
		clear(s.Replies)
	}
	var lines []line
	for text := range strings.Lines(text) {
		l := line{text: text}
		if match := s.Dialect.Ref.FindStringSubmatch(text); match != nil {
			l.ref = match[1]
		}
		if !s.Dialect.Diffs || !strings.HasPrefix(strings.TrimSpace(text), "- ") {
			lines = append(lines, l)
		} else if l.ref != "" {
			s.forget(l.ref)
		}
	}
	s.Replies = append(s.Replies, lines)
}

func (s *Seen) forget(ref string) {
	for i, lines := range s.Replies {
		s.Replies[i] = slices.DeleteFunc(lines, func(l line) bool { return l.ref == ref })
	}
}

// Find searches from the newest reply back to the one at index oldest.
func (s *Seen) Find(f Finder, oldest int) string {
	if f == nil {
		return ""
	}
	for _, lines := range slices.Backward(s.Replies[oldest:]) {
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

func first(matches func(line) bool) Finder {
	return func(lines []line) string {
		for _, l := range lines {
			if l.ref != "" && matches(l) {
				return l.ref
			}
		}
		return ""
	}
}

// Named finds the first line that has the role and the text. The role "" is for plain text.
func Named(role, text string) Finder {
	return first(func(l line) bool { return l.role() == role && strings.Contains(l.text, text) })
}

// OtherThan finds the first line that has the role and lacks the text.
func OtherThan(role, text string) Finder {
	return first(func(l line) bool { return l.role() == role && !strings.Contains(l.text, text) })
}

// CheckboxOf takes the checkbox that names its row, or else the one that opens its list item or stands just above its text.
func CheckboxOf(row string) Finder {
	return func(lines []line) string {
		if ref := Named("checkbox", row)(lines); ref != "" {
			return ref
		}
		at := slices.IndexFunc(lines, func(l line) bool { return l.role() == "" && strings.Contains(l.text, row) })
		if at < 0 {
			return ""
		}
		if strings.Contains(lines[at].text, "listitem") {
			return Named("checkbox", "")(lines[at:min(at+2, len(lines))])
		}
		above := slices.Clone(lines[max(0, at-2):at])
		slices.Reverse(above)
		return Named("checkbox", "")(above)
	}
}
