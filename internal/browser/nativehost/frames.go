package nativehost

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/tabwire/tabwire/internal/browser/wire"
)

const (
	// maxFrame is the most that a browser takes from a host. The extension keeps to it as well.
	maxFrame = 1 << 20
	// partSize still fits when JSON has escaped every byte sixfold.
	partSize = 160 << 10
)

// errSkipped is a message that could not be used, after which the next one can still be read.
var errSkipped = errors.New("the message was skipped")

// A frame is its length in the machine's byte order, and then JSON.
func readFrame(from io.Reader) (message wire.HostMessage, err error) {
	var size uint32
	if err := binary.Read(from, binary.NativeEndian, &size); errors.Is(err, io.ErrUnexpectedEOF) {
		return message, errors.New("a message broke off inside its length")
	} else if err != nil {
		return message, err
	}
	if size > maxMessage {
		return message, fmt.Errorf("a message claims %d bytes, over the limit of %d: this is not a browser speaking", size, maxFrame)
	}
	body, err := io.ReadAll(io.LimitReader(from, min(int64(size), maxFrame)))
	rest, _ := io.CopyN(io.Discard, from, int64(size)-int64(len(body)))
	switch got := int64(len(body)) + rest; {
	case err != nil || got < int64(size):
		return message, fmt.Errorf("a message broke off after %d of its %d bytes", got, size)
	case size > maxFrame:
		return message, fmt.Errorf("%w: it has %d bytes, and the limit is %d; send it in parts", errSkipped, size, maxFrame)
	case json.Unmarshal(body, &message) != nil:
		return message, fmt.Errorf("%w: it is not the JSON that this version expects", errSkipped)
	}
	return message, nil
}

func writeFrame(to io.Writer, message wire.HostMessage) error {
	body, err := json.Marshal(message)
	if err == nil {
		_, err = to.Write(append(binary.NativeEndian.AppendUint32(nil, uint32(len(body))), body...))
	}
	return err
}

// partsOf cuts a message of the link between characters.
func partsOf(text []byte) (parts []wire.HostMessage) {
	for more := true; more; {
		end := min(len(text), partSize)
		for end < len(text) && end > partSize-utf8.UTFMax && !utf8.RuneStart(text[end]) {
			end--
		}
		more = end < len(text)
		parts, text = append(parts, wire.HostMessage{Type: "part", Text: string(text[:end]), More: more}), text[end:]
	}
	return parts
}
