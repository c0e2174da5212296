//go:build !linux

package launch

import "os/exec"

// tieToDaemon only keeps Ctrl-C from the browser here. It outlives a daemon that is killed.
func tieToDaemon(cmd *exec.Cmd) { Detach(cmd) }
