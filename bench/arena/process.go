package arena

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A Process is a long-lived child in a process group of its own.
type Process struct {
	PID    int
	stdin  io.Writer
	lines  chan []byte
	Exited chan struct{}
	log    string
}

// Environment drops the settings that could point a tool at a daemon or browser that is not the benchmark's.
func Environment(extra []string) []string {
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "TABWIRE_") || strings.HasPrefix(entry, "AGENT_BROWSER_") ||
			strings.HasPrefix(entry, "PLAYWRIGHT_MCP_") || strings.HasPrefix(entry, "WAYLAND_DISPLAY=")
	})
	return append(inherited, extra...)
}

// Spawn starts a program that ends when the arena closes.
func (a *Arena) Spawn(env []string, program string, args ...string) (*Process, error) {
	stderr, err := os.CreateTemp(a.Dir, "stderr")
	if err != nil {
		return nil, err
	}
	a.OnClose(func() { _ = stderr.Close() })
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = a.Dir, Environment(env), stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}

	p := &Process{cmd.Process.Pid, stdin, make(chan []byte, 64), make(chan struct{}), stderr.Name()}
	go p.pump(stdout)
	go func() {
		_ = cmd.Wait() // The exit status of a process that is stopped by signal says nothing.
		close(p.Exited)
	}()
	a.OnClose(p.stop)
	return p, nil
}

func (p *Process) pump(stdout io.Reader) {
	defer close(p.lines)
	reader := bufio.NewReaderSize(stdout, 1<<16)
	for {
		line, err := reader.ReadBytes('\n')
		if err != nil {
			return
		}
		p.lines <- line
	}
}

// ReadLine waits for the next line on stdout, and fails if the process ends first.
func (p *Process) ReadLine(ctx context.Context) ([]byte, error) {
	select {
	case line, open := <-p.lines:
		if !open {
			return nil, p.ExitError()
		}
		return line, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// ExitError quotes the end of the process's stderr.
func (p *Process) ExitError() error {
	said, _ := os.ReadFile(p.log) // The log only adds detail.
	return fmt.Errorf("the process ended: %s", Excerpt(string(said[max(0, len(said)-240):])))
}

// stop asks first, so that a daemon can close its browser. A signal fails only if its target has ended.
func (p *Process) stop() {
	select {
	case <-p.Exited:
	default:
		_ = syscall.Kill(p.PID, syscall.SIGTERM)
	}
	select {
	case <-p.Exited:
	case <-time.After(5 * time.Second):
	}
	_ = syscall.Kill(-p.PID, syscall.SIGKILL)
}

// A CommandLine is a program that is run once for each call.
type CommandLine struct {
	program string
	dir     string
	env     []string
}

// CommandLine runs the program in the arena's folder, with env added to its environment.
func (a *Arena) CommandLine(env []string, program string) CommandLine {
	return CommandLine{program, a.Dir, Environment(env)}
}

// Call runs the program to its end. The reply is its stdout, then its stderr.
func (c CommandLine) Call(ctx context.Context, args ...string) (Reply, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, c.program, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.dir, c.env, &stdout, &stderr
	cmd.WaitDelay = time.Second
	err := cmd.Run()
	r := Reply{Text: stdout.String() + stderr.String(), Calls: 1}
	if err != nil {
		return r, fmt.Errorf("%w: %s", err, Excerpt(r.Text))
	}
	return r, nil
}

// ImageFile is where the program is told to save a screenshot.
func (c CommandLine) ImageFile() string { return filepath.Join(c.dir, "screenshot.png") }
