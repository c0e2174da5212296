package launch

import (
	"os/exec"
	"syscall"
)

// tieToDaemon makes a browser end with the daemon, also when that is killed.
func tieToDaemon(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
}
