//go:build unix

package mcphost

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

// hasEnded counts a zombie as ended: in a container, nobody may be there to reap an orphan.
func hasEnded(pid string) bool {
	number, err := strconv.Atoi(pid)
	stat, _ := os.ReadFile("/proc/" + pid + "/stat")
	return err == nil && (syscall.Kill(number, 0) != nil || strings.Contains(string(stat), ") Z "))
}

func TestChildrenEndWithTheirServer(t *testing.T) {
	t.Parallel()
	f := hostOf(t, object{"a": stdio()})
	orphan := f.text("a/child", nil)
	f.fails("a/crash", nil, api.CodeToolFailed)
	expect.Eventually(t, "the child of a crashed server ends", func() bool { return hasEnded(orphan) })

	server, child := f.text("a/pid", nil), f.text("a/child", nil)
	f.timesOut("a/freeze", nil)
	f.Close()
	expect.Equal(t, hasEnded(server), true)
	expect.Eventually(t, "the child ends", func() bool { return hasEnded(child) })
}

func TestNothingOutlivesAKilledDaemon(t *testing.T) {
	t.Parallel()
	daemon := exec.CommandContext(t.Context(), os.Args[0])
	daemon.Env = append(os.Environ(), "MCPHOST_TEST_DAEMON="+hostOf(t, object{"a": stdio()}).configPath)
	output, err := daemon.StdoutPipe()
	expect.OK(t, err)
	expect.OK(t, daemon.Start())
	var server, child string
	_, err = fmt.Fscan(output, &server, &child)
	expect.OK(t, err)
	expect.Equal(t, hasEnded(child), false)
	expect.OK(t, daemon.Process.Kill())
	_ = daemon.Wait()
	expect.Eventually(t, "both end", func() bool { return hasEnded(server) && hasEnded(child) })
}
