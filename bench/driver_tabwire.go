package main

import (
	"context"
	"regexp"
)

var tabwireDialect = dialect{ref: regexp.MustCompile(`\[(e\d+)\]`), diffs: true}

// tabwire turns steps into commands, which one of the doors sends.
type tabwire struct {
	daemon *process
	send   func(ctx context.Context, command string, params object) (reply, error)
}

func (t tabwire) do(ctx context.Context, s step) (reply, error) {
	select {
	case <-t.daemon.exited:
		// The CLI would start another daemon, which nothing here would stop.
		return reply{}, t.daemon.exitError()
	default:
	}
	command, params := tabwireCommand(s)
	if command == "" {
		return reply{}, unsupported(s)
	}
	r, err := t.send(ctx, command, params)
	r.hasState = true
	return r, err
}

func tabwireCommand(s step) (string, object) {
	switch s.verb {
	case navigate:
		return "navigate", object{"url": s.text}
	case snapshot:
		if s.view == viewComplete {
			return "snapshot", object{"maxTokens": 1_000_000}
		}
		return "snapshot", object{}
	case click:
		return "click", object{"ref": s.ref}
	case doubleClick:
		return "click", object{"ref": s.ref, "clickCount": 2}
	case hover:
		return "hover", object{"ref": s.ref}
	case fill:
		return "form.fill", object{"fields": []object{{"ref": s.ref, "value": s.text}}}
	case typeKeys:
		return "type", object{"ref": s.ref, "text": s.text, "clear": true}
	case enter:
		return "type", object{"ref": s.ref, "text": s.text, "submit": true}
	case replace:
		return "type", object{"ref": s.ref, "text": s.text, "clear": true, "submit": true}
	case evaluate:
		return "evaluate", object{"expression": s.text}
	case screenshot:
		return "screenshot", object{"format": "png"}
	case version:
		return "version", object{}
	}
	return "", nil
}
