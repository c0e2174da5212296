package safety

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestAfterAPauseNothingHappensAnywhere(t *testing.T) {
	t.Parallel()
	d, s := harness.NewUserBrowser(t), harness.NewSite(t)
	expect.OK(t, os.WriteFile(filepath.Join(d.Home, "config.toml"), []byte("[native]\nallow = ['touch']"), 0o600))
	d.PutPlugin(t, "hello.ts", harness.Greeter)
	marker := filepath.Join(t.TempDir(), "ran")
	touch := api.NativeExecParams{Command: "touch", Args: []string{marker}}
	owner, popup := d.Owner("work"), d.Open("popup.html")
	harness.Do(t, owner, api.Navigate, api.NavigateParams{URL: harness.OnHost("shop", s.Page("<p>Shop"))})
	ended := d.Owner("ended")
	harness.Do(t, ended, api.Navigate, api.NavigateParams{URL: s.Page("<p>Left") + "?ended"})
	program := harness.InBackground(t.Context(), owner, api.NativeExec, touch)
	handoff := harness.InBackground(t.Context(), owner, api.UserHandoff, api.UserHandoffParams{Message: "Log in"})
	waiting := func() int { return len(harness.Do(t, owner, api.ApprovalList, api.None{}).Approvals) }
	task := d.AddModel(t, "openai", harness.InOrder(harness.Turn{Text: "Thinking on", Hold: make(chan struct{})})).Task("Think")
	task.Detach = true
	run := harness.Do(t, owner, api.AgentRun, task)
	expect.Eventually(t, "both wait", func() bool { return waiting() == 2 })

	popup.Press("Pause all agents")
	expect.Contains(t, harness.WantFailure(t, <-program, api.CodeDenied), "paused")
	expect.Contains(t, harness.WantFailure(t, <-handoff, api.CodeDenied), "paused")
	expect.Equal(t, waiting(), 0)
	expect.Contains(t, harness.AwaitEvent(t, owner, run.RunID, api.RunError).Error.Message, "paused")
	allAreRefused := func() {
		t.Helper()
		for command, params := range map[string]args{
			"native.exec": {"command": "touch", "args": []string{marker}}, "clipboard.write": {"text": "a"}, "tool.call": {"tool": "a/b"},
			"greeter.greet": {"name": "A"}, "model.prompt": {"text": "a"}, "agent.run": {"task": "a"},
		} {
			expect.Contains(t, harness.SendText(t, d.Owner("other"), command, params), "denied", "paused")
		}
	}
	allAreRefused()
	popup.Shows("Paused")

	t.Log("the tab of a session that ends meanwhile closes afterwards")
	harness.Do(t, ended, api.SessionEnd, api.None{})
	const count = `chrome.tabs.query({}).then((all) => all.filter(({url}) => url.endsWith("?ended")).length)`
	expect.Equal(t, popup.Run(count), "1")
	popup.Press("Pause all agents")
	popup.Becomes(count, "0")
	popup.Press("Pause all agents")
	popup.Shows("Paused")

	t.Log("it outlasts the browser and the daemon")
	d.Quit()
	d.Stop()
	d.Daemon = d.Start(t, "serve", "--listen", d.Address)
	allAreRefused()
	d.ReopenBrowser()
	expect.OK(t, d.AwaitConnected())
	allAreRefused()
	_, err := os.Stat(marker)
	expect.Equal(t, os.IsNotExist(err), true)

	popup = d.Open("popup.html")
	popup.Shows("Paused")
	popup.Press("Pause all agents")
	popup.Shows("Connected")
	expect.Contains(t, harness.SendText(t, d.Owner(""), "greeter.greet", args{"name": "A"}), "Hello A")
}
