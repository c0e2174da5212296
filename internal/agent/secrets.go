package agent

import (
	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/policy/mask"
	"regexp"
	"slices"
	"strconv"
)

// forgetSecrets takes passwords out of the transcripts that may hold them: those of this conversation, and of the runs
// that have delegated it. The model's own history keeps them for as long as the run lasts.
func (r *run) forgetSecrets(values []string) {
	for ; r != nil && len(values) > 0; r = r.parent {
		r.mu.Lock()
		before := r.secrets
		r.secrets = before.With(values...)
		if len(r.secrets) > len(before) {
			r.rewrite()
		}
		r.mu.Unlock()
	}
}

// rewrite must be called under the lock.
func (r *run) rewrite() {
	hideInRun := func(run api.Run) api.Run {
		run.Task, run.Output = r.secrets.Hide(run.Task), r.secrets.Hide(run.Output)
		return run
	}
	hideInEvent := func(event api.RunEvent) api.RunEvent { return hidden(event, r.secrets) }
	r.summary = hideInRun(r.summary)
	for i, event := range r.log {
		r.log[i] = hideInEvent(event)
	}
	if err := r.service.Store.RewriteRuns(r.service.ctx, r.summary.Conversation, hideInRun, hideInEvent); err != nil {
		r.service.Log.Error("a password may be left in a transcript", "run", r.id, "error", err)
	}
}

func hidden(event api.RunEvent, secrets mask.Known) api.RunEvent {
	if len(secrets) == 0 {
		return event
	}
	for _, text := range []*string{&event.Task, &event.Message, &event.Step, &event.Token, &event.Result, &event.Output} {
		*text = secrets.Hide(*text)
	}
	if event.Args != nil {
		event.Args = secrets.HideInJSON(event.Args)
	}
	return event
}

// namedSecret finds the texts that are meant for a field with a secret's name. A step that fails never learns so from the page.
func namedSecret(request api.Request) (texts []string) {
	note := func(text string, names ...string) {
		isPassword := regexp.MustCompile(`(?i)\b(pass|pwd|pin|otp)\b|pass(word|wd|code|phrase)|api.?key|secret`).MatchString
		if text != "" && slices.ContainsFunc(names, isPassword) {
			texts = append(texts, text)
		}
	}
	// Neither edit fails, and the request is a copy.
	_ = gate.Rewrite(&request, api.Type, func(p *api.TypeParams) error {
		note(p.Text, p.Name, p.Selector)
		return nil
	})
	_ = gate.Rewrite(&request, api.FormFill, func(p *api.FormFillParams) error {
		for _, field := range p.Fields {
			if _, err := strconv.ParseBool(field.Value); err != nil {
				note(field.Value, field.Label, field.Selector)
			}
		}
		return nil
	})
	return texts
}
