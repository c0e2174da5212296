package arena

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// A Driver turns a step into one tool's calls.
type Driver interface {
	Do(context.Context, Step) (Reply, error)
}

// A Verb is what a step does, whatever each tool calls it.
type Verb string

// A driver answers Unsupported to a verb that it lacks.
const (
	Navigate    Verb = "navigate"
	Snapshot    Verb = "snapshot"
	Click       Verb = "click"
	DoubleClick Verb = "double click"
	Hover       Verb = "hover"
	Fill        Verb = "fill"
	TypeKeys    Verb = "type"
	// Enter types into the focused, empty field and presses Enter.
	Enter Verb = "enter"
	// Replace overwrites a field and presses Enter.
	Replace    Verb = "replace"
	Evaluate   Verb = "evaluate"
	Screenshot Verb = "screenshot"
	Version    Verb = "version"
)

// A View is the least that a snapshot must hold. A tool may give more.
type View int

// A snapshot holds what the tool gives unasked, what has changed, the controls, or the whole page.
const (
	ViewDefault View = iota
	ViewChanges
	ViewControls
	ViewComplete
)

// A Step is one thing that an agent wants done. It may cost a tool several calls.
type Step struct {
	Verb Verb
	Ref  string
	// Text is the URL, the text to type or the expression.
	Text string
	View View
	// WantState asks for the resulting page in the same call, if the tool can do that.
	WantState bool
	// Unbatched rules out a tool's batch command.
	Unbatched bool
}

// A Reply is what a tool answered to a step, and how many calls that took.
type Reply struct {
	Text      string
	Image     []byte
	ImageFile string
	Calls     int
	// HasState says that the reply shows the resulting page, whole or as a diff.
	HasState bool
}

// Then adds a later reply to the same step.
func (r Reply) Then(next Reply) Reply {
	next.Text = r.Text + "\n" + next.Text
	next.Calls += r.Calls
	return next
}

// Unsupported wraps errors.ErrUnsupported with the step's verb.
func Unsupported(s Step) error {
	return fmt.Errorf("%s: %w", s.Verb, errors.ErrUnsupported)
}

// Excerpt fits the start of a reply on one line.
func Excerpt(text string) string {
	const most = 240
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "…"
	}
	return strings.Join(strings.Fields(text), " ")
}

// An Object is a JSON object.
type Object = map[string]any

// MustShow fails on the first text that the reply lacks.
func (r Reply) MustShow(texts ...string) error {
	for _, text := range texts {
		if !strings.Contains(r.Text, text) {
			return fmt.Errorf("the reply lacks %q: %s", text, Excerpt(r.Text))
		}
	}
	return nil
}
