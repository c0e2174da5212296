package main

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

// A process is a long-lived child in a process group of its own.
type process struct {
	pid    int
	stdin  io.Writer
	lines  chan []byte
	exited chan struct{}
	log    string
}

// environment drops the settings that could point a tool at a daemon or browser that is not the benchmark's.
func environment(extra []string) []string {
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "TABWIRE_") || strings.HasPrefix(entry, "AGENT_BROWSER_") ||
			strings.HasPrefix(entry, "PLAYWRIGHT_MCP_") || strings.HasPrefix(entry, "WAYLAND_DISPLAY=")
	})
	return append(inherited, extra...)
}

// spawn starts a program that ends when the arena closes.
func (a *arena) spawn(env []string, program string, args ...string) (*process, error) {
	stderr, err := os.CreateTemp(a.dir, "stderr")
	if err != nil {
		return nil, err
	}
	a.onClose(func() { _ = stderr.Close() })
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = a.dir, environment(env), stderr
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

	p := &process{cmd.Process.Pid, stdin, make(chan []byte, 64), make(chan struct{}), stderr.Name()}
	go p.pump(stdout)
	go func() {
		_ = cmd.Wait() // The exit status of a process that is stopped by signal says nothing.
		close(p.exited)
	}()
	a.onClose(p.stop)
	return p, nil
}

func (p *process) pump(stdout io.Reader) {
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

func (p *process) readLine(ctx context.Context) ([]byte, error) {
	select {
	case line, open := <-p.lines:
		if !open {
			return nil, p.exitError()
		}
		return line, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (p *process) exitError() error {
	said, _ := os.ReadFile(p.log) // The log only adds detail.
	return fmt.Errorf("the process ended: %s", excerpt(string(said[max(0, len(said)-240):])))
}

// stop asks first, so that a daemon can close its browser. A signal fails only if its target has ended.
func (p *process) stop() {
	select {
	case <-p.exited:
	default:
		_ = syscall.Kill(p.pid, syscall.SIGTERM)
	}
	select {
	case <-p.exited:
	case <-time.After(5 * time.Second):
	}
	_ = syscall.Kill(-p.pid, syscall.SIGKILL)
}

// A commandLine is a program that is run once for each call.
type commandLine struct {
	program string
	dir     string
	env     []string
}

func (c commandLine) call(ctx context.Context, args ...string) (reply, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, c.program, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.dir, c.env, &stdout, &stderr
	cmd.WaitDelay = time.Second
	err := cmd.Run()
	r := reply{text: stdout.String() + stderr.String(), calls: 1}
	if err != nil {
		return r, fmt.Errorf("%w: %s", err, excerpt(r.text))
	}
	return r, nil
}

func (c commandLine) imageFile() string { return filepath.Join(c.dir, "screenshot.png") }
