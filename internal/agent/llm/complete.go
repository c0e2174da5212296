package llm

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
)

// A dialect is what differs between the formats.
type dialect struct {
	path    string
	encode  func(Request, []turn, workarounds) any
	decoder func(*draft) decoder
}

func (f Format) dialect() dialect {
	if f == Anthropic {
		return dialect{"messages", anthropicRequest, newAnthropicDecoder}
	}
	return dialect{"chat/completions", openAIRequest, newOpenAIDecoder}
}

// Complete returns the model's next message. It fails with an *Error, or with the cause of the context's end.
func (e Endpoint) Complete(ctx context.Context, r Request, p Progress) (Reply, error) {
	return e.complete(ctx, r, p, sleep)
}

func (e Endpoint) complete(ctx context.Context, r Request, p Progress, pause pauser) (Reply, error) {
	dialect, turns, conceded := e.Format.dialect(), tidy(r.Messages), e.workaroundsFor(r.Model)
	var reply Reply
	var spent Usage

	attempt := func() error {
		body, err := json.Marshal(dialect.encode(r, turns, conceded))
		if err != nil {
			return &failure{fault: Rejected, what: "cannot be sent this request", said: err.Error()}
		}
		draft := &draft{onText: p.Text}
		err = e.exchange(ctx, outgoing{http.MethodPost, dialect.path, conceded.header(), body}, func(response io.Reader) error {
			return decode(response, dialect.decoder(draft), draft)
		})
		if err == nil {
			reply = draft.reply(r.Messages)
			draft.estimateUsage(r, reply.Message)
		}
		spent.Input += draft.usage.Input
		spent.Output += draft.usage.Output
		return err
	}

	err := e.retrying(ctx, p.Retry, pause, func() error {
		for {
			err := attempt()
			refusal, ok := errors.AsType[*failure](err)
			if !ok || !conceded.yieldTo(refusal) {
				return err
			}
		}
	})
	if err != nil {
		return Reply{}, err
	}
	e.rememberConcessions(r.Model, conceded)
	reply.Usage = spent
	return reply, nil
}
