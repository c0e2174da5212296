package browser

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

// greeter is an extension whose hello is any bytes, with its proof of the secret in place of PROOF.
type greeter struct {
	hello, secret string
	heard         [][]byte
}

func (g *greeter) Read(context.Context) ([]byte, error) {
	var challenge wire.Challenge
	err := json.Unmarshal(g.heard[0], &challenge)
	mac := hmac.New(sha256.New, []byte(g.secret))
	mac.Write([]byte("extension 7891 " + challenge.Nonce + " mine"))
	return []byte(strings.ReplaceAll(g.hello, "PROOF", hex.EncodeToString(mac.Sum(nil)))), err
}

func (g *greeter) Write(_ context.Context, message []byte) error {
	g.heard = append(g.heard, message)
	return nil
}

func (g *greeter) Close() error { return nil }

func FuzzHello(f *testing.F) {
	byToken := fmt.Sprintf(`{"protocol":%d,"nonce":"mine","proof":"PROOF","profile":"p","tabs":[1]}`, wire.Protocol)
	byCode := fmt.Sprintf(`{"protocol":%d,"nonce":"mine","proof":"PROOF","byCode":true}`, wire.Protocol)
	for _, hello := range []string{byToken, byCode, `{"protocol":0}`, `{"tabs":{}}`, "null", ""} {
		f.Add(hello)
	}
	const token, code = "the-token", "THECODE"
	f.Fuzz(func(t *testing.T, hello string) {
		for _, secret := range []string{token, code, "a guess", ""} {
			pairing, extension := &Pairing{Token: token}, &greeter{hello: hello, secret: secret}
			pairing.NewCode("7891")
			pairing.code = code
			handshake, err := Challenge(t.Context(), extension, pairing, "7891")
			if said := fmt.Sprintf("%s", extension.heard); strings.Contains(said, token) || strings.Contains(said, code) {
				t.Fatalf("the daemon said %s", said)
			}
			if hello == byToken && secret == token || hello == byCode && secret == code {
				expect.OK(t, err)
			}
			if err == nil {
				expect.Equal(t, secret, map[bool]string{false: token, true: code}[handshake.hello.ByCode])
				expect.Equal(t, handshake.hello.Protocol, wire.Protocol)
			}
		}
	})
}

// talker is an extension that sends its messages and hangs up.
type talker struct{ messages []string }

func (c *talker) Read(context.Context) (message []byte, err error) {
	if len(c.messages) == 0 {
		return nil, io.EOF
	}
	message, c.messages = []byte(c.messages[0]), c.messages[1:]
	return message, nil
}

func (c *talker) Write(context.Context, []byte) error { return nil }
func (c *talker) Close() error                        { return nil }

func FuzzLinkMessages(f *testing.F) {
	f.Add(`{"id":1,"result":7}` + "\n" + `{"id":1}` + "\n" + `{"id":1}` + "\n" + `{"id":2,"error":{"code":"no_tab"}}`)
	f.Add(`{"question":{"op":1,"file":"file:///a"}}` + "\n" + `{"question":{"op":2}}`)
	f.Add("{}\nnull\n" + `{"closedTab":3}` + "\n" + `{"popup":{"tabId":4,"openerId":3}}` + "\n[")
	f.Fuzz(func(t *testing.T, lines string) {
		link := newLink(t.Context(), &talker{strings.Split(lines, "\n")}, wire.Hello{}, "chromium")
		call := &pendingCall{messages: make(chan wire.Message, 2), end: func() {}}
		link.pending[1] = call
		_ = link.serve(t.Context(), func(event wire.Message) { expect.Equal(t, event.ID, 0) })
		close(call.messages)
		for message := range call.messages {
			expect.Equal(t, message.ID == 1 || message.Question.Op == 1, true)
		}
	})
}
