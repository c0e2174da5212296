// Package link is the door through which a browser's extension connects.
package link

import (
	"bytes"
	"context"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"

	"github.com/tabwire/tabwire/internal/base/home"
	"github.com/tabwire/tabwire/internal/browser"
)

const (
	maxHello   = 1 << 20
	maxMessage = 128 << 20
)

// Handler serves the link. Its caller has checked the peer's address, Host and Origin.
// Without fromBrowsers, only the native host may connect.
func Handler(hub *browser.Hub, handlers browser.Handlers, pairing *browser.Pairing, fromBrowsers bool, log *slog.Logger) http.Handler {
	// An extension with the wrong token tries again and again.
	refusals := &rate.Sometimes{Interval: time.Minute}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodHead {
			return
		}
		if !fromBrowsers && r.Header.Get("Origin") != home.NativeHostOrigin {
			http.Error(w, "websocket is false in config.toml, so an extension must use the native host.", http.StatusForbidden)
			return
		}
		socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
		if err != nil {
			return // Accept has answered
		}
		defer socket.CloseNow()
		socket.SetReadLimit(maxHello)
		_, port, _ := net.SplitHostPort(r.Context().Value(http.LocalAddrContextKey).(net.Addr).String())
		handshake, err := browser.Challenge(r.Context(), conn{socket}, pairing, port)
		if err == nil {
			socket.SetReadLimit(maxMessage)
			err = hub.Serve(r.Context(), handshake, handlers)
		}
		if err != nil {
			refusals.Do(func() { log.Warn("extension not connected", "cause", err) })
		}
	})
}

type conn struct{ socket *websocket.Conn }

func (c conn) Read(ctx context.Context) ([]byte, error) {
	_, reader, err := c.socket.Reader(ctx)
	if err != nil {
		return nil, err
	}
	var message bytes.Buffer
	_, err = message.ReadFrom(reader)
	return message.Bytes(), err
}

func (c conn) Write(ctx context.Context, message []byte) error {
	return c.socket.Write(ctx, websocket.MessageText, message)
}

func (c conn) Close() error { return c.socket.CloseNow() }
