package safety

import (
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestASessionHasNoTabAfterItsBrowserRestarts(t *testing.T) {
	t.Parallel()
	d, s := harness.NewUserBrowser(t), harness.NewSite(t)
	worker, reader := d.Owner("worker"), d.Owner("reader")
	d.Open(s.Page(`<input autofocus>`)).Front()
	harness.Do(t, reader, api.Snapshot, api.SnapshotParams{})
	harness.Do(t, worker, api.Navigate, api.NavigateParams{URL: s.Page(`<input>`)})

	d.Quit()
	d.WhileAway(d.ReopenBrowser)
	theirs := d.Open(s.Page(`<input autofocus>`)).Front()
	id := harness.Do(t, d.Owner(""), api.TabGet, api.TabParams{}).ID
	for _, params := range []args{{"selector": "input", "text": "a"}, {"selector": "input", "text": "a", "tabId": id}} {
		expect.Contains(t, harness.SendText(t, worker, "type", params), "no_tab", "restarted")
		expect.Contains(t, harness.SendText(t, reader, "type", params), "no_tab", "restarted")
	}
	expect.Contains(t, harness.SendText(t, worker, "navigate", args{"url": s.Page("<h1>Anew</h1>")}), "Anew")
	expect.Equal(t, theirs.Run(`document.querySelector("input").value`), "")

	harness.Do(t, reader, api.TabList, api.None{})
	harness.SendText(t, reader, "type", args{"selector": "input", "text": "meant", "tabId": id})
	expect.Equal(t, theirs.Run(`document.querySelector("input").value`), "meant")
}

func TestTheTabsOfAKilledMCPServerClose(t *testing.T) {
	t.Parallel()
	d := harness.SharedDaemon(t)
	cmd := d.Command(t.Context(), "mcp")
	killed, idle := harness.AgentOn(t, &mcp.CommandTransport{Command: cmd}, ""), d.Agent(t)
	kept, gone := harness.FirstTabIn(t, idle.Open("<p>Kept")), harness.FirstTabIn(t, killed.Open("<p>Gone"))
	expect.OK(t, cmd.Process.Kill())
	expect.Eventually(t, "its tab closes", func() bool { return idle.ListedTab(gone) == "" })
	expect.Contains(t, idle.ListedTab(kept), "http")
}
