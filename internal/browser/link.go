// Package browser keeps the links to browsers, and the sessions that share their tabs.
package browser

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/browser/wire"
)

// silence is how long a link may say nothing before it counts as lost.
const silence = 3 * wire.HeartbeatSeconds * time.Second

// The wire's types for those who keep what a browser has told, and do not speak to it.
type (
	// Found is how to find an element again.
	Found = wire.Found
	// Recording is what the person has done by hand.
	Recording = wire.Recording
	// Replayed is how their run of a routine has ended.
	Replayed = wire.Replayed
)

// Conn carries whole messages to and from an extension. Write may be called concurrently.
type Conn interface {
	Read(ctx context.Context) ([]byte, error)
	Write(ctx context.Context, message []byte) error
	Close() error
}

// Link is one connected browser.
type Link struct {
	Name string
	wire.Hello
	conn Conn
	// alive ends when the link is lost.
	alive    context.Context
	isPaused atomic.Bool

	mu      sync.Mutex
	lastID  int64
	pending map[int64]*pendingCall
	// putOff is what waits for the end of the pause.
	putOff []func()
}

func newLink(alive context.Context, conn Conn, hello wire.Hello, name string) *Link {
	return &Link{Name: name, Hello: hello, conn: conn, alive: alive, pending: map[int64]*pendingCall{}}
}

// pendingCall gets an operation's questions, one at a time, and then its reply.
type pendingCall struct {
	messages chan wire.Message
	end      context.CancelFunc
}

// serve delivers replies and events until the link is lost.
func (l *Link) serve(ctx context.Context, onEvent func(wire.Message)) error {
	watchdog := time.AfterFunc(silence, func() { _ = l.conn.Close() })
	defer watchdog.Stop()
	for {
		data, err := l.conn.Read(ctx)
		if err != nil {
			return err
		}
		watchdog.Reset(silence)
		var message wire.Message
		if err := json.Unmarshal(data, &message); err != nil {
			return fmt.Errorf("reading the extension's message: %w", err)
		}
		switch {
		case message.ID != 0:
			l.deliver(message.ID, message)
		case message.Question != nil:
			l.deliver(message.Question.Op, message)
		case string(data) == "{}":
			go l.send(wire.Request{})
		default:
			onEvent(message)
		}
	}
}

func (l *Link) deliver(id int64, message wire.Message) {
	l.mu.Lock()
	defer l.mu.Unlock()
	call := l.pending[id]
	if call == nil || len(call.messages) == cap(call.messages) {
		return
	}
	call.messages <- message
	if message.Question == nil {
		call.end()
	}
}

// send writes under no caller's context: abandoning a write midway would end the link for everyone.
// A write that fails ends the link, which every pending call then notices.
func (l *Link) send(request wire.Request) {
	data, err := json.Marshal(request)
	if err == nil {
		err = l.conn.Write(context.Background(), data)
	}
	if err != nil {
		_ = l.conn.Close()
	}
}

// Decider answers an operation's question. Its context ends with the operation.
type Decider func(context.Context, wire.Message) wire.Decision

// Call sends a request once and waits for its reply. The extension keeps the request's own deadline, and patience is the
// backstop. Both stand still during a question. decide may be nil for an operation that asks none.
func (l *Link) Call(ctx context.Context, request wire.Request, patience time.Duration, decide Decider) (wire.Message, error) {
	if ctx.Err() != nil {
		return wire.Message{}, gaveUp()
	}
	running, end := context.WithCancel(ctx)
	defer end()
	defer context.AfterFunc(l.alive, end)()
	call := &pendingCall{messages: make(chan wire.Message, 2), end: end}
	l.mu.Lock()
	l.lastID++
	request.ID = l.lastID
	l.pending[request.ID] = call
	l.mu.Unlock()
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.pending, request.ID)
	}()

	l.send(request)
	for outcome := api.OutcomeUnconfirmed; ; {
		message, err := l.next(ctx, call, patience)
		if err != nil {
			go l.send(wire.Request{ID: request.ID, Cancel: true})
			err.Outcome = outcome
			return message, err
		} else if message.Question == nil {
			return message, nil
		}
		decision := wire.Decision{Verdict: wire.Deny}
		if decide != nil {
			decision = decide(running, message)
		}
		if decision.Op = request.ID; running.Err() == nil {
			l.send(wire.Request{Decision: &decision})
		} else if !message.Question.AfterInput {
			outcome = api.OutcomeNotDone
		}
	}
}

func (l *Link) next(ctx context.Context, call *pendingCall, patience time.Duration) (wire.Message, *api.Error) {
	backstop := time.NewTimer(patience)
	defer backstop.Stop()
	select {
	case message := <-call.messages:
		return message, nil
	case <-l.alive.Done():
		if len(call.messages) > 0 {
			return <-call.messages, nil
		}
		return wire.Message{}, api.Errorf(api.CodeBrowserLost, "The link to the browser dropped during the call.").
			WithHint("It reconnects by itself. Read the page before you repeat an action.")
	case <-ctx.Done():
		// The extension has ended the operation itself, and will say how far it had come.
		if l.isPaused.Load() {
			return l.next(context.WithoutCancel(ctx), call, time.Second)
		}
		if errors.Is(ctx.Err(), context.Canceled) {
			return wire.Message{}, gaveUp()
		}
	case <-backstop.C:
	}
	return wire.Message{}, api.Errorf(api.CodeTimeout, "The browser did not answer in time.").WithHint("Read the page before you repeat an action.")
}

func gaveUp() *api.Error { return api.Errorf(api.CodeTimeout, "The call was cancelled.") }
