package browser

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tabwire/tabwire/internal/home"
	"github.com/tabwire/tabwire/internal/wire"
)

const handshakeLimit = 5 * time.Second

// Handshake is an extension that has proved that it holds the pairing token.
type Handshake struct {
	conn  Conn
	hello wire.Hello
	proof string
}

// Challenge has an extension prove the token without sending it. The proofs cover the daemon's
// port, so that a program on another port cannot relay them.
func Challenge(ctx context.Context, conn Conn, token, port string) (*Handshake, error) {
	ctx, cancel := context.WithTimeout(ctx, handshakeLimit)
	defer cancel()
	nonce := home.RandomHex()
	if err := writeJSON(ctx, conn, wire.Challenge{Protocol: wire.Protocol, Nonce: nonce}); err != nil {
		return nil, err
	}
	var hello wire.Hello
	data, err := conn.Read(ctx)
	if err == nil {
		err = json.Unmarshal(data, &hello)
	}
	if err != nil {
		return nil, err
	}
	prove := func(side string) string {
		mac := hmac.New(sha256.New, []byte(token))
		mac.Write([]byte(strings.Join([]string{side, port, nonce, hello.Nonce}, " ")))
		return hex.EncodeToString(mac.Sum(nil))
	}
	var refusal string
	switch {
	case !hmac.Equal([]byte(hello.Proof), []byte(prove("extension"))):
		refusal = "The token is wrong. Run “tabwire serve” to see the right one."
	case hello.Protocol < wire.Protocol:
		refusal = "This extension is older than Tabwire. Reload it on the browser's extensions page."
	case hello.Protocol > wire.Protocol:
		refusal = "This extension is newer than the running Tabwire. Upgrade Tabwire, and run “tabwire stop”."
	default:
		return &Handshake{conn, hello, prove("daemon")}, nil
	}
	return nil, errors.Join(fmt.Errorf("refused: %s", refusal), writeJSON(ctx, conn, wire.Welcome{Refusal: refusal}))
}

func writeJSON(ctx context.Context, conn Conn, message any) error {
	data, err := json.Marshal(message)
	if err != nil {
		return err
	}
	return conn.Write(ctx, data)
}
