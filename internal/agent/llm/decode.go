package llm

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/tmaxmax/go-sse"
)

// A decoder fills a draft from one format's reply.
type decoder interface {
	event(data []byte) (isLast bool, err error)
	// whole takes the body of a provider that did not stream.
	whole(body []byte) error
	// finish adds what was gathered over many events.
	finish()
}

// decode goes by the body's start, since servers label their replies wrongly in both directions.
func decode(response io.Reader, from decoder, into *draft) error {
	body := bufio.NewReader(response)
	first, err := peekPastSpace(body)
	if err != nil {
		return err
	}
	// The fields data, event, id and retry, a comment, or a byte order mark.
	if strings.IndexByte("deir:\xef", first) >= 0 {
		err = decodeStream(body, from, into)
	} else {
		err = decodeWhole(body, from)
	}
	if err != nil {
		return err
	}
	from.finish()
	return nil
}

func peekPastSpace(body *bufio.Reader) (byte, error) {
	for {
		next, err := body.ReadByte()
		if err != nil {
			return 0, err
		}
		if strings.IndexByte(" \t\r\n", next) < 0 {
			return next, body.UnreadByte()
		}
	}
}

func decodeWhole(body io.Reader, from decoder) error {
	whole, err := readWhole(body)
	if err != nil {
		return err
	}
	return from.whole(whole)
}

func decodeStream(body io.Reader, from decoder, into *draft) error {
	// Some servers leave out the blank line that closes the last event.
	closed := io.MultiReader(body, strings.NewReader("\n\n"))
	var broken error = &failure{fault: Unavailable, isPassing: true, what: "ended its reply midway"}
	for event, err := range sse.Read(closed, &sse.ReadConfig{MaxEventSize: maxEventBytes}) {
		if errors.Is(err, bufio.ErrTooLong) {
			return errTooLarge
		}
		if err != nil {
			broken = err
			break
		}
		if event.Data == "" || event.Type == "ping" {
			continue
		}
		if event.Type == "error" {
			return reported([]byte(event.Data))
		}
		isLast, err := from.event([]byte(event.Data))
		if refusal, ok := errors.AsType[*failure](err); ok {
			return refusal
		}
		if err != nil {
			broken = &failure{fault: Unavailable, isPassing: true, what: "sent an event that cannot be read", said: event.Data}
		}
		if err != nil || isLast {
			break
		}
	}
	// Once the reason to stop has come, only the usage can be missing.
	if into.stop == "" {
		return broken
	}
	return nil
}

func isSet(value json.RawMessage) bool { return len(value) > 0 && string(value) != "null" }
