package screens

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestATaskTypedIntoTheSidePanelIsDone(t *testing.T) {
	t.Parallel()
	d, s := harness.UserMachine(t).WithDisplay(t).UserBrowser(t), harness.NewSite(t)
	screen := &harness.Desktop{Daemon: d.Daemon, T: t}
	url, fault := harness.SampleApp(s)
	var order string
	m := d.AddModel(t, "anthropic", func(s harness.Seen) harness.Turn {
		if !strings.HasPrefix(harness.LastOf(s.User), "Order it") {
			return harness.Hunter(s)
		}
		return []harness.Turn{harness.Use("navigate", args{"url": order}), harness.Use("click", args{"name": "Order"}), {Text: "Ordered."}}[len(s.Calls)]
	})
	spy := d.Open("activity.html")
	d.Open(s.Page(`<script>document.title = "Start"</script><h1>Start</h1>`)).Front()
	screen.AwaitFront("Start")
	screen.Input("getactivewindow", "windowmove", "0", "0", "windowsize", "1280", "800", "mousemove", "640", "400", "click", "1", "key", "alt+shift+y")
	expect.Eventually(t, "the panel is open", func() bool {
		return spy.Run(`chrome.runtime.getContexts({contextTypes: ["SIDE_PANEL"]}).then((all) => all.length)`) == "1"
	})
	runs := func() []api.Run { return harness.Do(t, d.Owner(""), api.AgentRuns, api.AgentRunsParams{}).Runs }
	// The box for the task is at the foot of the panel, which is on the left in Firefox. It takes a task once it has slid in and connected.
	expect.Eventually(t, "the task is taken", func() bool {
		screen.Input("mousemove", map[bool]string{true: "130", false: "1100"}[harness.IsFirefox], "660", "click", "1", "key", "ctrl+a", "type", harness.ErrorHunt(url))
		screen.Input("key", "Return", "sleep", "1")
		return len(runs()) > 0
	})
	run := harness.AwaitEvent(t, d.Owner(""), runs()[0].RunID, "final")
	expect.Contains(t, runs()[0].Key+run.Output, "(side panel)", "ReferenceError: "+fault)
	expect.Contains(t, m.Heard()[0].User[0], harness.ErrorHunt(url), `"Start"`)
	screen.AwaitFront("Dashboard")
	// This takes docs/images/panel.png anew.
	if path := os.Getenv("TABWIRE_SCREENSHOT"); path != "" {
		shoot := exec.Command("sh", "-c", `xdotool mousemove 750 375 click 1 sleep 1; import -window root -crop 1280x800+0+0 "$0"`, path)
		shoot.Env = d.Env
		harness.RunProgram(t, shoot)
	}

	t.Log("closing the panel during an approval brings a window to the front, and keeps the draft")
	order = harness.OnHost("shop", s.Page(`<button onclick="did('ordered')">Order</button>`))
	box := []string{"mousemove", map[bool]string{true: "130", false: "1100"}[harness.IsFirefox], "660", "click", "1", "type"}
	// The browser offers to save the password, in a bubble that takes the first click.
	screen.Input(append(box, "")...)
	screen.Input(append(box, "Order it")...)
	screen.Input("key", "Return")
	d.AwaitApproval(t, func(a api.Approval) bool { return a.Key == "(side panel)" })
	screen.Input(append(box, "and then")...)
	spy.Becomes(`chrome.storage.session.get("draft").then(({draft}) => draft)`, "and then")
	expect.Equal(t, spy.Run(`chrome.windows.getAll().then((all) => all.length)`), "1")
	screen.Input(strings.Fields(map[bool]string{true: "mousemove 223 127 click 1", false: "mousemove 1253 106 click 1"}[harness.IsFirefox])...)
	screen.AwaitFront(map[bool]string{true: "Extension: (Tabwire) - Tabwire asks", false: "Tabwire asks"}[harness.IsFirefox])
	d.Window("requests.html").Press("Allow once")
	s.Expect("ordered")

	t.Log("the toolbar's popup pauses")
	screen.AwaitFront("Test")
	screen.Input("key", "alt+shift+u")
	const popup = `chrome.extension.getViews({type: "popup"})[0]?.document`
	spy.Becomes(popup+`?.getElementById("status")?.textContent`, "Connected")
	expect.Eventually(t, "Tab reaches the pause", func() bool {
		screen.Input("key", "Tab", "sleep", "0.1")
		return spy.Run(popup+".activeElement.id") == "paused"
	})
	screen.Input("key", "space")
	spy.Becomes(popup+`.getElementById("status").textContent`, "Paused")
	expect.Contains(t, d.CLI(t, "status"), "paused")
}
