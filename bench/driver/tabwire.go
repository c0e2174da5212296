package driver

import (
	"context"
	"regexp"

	"github.com/tabwire/tabwire/bench/arena"
)

var tabwireDialect = arena.Dialect{Ref: regexp.MustCompile(`\[(e\d+)\]`), Diffs: true}

// tabwire turns steps into commands, which one of the doors sends.
type tabwire struct {
	daemon *arena.Process
	send   func(ctx context.Context, command string, params arena.Object) (arena.Reply, error)
}

func (t tabwire) Do(ctx context.Context, s arena.Step) (arena.Reply, error) {
	select {
	case <-t.daemon.Exited:
		// The CLI would start another daemon, which nothing here would stop.
		return arena.Reply{}, t.daemon.ExitError()
	default:
	}
	command, params := tabwireCommand(s)
	if command == "" {
		return arena.Reply{}, arena.Unsupported(s)
	}
	r, err := t.send(ctx, command, params)
	r.HasState = true
	return r, err
}

func tabwireCommand(s arena.Step) (string, arena.Object) {
	switch s.Verb {
	case arena.Navigate:
		return "navigate", arena.Object{"url": s.Text}
	case arena.Snapshot:
		if s.View == arena.ViewComplete {
			return "snapshot", arena.Object{"maxTokens": 1_000_000}
		}
		return "snapshot", arena.Object{}
	case arena.Click:
		return "click", arena.Object{"ref": s.Ref}
	case arena.DoubleClick:
		return "click", arena.Object{"ref": s.Ref, "clickCount": 2}
	case arena.Hover:
		return "hover", arena.Object{"ref": s.Ref}
	case arena.Fill:
		return "form.fill", arena.Object{"fields": []arena.Object{{"ref": s.Ref, "value": s.Text}}}
	case arena.TypeKeys:
		return "type", arena.Object{"ref": s.Ref, "text": s.Text, "clear": true}
	case arena.Enter:
		return "type", arena.Object{"ref": s.Ref, "text": s.Text, "submit": true}
	case arena.Replace:
		return "type", arena.Object{"ref": s.Ref, "text": s.Text, "clear": true, "submit": true}
	case arena.Evaluate:
		return "evaluate", arena.Object{"expression": s.Text}
	case arena.Screenshot:
		return "screenshot", arena.Object{"format": "png"}
	case arena.Version:
		return "version", arena.Object{}
	}
	return "", nil
}
