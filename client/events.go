package client

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"net/http"
	"strings"

	"github.com/tmaxmax/go-sse"

	"github.com/tabwire/tabwire/api"
)

const maxEventSize = 64 << 20

// Events opens the daemon's feed, which has all that the key may see from the moment that Events returns.
// Range over it once. Its last pair has the error that ended it, which is io.EOF if the daemon closed it.
// Leaving the loop or cancelling ctx closes the feed. Events of watched traffic have only the fields that api.Event shares.
func (c *Client) Events(ctx context.Context) (iter.Seq2[api.Event, error], error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(c.URL, "/")+"/api/v1/events", nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.Key)
	response, err := cmp.Or(c.HTTP, http.DefaultClient).Do(request) //nolint:bodyclose // the iterator closes it
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK || !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		defer response.Body.Close()
		var refusal api.Response
		if json.NewDecoder(response.Body).Decode(&refusal) != nil || refusal.Error == nil {
			return nil, fmt.Errorf("the server at %s answered %d with something other than Tabwire's events", c.URL, response.StatusCode)
		}
		return nil, refusal.Error
	}
	return func(yield func(api.Event, error) bool) {
		defer response.Body.Close()
		for message, err := range sse.Read(response.Body, &sse.ReadConfig{MaxEventSize: maxEventSize}) {
			var event api.Event
			if err == nil {
				err = json.Unmarshal([]byte(message.Data), &event)
			}
			if !yield(event, err) || err != nil {
				return
			}
		}
		yield(api.Event{}, io.EOF)
	}, nil
}
