package plugins

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/dop251/goja"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
)

const maxMessage = 2000

// placed is an error that has its file and line.
type placed struct{ error }

// newError has the stack of the script that has called into Go.
func (s *script) newError() *goja.Object {
	made, err := s.vm.New(s.helpers.Get("Error"))
	if err != nil {
		panic(err)
	}
	return made
}

// describing makes a script's error say what a command's does.
func (s *script) describing(thrown *goja.Object, failure *api.Error) *goja.Object {
	for name, value := range map[string]string{"message": failure.Message, "code": string(failure.Code), "hint": failure.Hint} {
		_ = thrown.Set(name, value) // no script has seen it yet
	}
	return thrown
}

// placeIn is the first of the plugin's lines in an error's stack.
func (t *task) placeIn(thrown goja.Value) string {
	if stack := property(thrown, "stack"); stack != nil {
		if found := regexp.MustCompile(`(?m)^\tat (?:[^\s(]+ \()?([^<\n][^\n]*:\d+):\d+\(\d+\)`).FindStringSubmatch(stack.String()); found != nil {
			return found[1]
		}
	}
	return t.placeOf(t.key)
}

func (t *task) placeOfFrames(frames []goja.StackFrame) string {
	for _, frame := range frames {
		if at := frame.Position(); at.Filename != "" && at.Line > 0 {
			return fmt.Sprintf("%s:%d", at.Filename, at.Line)
		}
	}
	return t.placeOf(t.key)
}

// explain words what has stopped a turn.
func (t *task) explain(err error) error {
	if stopped, isStopped := errors.AsType[*goja.InterruptedError](err); isStopped {
		return fmt.Errorf("%s: %v", t.placeOfFrames(stopped.Stack()), stopped.Value())
	}
	if overflow, isOverflow := errors.AsType[*goja.StackOverflowError](err); isOverflow {
		return fmt.Errorf("%s: its calls are nested more than %d deep", t.placeOfFrames(overflow.Stack()), maxCallDepth)
	}
	if exception, isThrown := errors.AsType[*goja.Exception](err); isThrown {
		if property(exception.Value(), "stack") == nil {
			return fmt.Errorf("%s: %s", t.placeOfFrames(exception.Stack()), words.Clip(exception.Value().String(), maxMessage))
		}
		return t.explainThrown(exception.Value())
	}
	if _, isPlaced := errors.AsType[placed](err); isPlaced {
		return err
	}
	return located(t.placeOf(t.key), err)
}

// explainThrown keeps the code of an error that has one of Tabwire's.
func (t *task) explainThrown(thrown goja.Value) error {
	text := func(name string) string {
		if value := property(thrown, name); value != nil {
			return words.Clip(value.String(), maxMessage)
		}
		return ""
	}
	failure := &api.Error{Code: api.Code(text("code")), Message: text("message"), Hint: text("hint")}
	if failure.Code.HTTPStatus() == api.CodeInternal.HTTPStatus() {
		failure.Message = strings.TrimPrefix(text("name")+": "+failure.Message, ": ")
		if failure.Message == "" {
			failure.Message = words.Clip(thrown.String(), maxMessage)
		}
	} else if t.isBundled {
		return failure
	}
	return located(t.placeIn(thrown), failure)
}
