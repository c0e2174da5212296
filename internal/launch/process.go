package launch

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/tabwire/tabwire/api"
)

const (
	startLimit = 40 * time.Second
	stopLimit  = 5 * time.Second
)

// process is a running Chromium. It exits when its pipe closes, so it cannot outlive a killed daemon.
type process struct {
	cmd      *exec.Cmd
	commands *os.File
	exited   chan struct{}
}

func startChromium(ctx context.Context, executable string, args []string, extension string) (*process, error) {
	childReads, commands, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	replies, childWrites, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, childReads.Close(), commands.Close())
	}
	var complaints tail
	p := &process{cmd: exec.CommandContext(ctx, executable, append(args, "about:blank")...), commands: commands, exited: make(chan struct{})}
	p.cmd.Stderr, p.cmd.WaitDelay = &complaints, time.Second
	if err = passPipes(p.cmd, childReads, childWrites); err == nil {
		err = p.cmd.Start()
	}
	if err := errors.Join(err, childReads.Close(), childWrites.Close()); err != nil {
		return nil, errors.Join(failed(executable, err, ""), commands.Close(), replies.Close())
	}
	go func() {
		_ = p.cmd.Wait() // how it exited changes nothing
		killGroup(p.cmd.Process)
		_ = commands.Close()
		close(p.exited)
	}()

	loaded := make(chan error, 1)
	go func() {
		defer replies.Close()
		loaded <- p.load(bufio.NewReader(replies), extension)
		_, _ = io.Copy(io.Discard, replies)
	}()
	select {
	case err = <-loaded:
	case <-time.After(startLimit):
		err = errors.New("it did not answer")
	}
	if err != nil {
		p.stop()
		return nil, failed(executable, err, complaints.String())
	}
	return p, nil
}

// Messages on the pipe are DevTools protocol JSON, each ended by a NUL.
func (p *process) send(method string, params any) error {
	message, err := json.Marshal(map[string]any{"id": 1, "method": method, "params": params})
	if err == nil {
		_, err = p.commands.Write(append(message, 0))
	}
	return err
}

func (p *process) load(replies *bufio.Reader, extension string) error {
	if err := p.send("Extensions.loadUnpacked", map[string]string{"path": extension}); err != nil {
		return errors.New("it exited at once")
	}
	message, err := replies.ReadBytes(0)
	if err != nil {
		return errors.New("it exited at once")
	}
	var reply struct{ Error *struct{ Message string } }
	if err = json.Unmarshal(message[:len(message)-1], &reply); err == nil && reply.Error != nil {
		err = fmt.Errorf("it refused the extension: %s", reply.Error.Message)
	}
	return err
}

func (p *process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// stop asks first, so that the browser writes its cookies out.
func (p *process) stop() {
	_ = p.send("Browser.close", struct{}{}) // it fails if the browser has gone already
	select {
	case <-p.exited:
	case <-time.After(stopLimit):
		killGroup(p.cmd.Process)
		<-p.exited
	}
}

func failed(executable string, cause error, complaints string) error {
	hint := "Try --headless or another --browser. If a window of Tabwire's own profile is still open, close it."
	if complaints != "" {
		hint += " The browser said:\n" + complaints
	}
	return api.Errorf(api.CodeNoBrowser, "%s did not start: %v.", executable, cause).WithHint("%s", hint)
}

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(text []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, text...)
	t.text = t.text[max(0, len(t.text)-800):]
	return len(text), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(string(t.text))
}
