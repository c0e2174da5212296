package rest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"sync"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/gate"
)

const (
	// ReplayLifetime is how long an Idempotency-Key holds.
	ReplayLifetime = time.Hour
	maxReplayBytes = 32 << 20
	replayOverhead = 512
)

type digest = [sha256.Size]byte

type replay struct {
	key, request digest
	at           time.Time
	size         int
	done         chan struct{}
	response     api.Response
}

// replays keeps the replies to calls that had an Idempotency-Key, so that a retry repeats nothing.
type replays struct {
	mu    sync.Mutex
	byKey map[digest]*replay
	// finished is oldest first.
	finished []*replay
	bytes    int
}

func digestOf(call *gate.Call, key string) digest {
	return sha256.Sum256(fmt.Appendf(nil, "%q %q", call.Principal.Name, key))
}

// dispatchOnce keeps a call from running again when its reply is gone, as after a restart. Replies
// hold page content, so they are never stored.
func (s *Server) dispatchOnce(ctx context.Context, key string, call *gate.Call) api.Response {
	if c, _ := api.Lookup(call.Command); c.ReadOnly {
		return s.Gate.Dispatch(ctx, call)
	}
	hash := digestOf(call, key)
	isNew, err := s.Store.UseIdempotencyKey(ctx, hash[:], time.Now(), ReplayLifetime)
	if err == nil && !isNew && !s.Gate.IsParked(call) {
		err = api.Errorf(api.CodeBrowserLost, "A call with this Idempotency-Key came before, and its reply is gone. It may have been carried out, and is not repeated.").
			WithHint("Read the page, and use a new key if the action is still needed.")
	}
	if err != nil {
		return s.Gate.Note(call, err)
	}
	response := s.Gate.Dispatch(ctx, call)
	// A parked call does not outlast the daemon, and what it has done must not be done again after that.
	if call.IsRetryable(response.Error) && !call.Tree.HasActed {
		_ = s.Store.FreeIdempotencyKey(ctx, hash[:]) // at worst the retry is refused
	}
	return response
}

func (r *replays) once(ctx context.Context, key string, call *gate.Call, dispatch func() api.Response) api.Response {
	own := &replay{
		key:     digestOf(call, key),
		request: sha256.Sum256(fmt.Appendf(nil, "%q %q %q %s", call.Command, call.Session, call.Browser, call.Params)),
		done:    make(chan struct{}),
	}
	first := r.claim(own)
	if first == own {
		own.response = dispatch()
		r.finish(own, call.IsRetryable(own.response.Error))
	}
	if first.request != own.request {
		return api.Response{Error: api.Errorf(api.CodeBadRequest, "This Idempotency-Key was used for a different call.").WithHint("Use a new key for each call.")}
	}
	select {
	case <-first.done:
		return first.response
	case <-ctx.Done():
		return api.Response{Error: api.Errorf(api.CodeTimeout, "The call was cancelled.")}
	}
}

func (r *replays) claim(own *replay) *replay {
	r.mu.Lock()
	defer r.mu.Unlock()
	// The newest reply stays whatever its size, or its retry would repeat the call.
	for len(r.finished) > 0 && (r.bytes > maxReplayBytes && len(r.finished) > 1 || time.Since(r.finished[0].at) > ReplayLifetime) {
		r.bytes -= r.finished[0].size
		delete(r.byKey, r.finished[0].key)
		r.finished[0], r.finished = nil, r.finished[1:]
	}
	if first := r.byKey[own.key]; first != nil {
		return first
	}
	if r.byKey == nil {
		r.byKey = map[digest]*replay{}
	}
	r.byKey[own.key] = own
	return own
}

func (r *replays) finish(own *replay, isRetryable bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	defer close(own.done)
	if isRetryable {
		delete(r.byKey, own.key)
		return
	}
	own.at, own.size = time.Now(), sizeOf(own.response)
	r.finished, r.bytes = append(r.finished, own), r.bytes+own.size
}

func sizeOf(response api.Response) int {
	size := replayOverhead + len(response.Result)
	// A failed batch carries the results of its earlier steps, which may be screenshots.
	if failure := response.Error; failure != nil && failure.Result != nil {
		for _, step := range failure.Result.Steps {
			size += len(step.Result)
		}
	}
	return size
}
