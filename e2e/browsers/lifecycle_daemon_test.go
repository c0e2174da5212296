package browsers

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestTheFirstCommandStartsADaemonAndABrowser(t *testing.T) {
	t.Parallel()
	m := harness.NewMachine(t, "")
	expect.Contains(t, m.CLIFailure(t, "status"), "not running", "tabwire up")
	m.CLI(t, "navigate", harness.NewSite(t).Page("<h1>No set-up</h1>"))
	expect.Contains(t, m.CLI(t, "snapshot"), "No set-up")

	var status api.Status
	expect.OK(t, json.Unmarshal([]byte(m.CLI(t, "status", "--json")), &status))
	expect.Equal(t, status.Connected, true)
	expect.Equal(t, len(status.Browsers), 1)
	expect.Equal(t, status.Tabs, 2)
	expect.Equal(t, "tabwire "+status.Version, m.CLI(t, "version"))
	expect.Contains(t, m.CLIFailure(t, harness.UpHeadless...), "running already", "tabwire stop")

	m.CLI(t, "stop")
	expect.Contains(t, m.CLIFailure(t, "status"), "not running")
	expect.Contains(t, m.CLI(t, "stop"), "not running")
	expect.Eventually(t, "the browser ends", func() bool { return harness.ProcessesUsing(t, m.Home) == 0 })
}

func TestFiveMCPServersStartedAtOnceShareOneDaemon(t *testing.T) {
	t.Parallel()
	m := harness.NewMachine(t, "")
	var agents [5]*harness.Agent
	var urls [5]string
	for i := range agents {
		agents[i] = harness.AgentOn(t, m.MCPOverStdio(), "")
		urls[i] = agents[i].Page("")
	}
	var failures [5]error
	var calls sync.WaitGroup
	for i, a := range agents {
		calls.Go(func() {
			result, err := a.Session.CallTool(t.Context(), &mcp.CallToolParams{Name: "navigate", Arguments: args{"url": urls[i]}})
			failures[i] = err
			if err == nil && result.IsError {
				failures[i] = errors.New(result.Content[0].(*mcp.TextContent).Text)
			}
		})
	}
	calls.Wait()
	expect.OK(t, errors.Join(failures[:]...))
	for _, a := range agents {
		expect.Contains(t, a.Call("get_tabs", nil), urls[:]...)
	}
	log, err := os.ReadFile(filepath.Join(m.Home, "daemon.log"))
	expect.OK(t, err)
	expect.Equal(t, strings.Count(string(log), "msg=listening"), 1)
	expect.Equal(t, strings.Count(string(log), "starting browser"), 1)
}

func TestASignalLeavesNoBrowserBehind(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			m := harness.NewMachine(t, "")
			d := m.Start(t, harness.UpHeadless...)
			m.CLI(t, "navigate", harness.NewSite(t).Page(""))
			expect.Equal(t, harness.ProcessesUsing(t, m.Home) > 0, true)
			expect.OK(t, d.Cmd.Process.Signal(signal))
			expect.Equal(t, d.Cmd.Wait() == nil, signal == syscall.SIGTERM)
			expect.Eventually(t, "the browser ends", func() bool { return harness.ProcessesUsing(t, m.Home) == 0 })
			expect.Contains(t, m.CLIFailure(t, "status"), "not running")
			expect.Contains(t, m.CLI(t, "navigate", harness.NewSite(t).Page("<h1>Again</h1>")), "Again")
		})
	}
}

func TestALoginOutlastsARestart(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	m, shop := harness.NewMachine(t, ""), harness.ServeDoorShop(harness.NewSite(t))
	m.Start(t, harness.UpHeadless...)
	login := m.CLI(t, "navigate", shop)
	m.CLI(t, "type", harness.RefIn(t, login, `"User"`), "ada")
	expect.Contains(t, m.CLI(t, "type", harness.RefIn(t, login, `"Password"`), harness.ShopPassword, "--submit"), "Welcome, ada")
	m.CLI(t, "stop")
	m.Start(t, harness.UpHeadless...)
	expect.Contains(t, m.CLI(t, "navigate", shop), "Welcome, ada")
}
