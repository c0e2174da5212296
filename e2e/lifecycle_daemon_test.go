package e2e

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
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestTheFirstCommandStartsADaemonAndABrowser(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "")
	expect.Contains(t, m.cliFailure(t, "status"), "not running", "tabwire up")
	m.cli(t, "navigate", newSite(t).page("<h1>No set-up</h1>"))
	expect.Contains(t, m.cli(t, "snapshot"), "No set-up")

	var status api.Status
	expect.OK(t, json.Unmarshal([]byte(m.cli(t, "status", "--json")), &status))
	expect.Equal(t, status.Connected, true)
	expect.Equal(t, len(status.Browsers), 1)
	expect.Equal(t, status.Tabs, 2)
	expect.Equal(t, "tabwire "+status.Version, m.cli(t, "version"))
	expect.Contains(t, m.cliFailure(t, upHeadless...), "running already", "tabwire stop")

	m.cli(t, "stop")
	expect.Contains(t, m.cliFailure(t, "status"), "not running")
	expect.Contains(t, m.cli(t, "stop"), "not running")
	expect.Eventually(t, "the browser ends", func() bool { return processesUsing(t, m.home) == 0 })
}

func TestFiveMCPServersStartedAtOnceShareOneDaemon(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "")
	var agents [5]*agent
	var urls [5]string
	for i := range agents {
		agents[i] = agentOn(t, m.mcpOverStdio(), "")
		urls[i] = agents[i].page("")
	}
	var failures [5]error
	var calls sync.WaitGroup
	for i, a := range agents {
		calls.Go(func() {
			result, err := a.session.CallTool(t.Context(), &mcp.CallToolParams{Name: "navigate", Arguments: args{"url": urls[i]}})
			if failures[i] = err; err == nil && result.IsError {
				failures[i] = errors.New(result.Content[0].(*mcp.TextContent).Text)
			}
		})
	}
	calls.Wait()
	expect.OK(t, errors.Join(failures[:]...))
	for _, a := range agents {
		expect.Contains(t, a.call("get_tabs", nil), urls[:]...)
	}
	log, err := os.ReadFile(filepath.Join(m.home, "daemon.log"))
	expect.OK(t, err)
	expect.Equal(t, strings.Count(string(log), "msg=listening"), 1)
	expect.Equal(t, strings.Count(string(log), "starting browser"), 1)
}

func TestASignalLeavesNoBrowserBehind(t *testing.T) {
	isSlow(t)
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			m := newMachine(t, "")
			d := m.start(t, upHeadless...)
			m.cli(t, "navigate", newSite(t).page(""))
			expect.Equal(t, processesUsing(t, m.home) > 0, true)
			expect.OK(t, d.cmd.Process.Signal(signal))
			expect.Equal(t, d.cmd.Wait() == nil, signal == syscall.SIGTERM)
			expect.Eventually(t, "the browser ends", func() bool { return processesUsing(t, m.home) == 0 })
			expect.Contains(t, m.cliFailure(t, "status"), "not running")
			expect.Contains(t, m.cli(t, "navigate", newSite(t).page("<h1>Again</h1>")), "Again")
		})
	}
}

func TestALoginOutlastsARestart(t *testing.T) {
	isSlow(t)
	t.Parallel()
	m, shop := newMachine(t, ""), serveDoorShop(newSite(t))
	m.start(t, upHeadless...)
	login := m.cli(t, "navigate", shop)
	m.cli(t, "type", refIn(t, login, `"User"`), "ada")
	expect.Contains(t, m.cli(t, "type", refIn(t, login, `"Password"`), shopPassword, "--submit"), "Welcome, ada")
	m.cli(t, "stop")
	m.start(t, upHeadless...)
	expect.Contains(t, m.cli(t, "navigate", shop), "Welcome, ada")
}
