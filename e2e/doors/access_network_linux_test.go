package doors

import (
	"bufio"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const (
	insideNamespace = "E2E_INSIDE_NAMESPACE"
	relayIP         = "192.0.2.1"
	callerIP        = "192.0.2.2"
)

// rerunInOwnNetwork runs the test again in a network namespace that reaches nothing else.
func rerunInOwnNetwork(t *testing.T) {
	harness.RunsOnce(t)
	unshare := []string{"--net"}
	if os.Geteuid() != 0 {
		unshare = append(unshare, "--user", "--map-root-user")
	}
	if out, err := exec.CommandContext(t.Context(), "unshare", append(unshare, "ip", "link")...).CombinedOutput(); err != nil {
		t.Fatalf("this test needs unshare, nsenter and ip, and either root or unprivileged user namespaces: %v\n%s", err, out)
	}
	self, err := os.Executable()
	expect.OK(t, err)
	cmd := exec.CommandContext(t.Context(), "unshare", append(unshare, self, "-test.v", "-test.timeout=5m", "-test.run=^"+t.Name()+"$")...)
	cmd.Env = append(os.Environ(), insideNamespace+"=1", "TABWIRE_BIN="+harness.Binary)
	expect.Contains(t, harness.RunProgram(t, cmd), "--- PASS: "+t.Name())
}

// wireUpCaller joins a second namespace to this one by veth, and returns the words that run a program there.
func wireUpCaller(t *testing.T) []string {
	holder := exec.Command("unshare", "--net", "sh", "-c", "echo ready; exec cat")
	stdin, err := holder.StdinPipe()
	expect.OK(t, err)
	stdout, err := holder.StdoutPipe()
	expect.OK(t, err)
	expect.OK(t, holder.Start())
	t.Cleanup(func() {
		_ = stdin.Close()
		_ = holder.Wait()
	})
	_, err = bufio.NewReader(stdout).ReadString('\n')
	expect.OK(t, err)
	pid := strconv.Itoa(holder.Process.Pid)
	enter := "nsenter --net --target " + pid
	for _, line := range []string{
		"ip link set lo up",
		"ip link add name relay0 type veth peer name caller0 netns " + pid,
		// An IPv6 address would arrive later, and Chromium drops its requests when the network changes.
		"ip link set dev relay0 addrgenmode none",
		"ip address add " + relayIP + "/24 dev relay0",
		"ip link set dev relay0 up",
		enter + " ip address add " + callerIP + "/24 dev caller0",
		enter + " ip link set dev caller0 up",
	} {
		words := strings.Fields(line)
		harness.RunProgram(t, exec.CommandContext(t.Context(), words[0], words[1:]...))
	}
	return slices.Clip(strings.Fields(enter))
}

func TestACallerOnAnotherNetworkDrivesTheBrowserButCannotAdminister(t *testing.T) {
	t.Parallel()
	if os.Getenv(insideNamespace) == "" {
		rerunInOwnNetwork(t)
		return
	}
	enter := wireUpCaller(t)
	d := harness.NewMachine(t, "").Start(t, "serve")
	expect.Contains(t, d.Log(), "Warning", "without TLS")
	harness.StartOwnBrowser(t, d).Pair(d)

	const url = "http://" + relayIP + ":7890"
	c, _ := d.IssueKey(t, "--allow-ip", callerIP)
	harness.ShopThrough(t, harness.NewSite(t), harness.CurlShopper(t, url, c.Key, enter...))

	curl := func(route string, flags ...string) string {
		words := slices.Concat(enter, []string{"curl", "-sS", "--noproxy", "*", "--max-time", "60", "-w", "status %{http_code}", url + route}, flags)
		return harness.RunProgram(t, exec.CommandContext(t.Context(), words[0], words[1:]...))
	}
	expect.Contains(t, curl(harness.CommandRoute, "-d", listTabsBody), "status 401")
	expect.Contains(t, curl("/api/v1/keys", "-H", "Authorization: Bearer "+d.Key, "-d", `{"action": "list"}`), "status 403", "own machine")
	expect.Contains(t, curl("/link", "-H", "Origin: chrome-extension://abcdefghijklmnop", "-H", "Connection: Upgrade", "-H", "Upgrade: websocket",
		"-H", "Sec-WebSocket-Version: 13", "-H", "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA=="), "status 403", "own machine")
}
