package harness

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

// Desktop is a headed browser on an X display of its own, with a window manager.
type Desktop struct {
	*Daemon
	T *testing.T
}

func NewDesktop(t *testing.T, config string) *Desktop {
	t.Helper()
	return &Desktop{MachineWithDisplay(t, config).Start(t, "up", "--listen", "127.0.0.1:0"), t}
}

func MachineWithDisplay(t *testing.T, config string) *Machine {
	t.Helper()
	return NewMachine(t, config).WithDisplay(t)
}

func (m *Machine) WithDisplay(t *testing.T) *Machine {
	t.Helper()
	run := func(cmd *exec.Cmd) {
		cmd.Env = slices.Clone(m.Env)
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
	m.Env = append(m.Env, "DISPLAY=:"+strings.TrimSpace(number))
	ready := m.root + "/managed"
	run(exec.Command("openbox", "--sm-disable", "--startup", "touch "+ready))
	expect.Eventually(t, "the window manager runs", func() bool {
		_, err := os.Stat(ready)
		return err == nil
	})
	return m
}

// Xdotool gives real input, or asks the X server.
func (d *Desktop) Xdotool(arguments ...string) (string, error) {
	cmd := exec.CommandContext(d.T.Context(), "xdotool", arguments...)
	cmd.Env = d.Env
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), err
}

func (d *Desktop) Input(arguments ...string) {
	d.T.Helper()
	_, err := d.Xdotool(arguments...)
	expect.OK(d.T, err)
}

// AwaitFront waits until the window that has the keyboard shows a page with the title.
func (d *Desktop) AwaitFront(title string) {
	d.T.Helper()
	expect.Eventually(d.T, title+" is in front", func() bool {
		name, _ := d.Xdotool("getactivewindow", "getwindowname")
		return strings.HasPrefix(name, title)
	})
}

// OpenDiary puts the person in a text area, which reports all that it holds at each full stop.
func (d *Desktop) OpenDiary(s *Site) (tab int) {
	d.T.Helper()
	tab = d.Person(d.T).Opens(s.Page(`<script>document.title = "Diary"</script>
		<textarea autofocus style="position: fixed; inset: 0; width: 100%; height: 100%" onclick="did('in the diary')"
			onblur="did('blurred')" oninput="if (event.data == '.') did(value)"></textarea>`), true)
	d.AwaitFront("Diary")
	expect.Eventually(d.T, "the person's click arrives", func() bool {
		d.Input("getactivewindow", "mousemove", "--window", "%1", "400", "400", "click", "1")
		return slices.Contains(s.Seen(), "in the diary")
	})
	return tab
}
