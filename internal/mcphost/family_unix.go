//go:build unix

package mcphost

import (
	"cmp"
	"os/exec"
	"sync"
	"syscall"
)

// guardScript kills its process group at the end of its input, which comes when the daemon ends in any way.
// Linux's parent-death signal would miss what npx and uvx start, and macOS has none.
const guardScript = `trap '' TERM; read _; kill -s KILL 0`

// family is a process group: a server, all that it starts, and a guard if there is a shell to run one.
type family struct {
	guard *exec.Cmd

	mu    sync.Mutex
	group int // 0 once the number may be someone else's
}

func startFamily(cmd *exec.Cmd) (*family, error) {
	f := &family{}
	guard := exec.Command("/bin/sh", "-c", guardScript)
	guard.Env, guard.Dir, guard.SysProcAttr = []string{}, "/", &syscall.SysProcAttr{Setpgid: true}
	// The command keeps the pipe open until it is waited for.
	if _, err := guard.StdinPipe(); err == nil && guard.Start() == nil {
		f.guard, f.group = guard, guard.Process.Pid
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: f.group}
	if err := cmd.Start(); err != nil {
		f.release()
		return nil, err
	}
	f.group = cmp.Or(f.group, cmd.Process.Pid)
	return f, nil
}

func (f *family) terminate() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.group != 0 {
		_ = syscall.Kill(-f.group, syscall.SIGTERM)
	}
}

// release kills all who are left.
func (f *family) release() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.group != 0 {
		_ = syscall.Kill(-f.group, syscall.SIGKILL)
		f.group = 0
	}
	if f.guard != nil {
		_ = f.guard.Wait()
	}
}
