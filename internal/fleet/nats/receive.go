package nats

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/tabwire/tabwire/api"
)

// exchange is the receiving end. It is remembered after its end, so that a repeated "put" starts nothing.
type exchange struct {
	cancel    context.CancelFunc
	abandoned *time.Timer
	replied   chan struct{}

	mu             sync.Mutex
	request, reply []byte
	size           int64
	// start is nil once the work has begun, or can no longer begin.
	start    func(request []byte)
	hasEnded bool
}

func (n *Node) receive(ctx context.Context, conn *nats.Conn, m *nats.Msg) {
	answer := nats.NewMsg(m.Reply)
	answer.Header.Set(state, n.answer(ctx, conn, m, answer))
	setNumber(answer, clock, time.Now().UnixMilli())
	if m.Reply != "" {
		_ = conn.PublishMsg(answer) // the caller asks again
	}
}

func (n *Node) answer(ctx context.Context, conn *nats.Conn, m, answer *nats.Msg) string {
	id, verb, at := m.Header.Get(exchangeID), m.Subject[strings.LastIndex(m.Subject, ".")+1:], number(m, offset)
	found, isKnown := n.open.Load(id)
	switch {
	case verb == "end":
		// It may have overtaken the first "put".
		n.begin(ctx, id, 0, nil).end()
		return done
	case verb == "put" && time.Now().UnixMilli() > number(m, notAfter):
		return late
	case !isKnown && verb == "put" && at == 0:
		handle, err := n.Admit(ctx, m.Header.Get(callersKey))
		if err == nil && number(m, wholeSize) > MaxRequest {
			err = api.Errorf(api.CodeTooLarge, "The request is over %d MiB.", MaxRequest>>20).WithHint("Send less at once.")
		}
		if err != nil {
			answer.Data, _ = json.Marshal(api.AsError(err)) // it holds only strings and numbers
			return refused
		}
		found = n.begin(ctx, id, number(m, wholeSize), handle)
	}
	x, isKnown := found.(*exchange)
	if !isKnown {
		return unknown
	}
	x.abandoned.Reset(abandonment)
	if verb == "put" {
		if isWhole := x.add(at, m.Data); !isWhole {
			return working
		}
		at = 0
	}
	select {
	case <-x.replied:
	case <-time.After(workWait):
	}
	return x.report(conn, at, number(m, partSize), answer)
}

func (n *Node) begin(ctx context.Context, id string, size int64, handle Handler) *exchange {
	if first, isKnown := n.open.Load(id); isKnown {
		return first.(*exchange)
	}
	x := &exchange{size: size, replied: make(chan struct{})}
	ctx, x.cancel = context.WithCancel(ctx)
	x.start = func(request []byte) {
		reply := handle(ctx, request)
		x.mu.Lock()
		defer x.mu.Unlock()
		close(x.replied)
		if !x.hasEnded {
			x.reply = reply
		}
	}
	if handle == nil {
		x.start = nil
	}
	x.abandoned = time.AfterFunc(abandonment, func() {
		x.end()
		n.open.CompareAndDelete(id, x)
	})
	first, _ := n.open.LoadOrStore(id, x)
	return first.(*exchange)
}

// add ignores a part that it has already, and starts the work with the last one.
func (x *exchange) add(at int64, part []byte) (isWhole bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.start != nil && at == int64(len(x.request)) {
		if x.request = append(x.request, part...); int64(len(x.request)) >= x.size {
			go x.start(x.request)
			x.start, x.request = nil, nil
		}
	}
	return x.start == nil
}

func (x *exchange) report(conn *nats.Conn, at, size int64, answer *nats.Msg) string {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.hasEnded {
		return unknown
	} else if x.reply == nil {
		return working
	}
	answer.Data = partOf(conn, x.reply, at, size)
	setNumber(answer, wholeSize, len(x.reply))
	return done
}

func (x *exchange) end() {
	x.cancel()
	x.mu.Lock()
	defer x.mu.Unlock()
	x.request, x.reply, x.start, x.hasEnded = nil, nil, nil, true
}
