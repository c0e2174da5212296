package browser

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

// scripted is an extension that says one hello.
type scripted struct {
	hello wire.Hello
	last  []byte
}

func (s *scripted) Read(context.Context) ([]byte, error)          { return json.Marshal(s.hello) }
func (s *scripted) Write(_ context.Context, message []byte) error { s.last = message; return nil }
func (s *scripted) Close() error                                  { return nil }

func TestAnExtensionOfAnotherAgeIsToldWhatToDo(t *testing.T) {
	for protocol, want := range map[int]string{wire.Protocol - 1: "older than Tabwire. Run", wire.Protocol + 1: "Upgrade Tabwire"} {
		extension := &scripted{hello: wire.Hello{Protocol: protocol}}
		_, err := Challenge(t.Context(), extension, &Pairing{Token: "token"}, "7891")
		if err == nil || !strings.Contains(string(extension.last), want) {
			t.Errorf("protocol %d got %s and %v", protocol, extension.last, err)
		}
	}
}

func TestACodeWorksOnceAndOnlyForAFewTries(t *testing.T) {
	var pairing Pairing
	try := func(typed string) string {
		_, refusal := pairing.redeem(func(code string) bool { return code == strings.ReplaceAll(strings.TrimPrefix(typed, "7891"), "-", "") })
		return strings.Split(refusal, ".")[0]
	}
	expect.Equal(t, try(""), "The code has expired or was used")
	code := pairing.NewCode("7891")
	expect.Equal(t, try("wrong"), "The code is wrong")
	expect.Equal(t, try(code), "")
	expect.Equal(t, try(code), "The code has expired or was used")
	code = pairing.NewCode("7891")
	for range maxCodeTries {
		expect.Equal(t, try("wrong"), "The code is wrong")
	}
	expect.Equal(t, try(code), "Too many wrong codes were tried")
}
