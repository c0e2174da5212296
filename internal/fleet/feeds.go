package fleet

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/events"
	"github.com/tabwire/tabwire/internal/base/home"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/policy/access"
)

const (
	// A feed is kept for feedKept after each question, which is answered within feedWait.
	feedWait = 10 * time.Second
	feedKept = 3 * feedWait
	// A node that is lost is asked again sooner than one that has refused.
	lostPause    = time.Second
	refusedPause = time.Minute
)

// feedRequest without an id opens a feed.
type feedRequest struct {
	ID string `json:"id,omitempty"`
}

type feedNews struct {
	ID     string                       `json:"id"`
	Events []map[string]json.RawMessage `json:"events"`
}

type feed struct {
	key    string
	reader *events.Reader
	unused *time.Timer
}

// isCallers keeps apart the callers who share a node's key. Their calls are in their own node's feed.
func isCallers(p access.Principal, notice events.Notice) bool {
	event, _ := notice.Data.(api.Event)
	return notice.Key == "" || p.Has(api.ScopeAdmin) || event.Approval != nil && strings.HasPrefix(event.Approval.Session, p.ForwardedFor)
}

func (f *Fleet) openFeed(p access.Principal) (id string, err error) {
	reader, unsubscribe, err := f.Gate.Events.SubscribeFeed(func(notice events.Notice) bool { return p.MaySee(notice) && isCallers(p, notice) })
	id = home.RandomHex()
	if err == nil {
		f.feeds.Store(id, &feed{p.Identity(), reader, time.AfterFunc(feedKept, func() {
			unsubscribe()
			f.feeds.Delete(id)
		})})
	}
	return id, err
}

func (f *Fleet) serveFeed(ctx context.Context, p access.Principal, request feedRequest) (json.RawMessage, error) {
	stored, _ := f.feeds.Load(request.ID)
	open, isOpen := stored.(*feed)
	if !isOpen || open.key != p.Identity() {
		id, err := f.openFeed(p)
		if err != nil {
			return nil, err
		}
		return json.Marshal(feedNews{ID: id})
	}
	open.unused.Reset(feedKept)
	select {
	case <-open.reader.Ready:
	case <-time.After(feedWait):
	case <-ctx.Done():
		// Its caller has gone, and may have missed what was taken last.
		open.unused.Reset(0)
	}
	if err := p.Recheck(ctx); err != nil {
		return nil, err
	}
	var news []any
	for _, notice := range open.reader.Take() {
		news = append(news, notice.Data)
	}
	return json.Marshal(map[string]any{"id": request.ID, "events": news})
}

// Follow passes on the events of the named nodes, or of all for which this one has a key, until the context ends.
// It returns once each has been asked, so that the caller misses nothing that it does next.
func (f *Fleet) Follow(ctx context.Context, caller access.Principal, nodes []string, tell func(events.Notice)) error {
	if f.node.Load() == nil {
		return nil
	}
	followed := f.others()
	for _, node := range nodes {
		if node != f.name() && !slices.Contains(followed, node) {
			return api.Errorf(api.CodeBadRequest, "This node has no key for a node named %s.", words.Quote(node)).WithHint("fleet.nodes lists them.")
		}
	}
	var opening sync.WaitGroup
	for _, node := range followed {
		if nodes == nil || slices.Contains(nodes, node) {
			opening.Add(1)
			go f.follow(ctx, node, caller, sync.OnceFunc(opening.Done), tell)
		}
	}
	opening.Wait()
	return nil
}

func (f *Fleet) follow(ctx context.Context, node string, caller access.Principal, asked func(), tell func(events.Notice)) {
	defer asked()
	defer time.AfterFunc(listLimit, asked).Stop()
	say := func(what string) {
		tell(events.Notice{Type: what, Data: api.Event{Type: what, Time: time.Now().UTC(), Node: node}})
	}
	request, isLost := feedRequest{}, false
	for ctx.Err() == nil {
		var news feedNews
		got, err := f.send(ctx, node, caller, message{Feed: &request})
		if err == nil {
			err = json.Unmarshal(got.Result, &news)
		}
		if !isLost && (err != nil || request.ID != "" && request.ID != news.ID) {
			say(api.EventNodeLost)
			isLost = true
		}
		asked()
		if err != nil {
			pause := refusedPause
			if api.AsError(err).Code == api.CodeBrowserLost {
				pause = lostPause
			}
			select {
			case <-time.After(pause):
			case <-ctx.Done():
			}
			continue
		}
		request.ID = news.ID
		if isLost {
			say(api.EventNodeConnected)
			isLost = false
		}
		for _, event := range news.Events {
			passOn(node, event, tell)
		}
	}
}

// passOn names the node in the event, and before its browser.
func passOn(node string, event map[string]json.RawMessage, tell func(events.Notice)) {
	var what, browser string
	if json.Unmarshal(event["type"], &what) != nil || strings.ContainsAny(what, "\r\n") {
		return
	}
	if json.Unmarshal(event["browser"], &browser) == nil {
		event["browser"], _ = json.Marshal(node + "/" + browser)
	}
	event["node"], _ = json.Marshal(node)
	tell(events.Notice{Type: what, Data: event})
}
