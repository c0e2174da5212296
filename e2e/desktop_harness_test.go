package e2e

import (
	"bufio"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

// desktop is a headed browser on an X display of its own, with a window manager.
type desktop struct {
	*daemon
	t *testing.T
}

func newDesktop(t *testing.T, config string) *desktop {
	t.Helper()
	return &desktop{machineWithDisplay(t, config).start(t, "up", "--listen", "127.0.0.1:0"), t}
}

func machineWithDisplay(t *testing.T, config string) *machine {
	t.Helper()
	return newMachine(t, config).withDisplay(t)
}

func (m *machine) withDisplay(t *testing.T) *machine {
	t.Helper()
	run := func(cmd *exec.Cmd) {
		cmd.Env = slices.Clone(m.env)
		expect.OK(t, cmd.Start())
		t.Cleanup(func() {
			_ = cmd.Process.Signal(syscall.SIGTERM)
			_ = cmd.Wait()
		})
	}
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset")
	output, err := server.StdoutPipe()
	expect.OK(t, err)
	run(server)
	number, err := bufio.NewReader(output).ReadString('\n')
	expect.OK(t, err)
	m.env = append(m.env, "DISPLAY=:"+strings.TrimSpace(number))
	ready := m.root + "/managed"
	run(exec.Command("openbox", "--sm-disable", "--startup", "touch "+ready))
	expect.Eventually(t, "the window manager runs", func() bool {
		_, err := os.Stat(ready)
		return err == nil
	})
	return m
}

// xdotool gives real input, or asks the X server.
func (d *desktop) xdotool(arguments ...string) (string, error) {
	cmd := exec.CommandContext(d.t.Context(), "xdotool", arguments...)
	cmd.Env = d.env
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), err
}

func (d *desktop) input(arguments ...string) {
	d.t.Helper()
	_, err := d.xdotool(arguments...)
	expect.OK(d.t, err)
}

// awaitFront waits until the window that has the keyboard shows a page with the title.
func (d *desktop) awaitFront(title string) {
	d.t.Helper()
	expect.Eventually(d.t, title+" is in front", func() bool {
		name, _ := d.xdotool("getactivewindow", "getwindowname")
		return strings.HasPrefix(name, title)
	})
}

// openDiary puts the person in a text area, which reports all that it holds at each full stop.
func (d *desktop) openDiary(s *site) (tab int) {
	d.t.Helper()
	tab = d.person(d.t).opens(s.page(`<script>document.title = "Diary"</script>
		<textarea autofocus style="position: fixed; inset: 0; width: 100%; height: 100%" onclick="did('in the diary')"
			onblur="did('blurred')" oninput="if (event.data == '.') did(value)"></textarea>`), true)
	d.awaitFront("Diary")
	expect.Eventually(d.t, "the person's click arrives", func() bool {
		d.input("getactivewindow", "mousemove", "--window", "%1", "400", "400", "click", "1")
		return slices.Contains(s.seen(), "in the diary")
	})
	return tab
}
