// Package browser keeps the links to browsers, and the sessions that share their tabs.
package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/browser/wire"
)

// silence is how long a link may say nothing before it counts as lost.
const silence = 3 * wire.HeartbeatSeconds * time.Second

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
	lost chan struct{}

	mu      sync.Mutex
	lastID  int64
	pending map[int64]chan wire.Message
}

func newLink(conn Conn, hello wire.Hello, name string) *Link {
	return &Link{Name: name, Hello: hello, conn: conn, lost: make(chan struct{}), pending: map[int64]chan wire.Message{}}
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
			if reply := l.take(message.ID); reply != nil {
				reply <- message
			}
		case message.Popup != nil || message.ClosedTab != 0 || message.Remote != "" || message.Moved != nil || message.Call != nil || message.Page != nil:
			onEvent(message)
		default:
			go l.send(wire.Request{})
		}
	}
}

func (l *Link) take(id int64) chan wire.Message {
	l.mu.Lock()
	defer l.mu.Unlock()
	reply := l.pending[id]
	delete(l.pending, id)
	return reply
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

// Call sends a request once and waits for its reply. The extension keeps the request's own deadline;
// patience is the backstop.
func (l *Link) Call(ctx context.Context, request wire.Request, patience time.Duration) (wire.Message, error) {
	if ctx.Err() != nil {
		return wire.Message{}, gaveUp()
	}
	reply := make(chan wire.Message, 1)
	l.mu.Lock()
	l.lastID++
	request.ID = l.lastID
	l.pending[request.ID] = reply
	l.mu.Unlock()
	defer l.take(request.ID)

	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	l.send(request)
	select {
	case message := <-reply:
		return message, nil
	case <-l.lost:
		if len(reply) > 0 {
			return <-reply, nil
		}
		return wire.Message{}, api.Errorf(api.CodeBrowserLost, "The link to the browser dropped during the call, which may or may not have been carried out.").
			WithHint("It reconnects by itself. Read the page before you repeat an action.")
	case <-ctx.Done():
		go l.send(wire.Request{ID: request.ID, Cancel: true})
		if errors.Is(ctx.Err(), context.Canceled) {
			return wire.Message{}, gaveUp()
		}
		return wire.Message{}, api.Errorf(api.CodeTimeout, "The browser did not answer in time.").WithHint("Read the page before you repeat an action.")
	}
}

func gaveUp() error { return api.Errorf(api.CodeTimeout, "The call was cancelled.") }
