package top

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tabwire/tabwire/api"
)

const (
	handoff = "handoff"
	// armingTime is how long a request is on the screen before a key can answer it.
	armingTime = 700 * time.Millisecond
)

// reader shows one row in full. It keeps its own copy, so nothing can take a request's place under the person's finger.
type reader struct {
	title      string
	paragraphs []span
	top        int
	// rows are the paragraphs, wrapped at wrappedTo.
	rows      []row
	wrappedTo int

	request     *api.Approval
	steadySince time.Time
	isArmed     bool
}

func requestReader(a api.Approval, now time.Time) *reader {
	r := &reader{title: "Request " + a.ID, request: &a, steadySince: now}
	r.field("Kind", a.Kind)
	r.field("Site", a.Origin)
	r.field("Key", a.Key)
	r.field("Session", a.Session)
	if a.TabID != 0 {
		r.field("Tab", fmt.Sprint(a.TabID, " in ", a.Browser))
	}
	r.field("Expires", clock(a.Expires))
	r.paragraphs = append(r.paragraphs, span{}, span{a.Action, bold}, span{})
	for _, detail := range a.Details {
		r.paragraphs = append(r.paragraphs, span{detail, plain})
	}
	return r
}

func consoleReader(message api.ConsoleMessage) *reader {
	r := &reader{title: "Console"}
	r.field("Time", clock(time.UnixMilli(message.Time)))
	r.field("Level", message.Level)
	r.field("Source", message.Source)
	r.paragraphs = append(r.paragraphs, span{}, span{message.Text, levelStyle(message.Level)})
	return r
}

func callReader(c api.Activity) *reader {
	r := &reader{title: "Call " + c.CallID}
	r.field("Time", c.Time.Local().Format(time.DateTime))
	r.field("Key", c.Key)
	r.field("Session", c.Session)
	r.field("Command", c.Command)
	r.field("Site", c.Site)
	r.field("Outcome", c.Outcome)
	r.field("Took", fmt.Sprint(c.Duration, " ms"))
	r.field("Note", c.Note)
	return r
}

// field keeps a value on its line, so that a session's name cannot pose as another field.
func (r *reader) field(name, value string) {
	if value != "" {
		r.paragraphs = append(r.paragraphs, span{fmt.Sprintf("%-8s %s", name, strings.ReplaceAll(value, "\n", " ")), plain})
	}
}

func (r *reader) decisionOf(key string) string {
	switch {
	case r.request == nil:
	case key == "y":
		return "once"
	case key == "A" && r.request.Kind != handoff:
		return "always"
	case key == "n":
		return "deny"
	}
	return ""
}

func (m *model) whyUnanswerable() string {
	switch {
	case m.link == nil:
		return "The daemon is not connected."
	case !slices.ContainsFunc(m.requests, func(a api.Approval) bool { return a.ID == m.reader.request.ID }):
		return "It was answered, was replaced or has expired."
	case !m.isAdmin:
		return "This key may not answer: that needs the admin scope."
	}
	return ""
}

func (r *reader) draw(outer size) []string {
	room := outer.inner()
	if r.wrappedTo != room.width {
		r.rows, r.wrappedTo = wrap(room.width, r.paragraphs...), room.width
	}
	r.top = max(0, min(r.top, len(r.rows)-room.height))
	b := box{title: r.title, isFocused: true, lines: fitAll(r.rows[r.top:], room)}
	if below := len(r.rows) - r.top - room.height; below > 0 {
		b.corner = span{fmt.Sprintf("↓ %d more", below), alert}
	}
	return b.draw(outer)
}
