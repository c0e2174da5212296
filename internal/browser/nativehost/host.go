// Package nativehost is what a browser starts for the extension. It finds or starts the daemon, hands
// over the pairing, and carries the link where a WebSocket cannot.
package nativehost

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/coder/websocket"

	"github.com/tabwire/tabwire/internal/base/config"
	"github.com/tabwire/tabwire/internal/base/home"
	"github.com/tabwire/tabwire/internal/browser/wire"
)

// maxMessage is the largest message of the link, as the daemon has it.
const maxMessage = 128 << 20

type host struct {
	home  home.Dir
	start func(context.Context) error
	// socket is the link that is being carried, and unsent the parts so far of a message for it.
	socket *websocket.Conn
	unsent []byte

	// mu guards out, and changes of socket.
	mu  sync.Mutex
	out io.Writer
}

// Serve answers the browser until it closes the input. start starts the daemon.
func Serve(ctx context.Context, in io.Reader, out io.Writer, dir home.Dir, start func(context.Context) error) error {
	h := &host{home: dir, start: start, out: out}
	defer h.hangUp()
	for {
		message, err := readFrame(in)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !errors.Is(err, errSkipped):
			h.send(nil, wire.HostMessage{Type: "error", Text: err.Error()})
			return err
		case err == nil:
			err = h.handle(ctx, message)
		}
		if err != nil {
			// A message of the link may be missing a part now.
			h.hangUp()
			h.send(nil, wire.HostMessage{Type: "error", Text: err.Error()})
		}
	}
}

func (h *host) handle(ctx context.Context, message wire.HostMessage) error {
	switch message.Type {
	case "start", "find":
		return h.find(ctx, message.Type == "start")
	case "open":
		return h.open(ctx)
	case "part":
		return h.forward(ctx, message)
	case "close":
		h.hangUp()
		return nil
	}
	return fmt.Errorf("this Tabwire does not know the message %q; upgrade it, and run “tabwire install”", message.Type)
}

var errNotRunning = errors.New("it is not running")

func (h *host) find(ctx context.Context, mayStart bool) error {
	if mayStart {
		if err := h.start(ctx); err != nil {
			return err
		}
	}
	daemon, isRunning := h.home.Running()
	if !isRunning {
		return errNotRunning
	}
	token, err := h.home.PairingToken()
	if err != nil {
		return err
	}
	// The daemon read the file when it started. If it is broken now, the extension finds out by trying.
	settings, _ := config.Load(h.home.Config())
	h.send(nil, wire.HostMessage{Type: "found", Address: strings.TrimPrefix(daemon.URL, "http://"), Token: token, MustCarry: !settings.Server.WebSocket})
	return nil
}

func (h *host) open(ctx context.Context) error {
	h.hangUp()
	daemon, isRunning := h.home.Running()
	if !isRunning {
		return errNotRunning
	}
	socket, _, err := websocket.Dial(ctx, daemon.URL+"/link", &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {home.NativeHostOrigin}}}) //nolint:bodyclose // Dial closes it
	if err != nil {
		return err
	}
	socket.SetReadLimit(maxMessage)
	h.carry(socket)
	go func() {
		for {
			_, text, err := socket.Read(ctx)
			if err != nil {
				h.send(socket, wire.HostMessage{Type: "close"})
				return
			}
			h.send(socket, partsOf(text)...)
		}
	}()
	return nil
}

func (h *host) forward(ctx context.Context, part wire.HostMessage) error {
	if h.socket == nil {
		return nil // the extension has been told that the link is closed
	}
	if h.unsent = append(h.unsent, part.Text...); len(h.unsent) > maxMessage {
		return fmt.Errorf("a message is over %d MiB", maxMessage>>20)
	}
	if part.More {
		return nil
	}
	text := h.unsent
	h.unsent = nil
	return h.socket.Write(ctx, websocket.MessageText, text)
}

func (h *host) carry(socket *websocket.Conn) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.socket, h.unsent = socket, nil
}

func (h *host) hangUp() {
	socket := h.socket
	h.carry(nil)
	if socket != nil {
		_ = socket.CloseNow()
	}
}

// send drops what comes from a socket that is no longer carried.
func (h *host) send(from *websocket.Conn, messages ...wire.HostMessage) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, message := range messages {
		if from == nil || from == h.socket {
			_ = writeFrame(h.out, message) // it fails once the browser has gone, which ends the input too
		}
	}
}

// Ask puts one question to a host, as a browser would, and returns the daemon's address.
func Ask(to io.Writer, from io.Reader) (address string, err error) {
	if err := writeFrame(to, wire.HostMessage{Type: "start"}); err != nil {
		return "", err
	}
	answer, err := readFrame(from)
	if err == nil && answer.Type != "found" {
		err = errors.New(answer.Text)
	}
	return answer.Address, err
}
