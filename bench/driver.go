package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// A driver turns a step into one tool's calls.
type driver interface {
	do(context.Context, step) (reply, error)
}

type verb string

const (
	navigate    verb = "navigate"
	snapshot    verb = "snapshot"
	click       verb = "click"
	doubleClick verb = "double click"
	hover       verb = "hover"
	fill        verb = "fill"
	typeKeys    verb = "type"
	// enter types into the focused, empty field and presses Enter.
	enter verb = "enter"
	// replace overwrites a field and presses Enter.
	replace    verb = "replace"
	evaluate   verb = "evaluate"
	screenshot verb = "screenshot"
	version    verb = "version"
)

// A view is the least that a snapshot must hold. A tool may give more.
type view int

const (
	viewDefault view = iota
	viewChanges
	viewControls
	viewComplete
)

type step struct {
	verb verb
	ref  string
	// text is the URL, the text to type or the expression.
	text string
	view view
	// wantState asks for the resulting page in the same call, if the tool can do that.
	wantState bool
	// unbatched rules out a tool's batch command.
	unbatched bool
}

type reply struct {
	text      string
	image     []byte
	imageFile string
	calls     int
	// hasState says that the reply shows the resulting page, whole or as a diff.
	hasState bool
}

// then adds a later reply to the same step.
func (r reply) then(next reply) reply {
	next.text = r.text + "\n" + next.text
	next.calls += r.calls
	return next
}

func unsupported(s step) error {
	return fmt.Errorf("%s: %w", s.verb, errors.ErrUnsupported)
}

// excerpt fits the start of a reply on one line.
func excerpt(text string) string {
	const most = 240
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "…"
	}
	return strings.Join(strings.Fields(text), " ")
}

type object = map[string]any
