// Package debugging tests what a developer needs: the console, the network, emulation, styles, storage and traces.
package debugging

import (
	"testing"

	"github.com/tabwire/tabwire/client"
	"github.com/tabwire/tabwire/e2e/harness"
)

type args = harness.Args

func TestMain(m *testing.M) { harness.Main(m) }

// developer is a session on a trusted site.
type developer struct {
	*harness.Site
	*client.Client
}

func onPage(t *testing.T, markup string) developer {
	t.Helper()
	d := developer{harness.NewSite(t), harness.SharedDaemon(t).RestSession(t)}
	d.call("navigate", args{"url": d.Page(markup)})
	return d
}

func (d developer) call(command string, params args) string {
	d.T.Helper()
	return harness.SendText(d.T, d.Client, command, params)
}

func (d developer) value(expression string) string {
	d.T.Helper()
	return harness.ScriptValue(d.T, d.Client, expression)
}
