//go:build unix

package launch

import (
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
