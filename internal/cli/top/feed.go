package top

import (
	"context"
	"errors"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
)

const (
	feedBacklog = 4096
	// burst is how long news gathers, so that a flood of calls costs few redraws.
	burst = 30 * time.Millisecond
	// statusInterval paces the only poll. A pause has no event, and a status leaves no audit record.
	statusInterval = 2 * time.Second
	retryInterval  = time.Second
	// refusedInterval is longer because each refusal is recorded.
	refusedInterval = time.Minute
)

var errFellBehind = errors.New("catching up with the daemon's events")

// feed carries connected, disconnected, api.Status and api.Event values, in order.
type feed chan tea.Msg

type (
	newsBatch    []tea.Msg
	disconnected struct{ why error }
	connected    struct {
		link   *link
		status api.Status
		backlog
	}
)

// next waits for news.
func (f feed) next() tea.Msg {
	batch := newsBatch{<-f}
	time.Sleep(burst)
	for range len(f) {
		batch = append(batch, <-f)
	}
	return batch
}

func (f feed) send(ctx context.Context, msg tea.Msg) {
	select {
	case f <- msg:
	case <-ctx.Done():
	}
}

// follow connects again and again until ctx ends.
func (f feed) follow(ctx context.Context, find func() (*client.Client, error)) {
	for ctx.Err() == nil {
		daemon, err := find()
		if err == nil {
			err = f.relay(ctx, daemon)
		}
		f.send(ctx, disconnected{err})
		wait := retryInterval
		if refusal, ok := errors.AsType[*api.Error](err); ok {
			wait = refusedInterval
			if refusal.RetryAfter > 0 {
				wait = time.Duration(refusal.RetryAfter) * time.Second
			}
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
}

// relay passes on one connection's news, and returns why it ended.
func (f feed) relay(ctx context.Context, daemon *client.Client) error {
	ctx, hangUp := context.WithCancelCause(ctx)
	defer hangUp(nil)
	l := newLink(ctx, daemon)
	// The status comes first because it gives up on a silent server, which the feed cannot.
	status, err := l.status()
	if err != nil {
		return err
	}
	// The feed is opened before the past is read, so that nothing falls between them.
	events, err := daemon.Events(ctx)
	if err != nil {
		return err
	}
	earlier, err := l.readPast()
	if err != nil {
		return err
	}
	f.send(ctx, connected{l, status, earlier})
	browsersChanged := make(chan struct{}, 1)
	go func() { hangUp(f.pollStatus(l, browsersChanged)) }()
	for event, err := range events {
		if err != nil {
			hangUp(err)
			break
		}
		switch event.Type {
		case api.EventsLost:
			return errFellBehind
		case api.EventBrowserConnected, api.EventBrowserLost:
			select {
			case browsersChanged <- struct{}{}:
			default:
			}
		default:
			f.send(ctx, event)
		}
	}
	return context.Cause(ctx)
}

func (f feed) pollStatus(l *link, now <-chan struct{}) error {
	for tick := time.Tick(statusInterval); ; {
		select {
		case <-tick:
		case <-now:
		case <-l.alive.Done():
			return nil
		}
		status, err := l.status()
		if err != nil {
			return err
		}
		f.send(l.alive, status)
	}
}
