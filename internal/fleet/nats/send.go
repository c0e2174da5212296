package nats

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/config"
	"github.com/tabwire/tabwire/internal/base/home"
)

const (
	retryPause = 50 * time.Millisecond
	// strangersAbsence is the absenceLimit of a node that has not been heard from. It may only just have joined.
	strangersAbsence = 250 * time.Millisecond
)

var errLate = errors.New("it arrived late")

// peer is one run of another node.
type peer struct {
	run string
	// ahead is how far its clock is ahead of this one's, in milliseconds.
	ahead atomic.Int64
}

// sending is the calling end of an exchange.
type sending struct {
	*Node
	conn   *nats.Conn
	to, id string
	peer   *peer
	part   int64
	// mayHaveArrived ties the exchange to its peer: another run of that node would do the work again.
	mayHaveArrived bool
}

// Exchange has another node handle the request, at most once.
func (n *Node) Exchange(ctx context.Context, to, key string, request []byte) (reply []byte, err error) {
	s := &sending{Node: n, conn: n.conn.Load(), to: to, id: home.RandomHex(), part: firstPart}
	if s.conn == nil {
		return nil, n.notOnNATS()
	}
	if known, isKnown := n.peers.Load(to); isKnown {
		s.peer = known.(*peer)
	}
	defer s.end()
	defer func() {
		if failure := api.AsError(err); failure != nil && s.mayHaveArrived && failure.Code.HTTPStatus() > http.StatusForbidden {
			failure.Outcome, err = api.OutcomeUnconfirmed, failure
		}
	}()
	var answer *nats.Msg
	for at := 0; err == nil && (at < len(request) || answer == nil); {
		put := s.message(at, partOf(s.conn, request, int64(at), s.part))
		setNumber(put, wholeSize, len(request))
		if at == 0 {
			put.Header.Set(callersKey, key)
		}
		answer, err = s.ask(ctx, "put", put)
		at += len(put.Data)
	}
	for ; err == nil; answer, err = s.ask(ctx, "get", s.message(len(reply), nil)) {
		if answer.Header.Get(state) != done {
			continue
		}
		if reply = append(reply, answer.Data...); int64(len(reply)) >= number(answer, wholeSize) {
			return reply, nil
		} else if number(answer, wholeSize) > maxReply {
			return nil, api.Errorf(api.CodeTooLarge, "The reply of the node %q is over %d MiB.", to, maxReply>>20).WithHint("Ask for less at once.")
		}
	}
	return nil, err
}

func (s *sending) message(at int, data []byte) *nats.Msg {
	m := &nats.Msg{Header: nats.Header{exchangeID: {s.id}}, Data: data}
	setNumber(m, offset, at)
	setNumber(m, partSize, s.part)
	return m
}

func (s *sending) end() {
	if s.mayHaveArrived {
		m := s.message(0, nil)
		m.Subject = subject(s.to, s.peer.run, "end")
		_ = s.conn.PublishMsg(m) // or else the node finds it abandoned
	}
}

// ask sends a message until it is answered, or the node counts as lost. It goes by the wall clock, which also
// runs while this machine sleeps: by then the other node may have forgotten the exchange, and would begin it again.
func (s *sending) ask(ctx context.Context, verb string, m *nats.Msg) (*nats.Msg, error) {
	giveUp, absence := time.Now().Round(0).Add(silenceLimit), absenceLimit
	if s.peer == nil {
		absence = strangersAbsence
	}
	for ; time.Now().Before(giveUp); time.Sleep(retryPause) {
		answer, err := s.try(ctx, verb, m, giveUp)
		if _, isFinal := errors.AsType[*api.Error](err); isFinal || err == nil {
			return answer, err
		} else if ctx.Err() != nil {
			return nil, api.Errorf(api.CodeTimeout, "The node %q had not answered when the call was given up.", s.to).WithHint("Read the page before you repeat an action.")
		}
		if soon := time.Now().Round(0).Add(absence); isUndelivered(err) && soon.Before(giveUp) {
			giveUp = soon
		}
	}
	return nil, s.lost()
}

func isUndelivered(err error) bool {
	return errors.Is(err, nats.ErrNoResponders) || errors.Is(err, nats.ErrReconnectBufExceeded) || errors.Is(err, nats.ErrConnectionClosed)
}

func (s *sending) try(ctx context.Context, verb string, m *nats.Msg, giveUp time.Time) (*nats.Msg, error) {
	if s.peer == nil {
		if err := s.meet(ctx); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, tryLimit)
	defer cancel()
	m.Subject = subject(s.to, s.peer.run, verb)
	sent := time.Now()
	setNumber(m, notAfter, min(sent.UnixMilli(), giveUp.UnixMilli())+tryLimit.Milliseconds()+s.peer.ahead.Load())
	answer, err := s.conn.RequestMsgWithContext(ctx, m)
	if s.mayHaveArrived = s.mayHaveArrived || !isUndelivered(err); !s.mayHaveArrived {
		s.peer = nil
	}
	if err != nil {
		return nil, err
	}
	s.peer.ahead.Store(number(answer, clock) - time.Now().UnixMilli())
	switch answer.Header.Get(state) {
	case working, done:
		if time.Since(sent) < quickPart && int64(max(len(m.Data), len(answer.Data))) == s.part {
			s.part *= 2
		}
		return answer, nil
	case late:
		return nil, errLate
	case refused:
		// It may be another daemon that has had the name for a while.
		s.peers.Delete(s.to)
		refusal := api.Errorf(api.CodeForbidden, "The node %q has refused the call.", s.to)
		_ = json.Unmarshal(answer.Data, refusal) // or else that stands
		return nil, refusal
	}
	return nil, s.lost()
}

func (s *sending) meet(ctx context.Context) error {
	hello, err := greet(ctx, s.conn, s.to)
	if err != nil {
		return err
	} else if hello.Protocol != protocol || !config.IsNodeName(hello.Run) {
		return api.Errorf(api.CodeUnsupported, "The node %q runs a release that this one cannot call.", s.to).WithHint("Upgrade the older of the two.")
	}
	s.peer = &peer{run: hello.Run}
	s.peer.ahead.Store(hello.Clock - time.Now().UnixMilli())
	s.peers.Store(s.to, s.peer)
	return nil
}

// notSent is the failure of an exchange that reached nobody.
func notSent(because string, args ...any) *api.Error {
	failure := api.Errorf(api.CodeBrowserLost, "Nothing was sent, because "+because, args...)
	failure.Outcome = api.OutcomeNotDone
	return failure
}

func (s *sending) lost() error {
	s.peers.Delete(s.to)
	switch {
	case s.mayHaveArrived:
		return api.Errorf(api.CodeBrowserLost, "The node %q was lost during the call, which may or may not have been carried out.", s.to).
			WithHint("It rejoins by itself. Read the page before you repeat an action.")
	case !s.conn.IsConnected():
		return s.notOnNATS()
	}
	return notSent("the node %q is not on NATS.", s.to).
		WithHint("It rejoins by itself while it runs. fleet.nodes lists those that are there.")
}
