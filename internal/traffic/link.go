package traffic

import (
	"context"
	"encoding/json"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/browser"
	"github.com/tabwire/tabwire/internal/browser/wire"
)

const (
	// In milliseconds.
	shortTimeout = 5000
	pollTimeout  = 60_000
	overtime     = 5000
	// returnGrace is how long the streams of a browser that has gone are still taken to go on.
	returnGrace = 10 * time.Second
)

// ask has the extension carry out an operation.
func ask[P, R any](ctx context.Context, link *browser.Link, op wire.Op[P, R], params P, timeout int) (result R, err error) {
	reply, err := link.Call(ctx, wire.Request{Op: op.Name, Timeout: timeout, Params: params}, time.Duration(timeout+overtime)*time.Millisecond, nil)
	switch {
	case err != nil:
	case reply.Error != nil:
		err = &api.Error{Code: reply.Error.Code, Message: words.Visible(reply.Error.Message), Hint: reply.Error.Hint}
	default:
		err = json.Unmarshal(reply.Result, &result)
	}
	return result, err
}

// Follow takes in a browser's reports until its link is lost.
func (o *Observer) Follow(ctx context.Context, link *browser.Link) {
	o.eachWatched(link.Profile, o.greet)
	for isTold := false; ctx.Err() == nil; {
		var err error
		if isTold {
			_, err = o.pull(ctx, link, wire.ReadTraffic, pollTimeout)
		} else {
			err = o.tell(ctx, link)
		}
		if isTold = err == nil; !isTold {
			select {
			case <-time.After(time.Second):
			case <-ctx.Done():
			}
		}
	}
	o.eachWatched(link.Profile, o.tellStatus)
	time.AfterFunc(returnGrace, func() {
		if _, back := o.hub.Find(link.Profile); back == nil {
			o.eachWatched(link.Profile, o.startOver)
		}
	})
}

func (o *Observer) eachWatched(profile string, do func(*site)) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, s := range o.sitesOf(profile) {
		if s.IsOn {
			do(s)
		}
	}
}

// tell gives the browser its list of watches.
func (o *Observer) tell(ctx context.Context, link *browser.Link) error {
	o.telling.Lock()
	defer o.telling.Unlock()
	list := wire.WatchList{Watches: []wire.Watch{}}
	o.eachWatched(link.Profile, func(s *site) { list.Watches = append(list.Watches, s.forExtension()) })
	_, err := ask(ctx, link, wire.SetWatches, list, shortTimeout)
	return err
}

// pull takes in one batch.
func (o *Observer) pull(ctx context.Context, link *browser.Link, op wire.Op[wire.TrafficCursor, wire.TrafficBatch], timeout int) (wire.TrafficBatch, error) {
	o.mu.Lock()
	cursor := o.cursors[link.Profile]
	o.mu.Unlock()
	batch, err := ask(ctx, link, op, cursor, timeout)
	if err == nil {
		o.take(link.Profile, batch)
	}
	return batch, err
}

// flush takes in all that the browser's pages have seen until now.
func (o *Observer) flush(ctx context.Context, link *browser.Link) error {
	first, err := o.pull(ctx, link, wire.FlushTraffic, shortTimeout)
	for batch := first; err == nil && len(batch.Reports) > 0 && batch.After+len(batch.Reports) < first.Last; {
		batch, err = o.pull(ctx, link, wire.FlushTraffic, shortTimeout)
	}
	return err
}
