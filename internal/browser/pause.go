package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/browser/wire"
)

const controlsSetting = "controls"

func loadControls(ctx context.Context, db *store.Store) (controls map[string]wire.Controls, err error) {
	stored, err := db.Setting(ctx, controlsSetting)
	if err == nil {
		err = json.Unmarshal([]byte(cmp.Or(stored, "{}")), &controls)
	}
	return controls, err
}

// restoreControls speaks for a managed browser, whose extension is a new one after an upgrade, with nothing stored.
func (h *Hub) restoreControls(hello wire.Hello) wire.Controls {
	h.mu.Lock()
	defer h.mu.Unlock()
	if known := h.controls[hello.Profile]; hello.Managed {
		return wire.Controls{Paused: known.Paused || hello.Controls.Paused, SharedOnly: known.SharedOnly || hello.Controls.SharedOnly}
	}
	return hello.Controls
}

func (h *Hub) setControls(ctx context.Context, link *Link, controls wire.Controls) {
	link.setPaused(controls.Paused)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.controls[link.Profile] == controls {
		return
	}
	if h.controls[link.Profile] = controls; controls.Paused {
		h.pause(paused(link.Name))
		h.unpaused, h.pause = context.WithCancelCause(context.Background())
	}
	stored, _ := json.Marshal(h.controls) // it holds only booleans
	if err := h.store.SetSetting(context.WithoutCancel(ctx), controlsSetting, string(stored)); err != nil {
		h.log.Error("pause not saved", "error", err)
	}
}

func (l *Link) setPaused(isPaused bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.isPaused.Store(isPaused); !isPaused {
		for _, work := range l.putOff {
			go work()
		}
		l.putOff = nil
	}
}

// PutOff has the work done when the person resumes. It reports false, and does nothing, unless they have paused this browser.
func (l *Link) PutOff(work func()) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.isPaused.Load() {
		l.putOff = append(l.putOff, work)
	}
	return l.isPaused.Load()
}

func paused(name string) *api.Error {
	return api.Errorf(api.CodeDenied, "The person has paused all agents.").WithHint("Stop, and ask them. They can resume in the Tabwire popup of %q.", name)
}

// Unpaused returns a context that ends with the next pause, or fails during one. A pause in one browser holds for all that
// agents do through this daemon. Once that browser is closed, it holds for the calls that would go there.
func (h *Hub) Unpaused(ctx context.Context, session SessionID, name string) (context.Context, error) {
	profile := h.profileOf(session)
	h.mu.Lock()
	wanted, _ := h.choose(profile, name) // the call will tell of a wrong name
	unpaused, mustAsk := h.unpaused, false
	var err error
	for _, b := range h.paired {
		switch {
		case !h.controls[b.Profile].Paused:
		case h.links[b.Profile] == nil && b.Managed && h.Launcher != nil && wanted.Managed:
			mustAsk = h.linkOf(wanted) == nil
		case h.links[b.Profile] != nil || b.Profile == wanted.Profile || time.Since(h.lostAt[b.Profile]) < reconnectGrace:
			err = paused(b.Name)
		}
	}
	h.mu.Unlock()
	// The managed browser is started, so that there is a popup in which to resume.
	if mustAsk && err == nil {
		var link *Link
		if link, err = h.Link(ctx, session, name); err == nil && link.isPaused.Load() {
			err = paused(link.Name)
		}
	}
	return unpaused, err
}
