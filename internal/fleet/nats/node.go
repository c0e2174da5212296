package nats

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/micro"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/config"
	"github.com/tabwire/tabwire/internal/base/home"
	"github.com/tabwire/tabwire/internal/base/metrics"
	"github.com/tabwire/tabwire/internal/base/version"
)

const (
	rejoinPause = 2 * time.Second
	// NATS does not tell when all have answered, so discovery ends at the first such pause.
	discoveryPause = 500 * time.Millisecond
)

var errNameTaken = errors.New("the name is taken")

// Handler answers a request. Its context ends when the caller gives up or is lost.
type Handler func(ctx context.Context, request []byte) []byte

// Node is this daemon on NATS.
type Node struct {
	Settings config.Fleet
	// Admit checks a caller's key before any of its request is kept.
	Admit func(ctx context.Context, key string) (Handler, error)
	Log   *slog.Logger

	run     string
	stop    context.CancelFunc
	conn    atomic.Pointer[nats.Conn]
	problem atomic.Pointer[string]
	// peers has a *peer for each node's name, and open an *exchange for each id.
	peers, open sync.Map
}

// Start returns after the first try to join. It goes on trying, and rejoining, until the context ends.
func (n *Node) Start(ctx context.Context) {
	n.run = home.RandomHex()[:12]
	ctx, n.stop = context.WithCancel(ctx)
	closed := n.tryJoin(ctx)
	go func() {
		for {
			select {
			case <-closed:
			case <-ctx.Done():
				return
			}
			select {
			case <-time.After(rejoinPause):
				closed = n.tryJoin(ctx)
			case <-ctx.Done():
				return
			}
		}
	}()
}

// Close leaves at once, so that callers need not wait to learn of it.
func (n *Node) Close() {
	n.stop()
	if conn := n.conn.Swap(nil); conn != nil {
		conn.Close()
	}
}

// Problem is empty while the node is connected.
func (n *Node) Problem() string { return *n.problem.Load() }

// note logs only a change, since a failure comes again at every try.
func (n *Node) note(err error) {
	problem, level := "", 1.0
	if err != nil {
		problem, level = explain(n.Settings, err), 0
	}
	metrics.NATSConnected.Set(level)
	if before := n.problem.Swap(&problem); before != nil && *before == problem {
		return
	} else if err == nil {
		n.Log.Info("joined NATS", "node", n.Settings.Node)
	} else {
		n.Log.Warn("not on NATS; browsers on this machine work as ever", "problem", problem)
	}
}

// tryJoin returns a channel that is closed once the client has given up.
func (n *Node) tryJoin(ctx context.Context) <-chan struct{} {
	closed := make(chan struct{})
	end := sync.OnceFunc(func() { close(closed) })
	whileJoined := func(conn *nats.Conn, err error) {
		if conn == n.conn.Load() {
			n.note(err)
		}
	}
	conn, err := dial(n.Settings,
		nats.ClosedHandler(func(*nats.Conn) { end() }),
		nats.ReconnectHandler(func(conn *nats.Conn) {
			whileJoined(conn, nil)
			go n.leaveIfReplaced(conn)
		}),
		nats.ReconnectErrHandler(whileJoined),
		nats.DisconnectErrHandler(func(conn *nats.Conn, err error) {
			if err != nil {
				metrics.NATSLost.Inc()
				whileJoined(conn, err)
			}
		}),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			n.Log.Debug("NATS reports an error", "error", err)
		}),
	)
	if err == nil {
		if err = n.announce(ctx, conn); err != nil {
			conn.Close()
		}
	}
	if err == nil {
		n.conn.Store(conn)
		context.AfterFunc(ctx, conn.Close)
	} else {
		end()
	}
	n.note(err)
	return closed
}

func (n *Node) announce(ctx context.Context, conn *nats.Conn) error {
	name := n.Settings.Node
	if other, err := greet(ctx, conn, name); err == nil && other.Run != n.run {
		return errNameTaken
	}
	_, err := micro.AddService(conn, micro.Config{
		Name: serviceName, Version: version.Number, Metadata: map[string]string{"node": name},
		Endpoint: &micro.EndpointConfig{Subject: subject(name, "hello"), QueueGroupDisabled: true, Handler: micro.HandlerFunc(func(request micro.Request) {
			_ = request.RespondJSON(greeting{protocol, n.run, time.Now().UnixMilli()}) // the caller asks again
		})},
	})
	if err == nil {
		_, err = conn.Subscribe(subject(name, n.run, "*"), func(m *nats.Msg) { go n.receive(ctx, conn, m) })
	}
	// A server tells of a missing permission only afterwards.
	if err == nil {
		_, err = greet(ctx, conn, name)
	}
	return errors.Join(conn.LastError(), err)
}

func greet(ctx context.Context, conn *nats.Conn, node string) (hello greeting, err error) {
	ctx, cancel := context.WithTimeout(ctx, tryLimit)
	defer cancel()
	reply, err := conn.RequestWithContext(ctx, subject(node, "hello"), nil)
	if err == nil {
		err = json.Unmarshal(reply.Data, &hello)
	}
	return hello, err
}

// leaveIfReplaced is for after an outage, during which another daemon may have taken the name.
func (n *Node) leaveIfReplaced(conn *nats.Conn) {
	if slices.ContainsFunc(askAll[greeting](conn, subject(n.Settings.Node, "hello")), func(hello greeting) bool { return hello.Run != n.run }) {
		n.note(errNameTaken)
		conn.Close()
	}
}

// askAll gathers the answers of all who listen on the subject.
func askAll[T any](conn *nats.Conn, subject string) (all []T) {
	answers, err := conn.SubscribeSync(conn.NewInbox())
	if err != nil {
		return nil
	}
	defer answers.Unsubscribe() //nolint:errcheck // it fails only on a closed connection
	err = conn.PublishRequest(subject, answers.Subject, nil)
	for end := time.Now().Add(silenceLimit); err == nil && time.Now().Before(end); {
		var answer *nats.Msg
		var one T
		if answer, err = answers.NextMsg(discoveryPause); err == nil && json.Unmarshal(answer.Data, &one) == nil {
			all = append(all, one)
		}
	}
	return all
}

// Discover asks NATS's service discovery for the nodes. Any member can answer under any name.
func (n *Node) Discover() (nodes []api.Node, err error) {
	conn := n.conn.Load()
	if conn == nil || !conn.IsConnected() {
		return nil, n.notOnNATS()
	}
	ping, err := micro.ControlSubject(micro.PingVerb, serviceName, "")
	for _, found := range askAll[micro.Ping](conn, ping) {
		if config.IsNodeName(found.Metadata["node"]) && len(found.Version) < 20 {
			nodes = append(nodes, api.Node{Name: found.Metadata["node"], Version: found.Version})
		}
	}
	return nodes, err
}

func (n *Node) notOnNATS() error {
	return notSent("this node is not on NATS. %s", n.Problem()).
		WithHint("It goes on trying. Browsers on this machine still work.")
}
