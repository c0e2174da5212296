package e2e

import (
	"html"
	"testing"
)

// pageVariants are pages by name that must all behave alike.
type pageVariants map[string]string

// each opens every page in a subtest of its own.
func (v pageVariants) each(t *testing.T, check func(t *testing.T, a *agent)) {
	t.Helper()
	for name, markup := range v {
		onOwnPage(t, name, markup, check)
	}
}

func onOwnPage(t *testing.T, name, markup string, check func(t *testing.T, a *agent)) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		a := newAgent(t)
		a.open(markup)
		check(t, a)
	})
}

func agentOnPage(t *testing.T, markup string) *agent {
	t.Helper()
	a := newAgent(t)
	a.open(markup)
	return a
}

// inPage runs a script as the page's own code would, and returns its value as JSON.
func (a *agent) inPage(script string) string {
	a.t.Helper()
	return a.call("javascript_tool", args{"expression": script})
}

func srcdocFrame(attributes, markup string) string {
	return `<iframe ` + attributes + ` srcdoc="` + html.EscapeString(`<script src=/helpers.js></script>`+markup) + `"></iframe>`
}
