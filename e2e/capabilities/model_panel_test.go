package capabilities

import (
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestATaskTypedIntoTheSidePanelIsDone(t *testing.T) {
	t.Parallel()
	d, s := harness.UserMachine(t).WithDisplay(t).UserBrowser(t), harness.NewSite(t)
	screen := &harness.Desktop{Daemon: d.Daemon, T: t}
	// This takes docs/images/panel.png anew.
	if path := os.Getenv("TABWIRE_SCREENSHOT"); path != "" {
		shoot := exec.Command("sh", "-c", `xdotool mousemove 500 600 click 1 sleep 1; import -window root -crop 1280x800+0+0 "$0"`, path)
		shoot.Env = d.Env
		defer harness.RunProgram(t, shoot)
	}
	url, fault := harness.SampleApp(s)
	m := d.AddModel(t, "anthropic", harness.Hunter)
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
		screen.Input("mousemove", map[bool]string{true: "130", false: "1100"}[harness.IsFirefox], "690", "click", "1", "key", "ctrl+a", "type", harness.ErrorHunt(url))
		screen.Input("key", "Return", "sleep", "1")
		return len(runs()) > 0
	})
	run := harness.AwaitEvent(t, d.Owner(""), runs()[0].RunID, "final")
	expect.Contains(t, runs()[0].Key+run.Output, "(side panel)", "ReferenceError: "+fault)
	expect.Contains(t, m.Heard()[0].User[0], harness.ErrorHunt(url), `"Start"`)
	screen.AwaitFront("Dashboard")
}

func askPanel(p *harness.UserTab, task string) {
	p.T.Helper()
	p.Run(`document.getElementById("task").value = ` + harness.JSONText(p.T, task))
	p.Press("Send")
}

func TestThePanelSetsUpAProviderAsksInlineAndKeepsItsRuns(t *testing.T) {
	t.Parallel()
	d, s := harness.NewUserBrowser(t), harness.NewSite(t)
	url, hold := harness.OnHost("shop", s.Page(`<button onclick="did('sent')">Send</button>`)), make(chan struct{})
	const markup = `<img src=x onerror="document.title = 'injected'">`
	m := harness.ServeModel(t, func(s harness.Seen) harness.Turn {
		switch harness.LastOf(s.User) {
		case "Again":
			return harness.Turn{Text: "Earlier: " + s.User[0]}
		case "Hang":
			return harness.Turn{Text: "Thinking for ever", Hold: make(chan struct{})}
		}
		return []harness.Turn{harness.Use("navigate", args{"url": url}), harness.Use("click", args{"ref": harness.RefSeen(s, `button "Send"`)}), {Text: "It is sent " + markup, Hold: hold}}[len(s.Calls)]
	})
	panel := d.Open("panel.html")
	panel.Shows("There is none yet")
	panel.Fill("Address", m.URL)
	panel.Fill("API key", "sk-wrong-0123456789")
	panel.Press("Save")
	panel.Shows("anthropic (default)", "401")
	panel.Fill("API key", m.Key)
	panel.Press("Save")
	panel.Shows("Say what you want done")

	askPanel(panel, "Send it")
	d.AwaitApproval(t, func(a api.Approval) bool { return a.Kind == "submit" })
	panel.Front().Shows("✓ navigate "+url, "Your agent wants to submit something")
	expect.Equal(t, len(s.Seen()), 0)
	panel.Press("Allow once")
	panel.Shows("✓ click", "It")
	expect.Lacks(t, panel.Text(), "is sent <img")

	t.Log("the run goes on without the panel")
	panel.Close()
	close(hold)
	panel = d.Open("panel.html")
	panel.Shows("Send it", "✓ click", "It is sent "+markup, "stand-in · 3 steps")
	expect.Equal(t, fmt.Sprint(panel.Run(`[document.title, document.images.length]`), s.Seen()), `["Tabwire",0][sent]`)
	askPanel(panel, "Again")
	panel.Shows("Earlier: Send it")

	panel.Press("New task")
	askPanel(panel, "Hang")
	panel.Shows("Th")
	panel.Press("Stop")
	panel.Shows("The run was stopped.")
	panel.Press("History")
	panel.Press("Delete: Hang")
	expect.Eventually(t, "one conversation is left", func() bool { return panel.Run(`document.getElementById("conversations").children.length`) == "1" })
	panel.Press("Send it")
	panel.Shows("Earlier: Send it")
	expect.Lacks(t, panel.Run(`Promise.all([chrome.storage.local.get(), chrome.storage.session.get()])`), m.Key)
}
