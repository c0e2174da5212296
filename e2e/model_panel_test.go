package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestATaskTypedIntoTheSidePanelIsDone(t *testing.T) {
	t.Parallel()
	d, s := deskMachine(t).withDisplay(t).desk(t), newSite(t)
	screen := &desktop{d.daemon, t}
	// This takes docs/images/panel.png anew.
	if path := os.Getenv("TABWIRE_SCREENSHOT"); path != "" {
		shoot := exec.Command("sh", "-c", `xdotool mousemove 500 600 click 1 sleep 1; import -window root -crop 1280x800+0+0 "$0"`, path)
		shoot.Env = d.env
		defer runProgram(t, shoot)
	}
	url, fault := sampleApp(s)
	m := d.addModel(t, "anthropic", hunter)
	spy := d.open("activity.html")
	d.open(s.page(`<script>document.title = "Start"</script><h1>Start</h1>`)).front()
	screen.awaitFront("Start")
	screen.input("getactivewindow", "windowmove", "0", "0", "windowsize", "1280", "800", "mousemove", "640", "400", "click", "1", "key", "alt+shift+y")
	expect.Eventually(t, "the panel is open", func() bool {
		return spy.run(`chrome.runtime.getContexts({contextTypes: ["SIDE_PANEL"]}).then((all) => all.length)`) == "1"
	})
	runs := func() []api.Run { return do(t, d.owner(""), api.AgentRuns, api.AgentRunsParams{}).Runs }
	// The box for the task is at the foot of the panel, which is on the left in Firefox. It takes a task once it has slid in and connected.
	expect.Eventually(t, "the task is taken", func() bool {
		screen.input("mousemove", map[bool]string{true: "130", false: "1100"}[isFirefox], "690", "click", "1", "key", "ctrl+a", "type", errorHunt(url))
		screen.input("key", "Return", "sleep", "1")
		return len(runs()) > 0
	})
	run := awaitEvent(t, d.owner(""), runs()[0].RunID, "final")
	expect.Contains(t, runs()[0].Key+run.Output, "(side panel)", "ReferenceError: "+fault)
	expect.Contains(t, m.heard()[0].User[0], errorHunt(url), `"Start"`)
	screen.awaitFront("Dashboard")
}

func (p *personsTab) ask(task string) {
	p.t.Helper()
	p.run(`document.getElementById("task").value = ` + jsonText(p.t, task))
	p.press("Send")
}

func TestThePanelSetsUpAProviderAsksInlineAndKeepsItsRuns(t *testing.T) {
	t.Parallel()
	d, s := newDesk(t), newSite(t)
	url, hold := at("shop", s.page(`<button onclick="did('sent')">Send</button>`)), make(chan struct{})
	const markup = `<img src=x onerror="document.title = 'injected'">`
	m := serveModel(t, func(s seen) turn {
		switch lastOf(s.User) {
		case "Again":
			return turn{Text: "Earlier: " + s.User[0]}
		case "Hang":
			return turn{Text: "Thinking for ever", Hold: make(chan struct{})}
		}
		return []turn{use("navigate", args{"url": url}), use("click", args{"ref": refSeen(s, `button "Send"`)}), {Text: "It is sent " + markup, Hold: hold}}[len(s.Calls)]
	})
	panel := d.open("panel.html")
	panel.shows("There is none yet")
	panel.fill("Address", m.url)
	panel.fill("API key", "sk-wrong-0123456789")
	panel.press("Save")
	panel.shows("anthropic (default)", "401")
	panel.fill("API key", m.Key)
	panel.press("Save")
	panel.shows("Say what you want done")

	panel.ask("Send it")
	d.awaitApproval(t, func(a api.Approval) bool { return a.Kind == "submit" })
	panel.front().shows("✓ navigate "+url, "Your agent wants to submit something")
	expect.Equal(t, len(s.seen()), 0)
	panel.press("Allow once")
	panel.shows("✓ click", "It")
	expect.Lacks(t, panel.text(), "is sent <img")

	t.Log("the run goes on without the panel")
	panel.close()
	close(hold)
	panel = d.open("panel.html")
	panel.shows("Send it", "✓ click", "It is sent "+markup, "stand-in · 3 steps")
	expect.Equal(t, fmt.Sprint(panel.run(`[document.title, document.images.length]`), s.seen()), `["Tabwire",0][sent]`)
	panel.ask("Again")
	panel.shows("Earlier: Send it")

	panel.press("New task")
	panel.ask("Hang")
	panel.shows("Th")
	panel.press("Stop")
	panel.shows("The run was stopped.")
	panel.press("History")
	panel.press("Delete: Hang")
	expect.Eventually(t, "one conversation is left", func() bool { return panel.run(`document.getElementById("conversations").children.length`) == "1" })
	panel.press("Send it")
	panel.shows("Earlier: Send it")
	expect.Lacks(t, panel.run(`Promise.all([chrome.storage.local.get(), chrome.storage.session.get()])`), m.Key)
}
