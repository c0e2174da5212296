package section

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/tabwire/tabwire/bench/arena"
	"github.com/tabwire/tabwire/internal/browser/wire"
)

// simulateBrowser pairs as an extension does. Until the context ends, it lists one tab that has its name.
func simulateBrowser(ctx context.Context, address, token, name string) error {
	conn, _, err := websocket.Dial(ctx, "ws://"+address+"/link", &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {"chrome-extension://bench"}}}) //nolint:bodyclose // Dial closes it
	if err != nil {
		return err
	}
	var challenge wire.Challenge
	if err := wsjson.Read(ctx, conn, &challenge); err != nil {
		return err
	}
	_, port, _ := net.SplitHostPort(address)
	proof := hmac.New(sha256.New, []byte(token))
	proof.Write([]byte(strings.Join([]string{"extension", port, challenge.Nonce, name}, " ")))
	hello := wire.Hello{Protocol: wire.Protocol, Nonce: name, Proof: hex.EncodeToString(proof.Sum(nil)), Profile: name, Run: name, Name: name, Product: "Simulated 1"}
	var welcome wire.Welcome
	if err := errors.Join(wsjson.Write(ctx, conn, hello), wsjson.Read(ctx, conn, &welcome)); err != nil || welcome.Refusal != "" {
		return errors.Join(err, errors.New(welcome.Refusal))
	}
	go func() {
		for wsjson.Write(ctx, conn, arena.Object{}) == nil {
			time.Sleep(wire.HeartbeatSeconds * time.Second)
		}
	}()
	go func() {
		windows := arena.Object{"windows": []arena.Object{{"id": 1, "tabs": []arena.Object{{"id": 1, "url": "about:blank", "title": name}}}}}
		for request := (wire.Request{}); wsjson.Read(ctx, conn, &request) == nil; request = (wire.Request{}) {
			if request.Op == wire.ListWindows.Name {
				_ = wsjson.Write(ctx, conn, arena.Object{"id": request.ID, "result": windows}) // the call then fails
			}
		}
	}()
	return nil
}
