package nativehost

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/internal/base/home"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func frame(body string) []byte {
	return append(binary.NativeEndian.AppendUint32(nil, uint32(len(body))), body...)
}

// answers runs a host without a daemon on the input, and returns the texts of what it sent.
func answers(t testing.TB, input ...[]byte) (texts []string, err error) {
	var out bytes.Buffer
	err = Serve(t.Context(), bytes.NewReader(slices.Concat(input...)), &out, home.Dir(t.TempDir()), func(context.Context) error { return nil })
	for out.Len() > 0 {
		message, failure := readFrame(&out)
		expect.OK(t, failure)
		texts = append(texts, message.Text)
	}
	return texts, err
}

func TestABadMessageIsExplainedAndTheNextIsServed(t *testing.T) {
	for want, bad := range map[string][]byte{
		"send it in parts":  frame(`"` + strings.Repeat("x", maxFrame) + `"`),
		"not the JSON":      frame(`{"type":`),
		"does not know the": frame(`{"type":"teleport"}`),
	} {
		texts, err := answers(t, bad, frame(`{"type":"find"}`))
		expect.OK(t, err)
		if len(texts) != 2 || !strings.Contains(texts[0], want) || texts[1] != errNotRunning.Error() {
			t.Errorf("want %q and then an answer, got %q", want, texts)
		}
	}
}

func TestInputThatCannotGoOnEndsTheHostWithItsCause(t *testing.T) {
	for want, bad := range map[string][]byte{
		"inside its length":       {1, 0},
		"after 4 of its 15 bytes": frame(`{"type":"find"}`)[:8],
		"over the limit":          []byte("GET / HTTP/1.1"),
	} {
		texts, err := answers(t, bad)
		if err == nil || len(texts) != 1 || !strings.Contains(texts[0], want) {
			t.Errorf("want %q, got %q and %v", want, texts, err)
		}
	}
}

func TestPartsFitTheBrowsersLimitAndJoinUp(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, piece := range []string{"a", "<", "é", "字", "🙂", `\"`} {
		text := strings.Repeat("x", random.IntN(4)) + strings.Repeat(piece, random.IntN(3*partSize))
		var pipe bytes.Buffer
		for _, part := range partsOf([]byte(text)) {
			expect.OK(t, writeFrame(&pipe, part))
		}
		joined := ""
		for part := (wire.HostMessage{More: true}); part.More; joined += part.Text {
			var err error
			part, err = readFrame(&pipe)
			expect.OK(t, err)
		}
		expect.Equal(t, joined == text && pipe.Len() == 0, true)
	}
}

func FuzzReadFrame(f *testing.F) {
	f.Add(frame(`{"type":"part","text":"a","more":true}`))
	f.Add([]byte{255, 255, 255, 255, 0})
	f.Fuzz(func(t *testing.T, input []byte) {
		reader := bytes.NewReader(input)
		message, err := readFrame(reader)
		if err != nil {
			return
		}
		expect.Equal(t, len(input)-reader.Len(), 4+int(binary.NativeEndian.Uint32(input)))
		expect.OK(t, writeFrame(io.Discard, message))
	})
}
