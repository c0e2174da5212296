//go:build unix

package launch

import (
	"context"
	"os"
	"os/exec"
	"syscall"
)

// The browser gets a process group of its own, so that Ctrl-C reaches only the daemon, which then ends it in order.
func passPipes(cmd *exec.Cmd, reads, writes *os.File) error {
	cmd.ExtraFiles = []*os.File{reads, writes}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return nil
}

func killGroup(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGKILL) }

// Detach makes a command outlive the terminal and the process that start it.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// linger keeps the browser's pipe open for a second after the daemon has died. In that time the extension fails the
// requests that it holds, which the browser would send as it exits. The result ends the helper.
func linger(pipe *os.File) (end func()) {
	helper := exec.CommandContext(context.Background(), "/bin/sh", "-c", "read -r _ || sleep 1")
	helper.ExtraFiles, helper.SysProcAttr = []*os.File{pipe}, &syscall.SysProcAttr{Setpgid: true}
	alive, err := helper.StdinPipe()
	if err != nil || helper.Start() != nil {
		return func() {}
	}
	return func() {
		_, _ = alive.Write([]byte("\n")) // it may have been killed
		_ = helper.Wait()
	}
}
