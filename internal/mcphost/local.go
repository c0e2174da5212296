package mcphost

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// program is a process or a module that runs.
type program struct {
	wait            func() error
	terminate, kill func()
}

// launcher starts a program on the streams. It closes them when it has no more use for them, also if it fails.
type launcher func(streams) (program, error)

type streams struct{ stdin, stdout, stderr *os.File }

func (s streams) close() {
	s.stdin.Close()
	s.stdout.Close()
	s.stderr.Close()
}

// local speaks MCP with a program. Unlike the SDK's own transport, it puts up with lines that are no
// messages, and a program that does not read cannot hold a caller past its timeout.
type local struct {
	program  program
	pipes    streams
	output   *output
	incoming chan jsonrpc.Message
	readErr  error // set before incoming is closed
	outgoing chan []byte
	stopping chan struct{}
	stopOnce sync.Once
	exited   chan struct{}
	exit     error // set before exited is closed
}

func newLocal(launch launcher, output *output) (peer, error) {
	var ours, theirs streams
	var errs [3]error
	theirs.stdin, ours.stdin, errs[0] = os.Pipe()
	ours.stdout, theirs.stdout, errs[1] = os.Pipe()
	ours.stderr, theirs.stderr, errs[2] = os.Pipe()
	if err := errors.Join(errs[:]...); err != nil {
		ours.close()
		theirs.close()
		return nil, err
	}
	program, err := launch(theirs)
	if err != nil {
		ours.close()
		return nil, err
	}
	l := &local{
		program: program, pipes: ours, output: output,
		incoming: make(chan jsonrpc.Message), outgoing: make(chan []byte),
		stopping: make(chan struct{}), exited: make(chan struct{}),
	}
	go l.writeMessages()
	go l.readUntilExit()
	return l, nil
}

func (l *local) readUntilExit() {
	var reading sync.WaitGroup
	reading.Go(l.readMessages)
	reading.Go(func() { l.output.follow(l.pipes.stderr) })
	drained := make(chan struct{})
	go func() { reading.Wait(); close(drained) }()
	l.exit = l.program.wait()
	// A child that left the process group may hold the pipes open.
	closesInTime(drained)
	l.pipes.close()
	close(l.exited)
}

func (l *local) readMessages() {
	lines := bufio.NewScanner(l.pipes.stdout)
	lines.Buffer(nil, maxMessageBytes)
	for lines.Scan() {
		// A message may follow a banner or progress bar that did not end its line.
		line := lines.Bytes()
		message, err := jsonrpc.DecodeMessage(bytes.Clone(line[max(bytes.IndexByte(line, '{'), 0):]))
		if err != nil {
			l.output.add(string(line))
			continue
		}
		select {
		case l.incoming <- message:
		case <-l.stopping:
		}
	}
	l.readErr = errHungUp
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		l.readErr = errTooLarge
	}
	close(l.incoming)
	_, _ = io.Copy(io.Discard, l.pipes.stdout)
}

func (l *local) writeMessages() {
	for {
		select {
		case line := <-l.outgoing:
			if _, err := l.pipes.stdin.Write(line); err != nil {
				l.stop()
			}
		case <-l.stopping:
			return
		}
	}
}

func (l *local) Connect(context.Context) (mcp.Connection, error) { return l, nil }

func (l *local) SessionID() string { return "" }

func (l *local) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, open := <-l.incoming:
		if !open {
			return nil, l.readErr
		}
		return message, nil
	case <-l.stopping:
		return nil, errHungUp
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *local) Write(ctx context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	select {
	case l.outgoing <- append(line, '\n'):
		return nil
	case <-l.stopping:
		return errHungUp
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Close does not wait, because the SDK holds a lock around it.
func (l *local) Close() error {
	go l.stop()
	return nil
}

// stop goes the way that MCP lays down: the end of input, a request to end, force.
func (l *local) stop() {
	l.stopOnce.Do(func() {
		close(l.stopping)
		go l.pipes.stdin.Close() // On Windows, this waits for a write that is stuck.
		for _, press := range []func(){l.program.terminate, l.program.kill} {
			if !closesInTime(l.exited) {
				press()
			}
		}
		<-l.exited
	})
}

func (l *local) explain(err error) error {
	if isDisconnection(err) && !errors.Is(err, errTooLarge) {
		if err = l.exit; err == nil {
			err = errors.New("it exited")
		}
	}
	if last := l.output.lastWords(); last != "" {
		return fmt.Errorf("%w; its last words:\n%s", err, last)
	}
	return err
}

func closesInTime(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-time.After(grace):
		return false
	}
}
