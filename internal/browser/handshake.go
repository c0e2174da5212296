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

	"github.com/tabwire/tabwire/internal/base/home"
	"github.com/tabwire/tabwire/internal/browser/wire"
)

const handshakeLimit = 5 * time.Second

// Handshake is an extension that has proved that it holds the pairing token.
type Handshake struct {
	conn    Conn
	hello   wire.Hello
	welcome wire.Welcome
}

// Challenge has an extension prove the token without sending it. The proofs cover the daemon's
// port, so that a program on another port cannot relay them.
func Challenge(ctx context.Context, conn Conn, pairing *Pairing, port string) (*Handshake, error) {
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
	prove := func(side, secret string) string {
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write([]byte(strings.Join([]string{side, port, nonce, hello.Nonce}, " ")))
		return hex.EncodeToString(mac.Sum(nil))
	}
	isProved := func(secret string) bool { return hmac.Equal([]byte(hello.Proof), []byte(prove("extension", secret))) }
	var code, refusal string
	switch {
	case hello.Protocol < wire.Protocol:
		refusal = "This extension is older than Tabwire. Run “tabwire install”, and reload it on the browser's extensions page."
	case hello.Protocol > wire.Protocol:
		refusal = "This extension is newer than the running Tabwire. Upgrade Tabwire, and run “tabwire stop”."
	case hello.ByCode:
		if code, refusal = pairing.redeem(isProved); code != "" {
			return &Handshake{conn, hello, wire.Welcome{Proof: prove("daemon", code), Token: pairing.Token}}, nil
		}
	case isProved(pairing.Token):
		return &Handshake{conn, hello, wire.Welcome{Proof: prove("daemon", pairing.Token)}}, nil
	default:
		refusal = "The token is wrong. Run “tabwire pair”, and enter its code."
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
