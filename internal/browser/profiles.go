package browser

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/home"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/policy/access"
)

// A profile is a managed browser with logins of its own. It is nobody's default, and only its holders reach it.

const (
	profilePrefix = "profile-"
	maxProfiles   = 100
	// profileIdle is how long a profile's browser runs without a call.
	profileIdle = 15 * time.Minute
)

// ProfileLauncher runs one profile's browser.
type ProfileLauncher interface {
	Launcher
	IsRunning() bool
	// HasWindow reports whether it runs for the person to use.
	HasWindow() bool
	// WantWindow has the next start, and that alone, show a window.
	WantWindow() error
	// Close ends the browser until it is needed again.
	Close()
	// Stop ends it for good, and Delete also takes its data.
	Stop()
	Delete() error
}

// profileRecord is what is stored of a profile.
type profileRecord struct {
	ID, Name string
	// Session is the one that a temporary profile ends with.
	Session *SessionID `json:",omitempty"`
}

type profile struct {
	profileRecord
	launcher ProfileLauncher
	used     time.Time
}

func (p *profile) endsWith(session SessionID) bool { return p.Session != nil && *p.Session == session }

func isProfile(id string) bool { return strings.HasPrefix(id, profilePrefix) }

func (id SessionID) keyName() string {
	name, _, _ := strings.Cut(id.Key, "\n")
	return name
}

// loadProfiles deletes the temporary ones that an earlier run has left.
func (h *Hub) loadProfiles(ctx context.Context) error {
	records, err := store.Definitions[profileRecord](ctx, h.store, store.KindProfile)
	for _, record := range records {
		one := &profile{profileRecord: record, launcher: h.NewProfile(record.ID)}
		if h.profiles[record.ID] = one; record.Session != nil {
			h.discard(ctx, one)
		}
	}
	return err
}

func (h *Hub) profileWhere(test func(*profile) bool) *profile {
	all := h.allProfiles()
	if at := slices.IndexFunc(all, test); at >= 0 {
		return all[at]
	}
	return nil
}

func (h *Hub) allProfiles() (all []*profile) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, browser := range h.paired {
		if one := h.profiles[browser.Profile]; one != nil {
			all = append(all, one)
		}
	}
	return all
}

func (h *Hub) holdersOf(ctx context.Context, id string) ([]string, error) {
	held, err := store.Holdings[profileRecord](ctx, h.store, store.KindProfile, id)
	if len(held) == 0 {
		return nil, err
	}
	return held[0].Keys, err
}

// needHolder fails for a profile that the session's key has neither made nor been given.
func (h *Hub) needHolder(ctx context.Context, session SessionID, browser store.Browser) error {
	if !isProfile(browser.Profile) || session.Key == access.PersonName {
		return nil
	}
	keys, err := h.holdersOf(ctx, browser.Profile)
	if err == nil && !access.Holds(session.keyName(), keys) {
		return api.Errorf(api.CodeForbidden, "The profile %q is not for the key %q.", browser.Name, session.keyName()).
			WithHint("Choose another name, or ask the owner for it: tabwire profile share %q KEY --owner", browser.Name)
	}
	return err
}

// UseProfile gives the name of the profile, which it makes if there is none. Without a name, it is the session's temporary one.
func (h *Hub) UseProfile(ctx context.Context, session SessionID, name string) (string, error) {
	h.claiming.Lock()
	defer h.claiming.Unlock()
	if known := h.profileWhere(func(p *profile) bool { return p.Name == name || name == "" && p.endsWith(session) }); known != nil {
		return known.Name, nil
	}
	random := home.RandomHex()[:12]
	record := profileRecord{ID: profilePrefix + random, Name: cmp.Or(name, "temporary-"+random[:6])}
	switch {
	case h.Launcher == nil:
		return "", api.Errorf(api.CodeNoBrowser, "This daemon starts no browsers.").WithHint("Run tabwire stop and then tabwire serve, with the WebSocket on.")
	case h.Knows(name):
		return "", api.Errorf(api.CodeBadRequest, "%q is the name of a browser that is no profile.", name).WithHint("Give it as name, or choose another for the profile.")
	case len(h.allProfiles()) >= maxProfiles:
		return "", api.Errorf(api.CodeTooLarge, "There are %d profiles, which is the limit.", maxProfiles).WithHint("The owner can delete some with profile.remove.")
	case name == "":
		record.Session = &session
	}
	browser := store.Browser{Profile: record.ID, Name: record.Name, Managed: true}
	if err := h.makeRoomForProfile(); err != nil {
		return "", err
	} else if err := h.store.DefineFor(ctx, store.KindProfile, record.ID, record, session.keyName()); err != nil {
		return "", err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.profiles[record.ID], h.paired = &profile{record, h.NewProfile(record.ID), time.Now()}, append(h.paired, browser)
	return record.Name, h.store.AddBrowser(ctx, browser)
}

// startProfile keeps to the cap on those that run.
func (h *Hub) startProfile(ctx context.Context, id string) (<-chan struct{}, error) {
	h.claiming.Lock()
	defer h.claiming.Unlock()
	one := h.profileWhere(func(p *profile) bool { return p.ID == id })
	if one == nil {
		return nil, profileGone()
	} else if !one.launcher.IsRunning() {
		if err := h.makeRoomForProfile(); err != nil {
			return nil, err
		}
	}
	return one.launcher.Ensure(ctx, func(message string) { h.fromRemote(id, message) })
}

// makeRoomForProfile closes a browser that nobody is at work in, if as many run as may.
func (h *Hub) makeRoomForProfile() error {
	running := slices.DeleteFunc(h.allProfiles(), func(p *profile) bool { return !p.launcher.IsRunning() })
	if len(running) < h.MaxProfiles {
		return nil
	}
	taken := h.Taken(SessionID{})
	for _, one := range running {
		// One without a link is starting, for a session that is yet to be told of it.
		if _, link := h.Find(one.ID); link != nil && !taken[one.ID] && !one.launcher.HasWindow() && h.idleTime(one) > time.Second {
			h.close(one)
			return nil
		}
	}
	return api.Errorf(api.CodeNoBrowser, "%s at work, which is the limit.", words.Count(len(running), "profile")).
		WithHint("End a session that has one (session.end), or raise max_profiles under [browser] in config.toml.")
}

func (h *Hub) touch(id string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if one := h.profiles[id]; one != nil {
		one.used = time.Now()
	}
}

func (h *Hub) idleTime(one *profile) time.Duration {
	h.mu.Lock()
	defer h.mu.Unlock()
	return time.Since(one.used)
}

func profileGone() error {
	return api.Errorf(api.CodeNoBrowser, "This session's profile has been deleted, so nothing was done.").WithHint("Choose a browser with browser.use, or end the session.")
}

// Profiles lists those that the principal may use, or for an admin all.
func (h *Hub) Profiles(ctx context.Context, principal access.Principal) ([]api.Profile, error) {
	listed := []api.Profile{}
	for _, one := range h.allProfiles() {
		keys, err := h.holdersOf(ctx, one.ID)
		if err != nil {
			return nil, err
		}
		described := api.Profile{Name: one.Name, Running: one.launcher.IsRunning(), Temporary: one.Session != nil}
		if principal.Has(api.ScopeAdmin) {
			described.Keys = slices.DeleteFunc(keys, func(key string) bool { return key == access.OwnerName })
		} else if !principal.Holds(keys) {
			continue
		}
		listed = append(listed, described)
	}
	return listed, nil
}

func (h *Hub) profileNamed(name string) (*profile, error) {
	if one := h.profileWhere(func(p *profile) bool { return p.Name == name }); one != nil {
		return one, nil
	}
	return nil, api.Errorf(api.CodeNotFound, "There is no profile %s.", words.Quote(name)).WithHint("profile.list names them.")
}

// ShareProfile makes a profile for those keys, and no others.
func (h *Hub) ShareProfile(ctx context.Context, name string, keys []string) error {
	one, err := h.profileNamed(name)
	if err != nil {
		return err
	}
	return h.store.DefineFor(ctx, store.KindProfile, one.ID, one.profileRecord, keys...)
}

// WantWindow closes a profile's browser if that runs unseen, and has it start next with a window.
func (h *Hub) WantWindow(name string) error {
	one, err := h.profileNamed(name)
	if err != nil || one.launcher.HasWindow() {
		return err
	} else if err := one.launcher.WantWindow(); err != nil {
		return err
	}
	h.close(one)
	return nil
}

// close returns once no call can be given the link any more.
func (h *Hub) close(one *profile) {
	_, link := h.Find(one.ID)
	if one.launcher.Close(); link != nil {
		<-link.alive.Done()
	}
}

// RemoveProfile deletes a profile with its logins.
func (h *Hub) RemoveProfile(ctx context.Context, name string) error {
	one, err := h.profileNamed(name)
	if err != nil {
		return err
	}
	return h.remove(ctx, one)
}

func (h *Hub) remove(ctx context.Context, one *profile) error {
	if err := one.launcher.Delete(); err != nil {
		return err
	}
	h.mu.Lock()
	delete(h.profiles, one.ID)
	delete(h.controls, one.ID)
	h.paired = slices.DeleteFunc(h.paired, func(b store.Browser) bool { return b.Profile == one.ID })
	h.mu.Unlock()
	ctx = context.WithoutCancel(ctx)
	return errors.Join(h.store.DeleteBrowser(ctx, one.ID), h.store.Undefine(ctx, store.KindProfile, one.ID))
}

// discard is remove where nobody waits to hear of a failure. The next start tries again.
func (h *Hub) discard(ctx context.Context, one *profile) {
	if err := h.remove(ctx, one); err != nil {
		h.log.Error("a temporary profile was not deleted", "name", one.Name, "error", err)
	}
}

// EndTemporary deletes the session's temporary profile, if it has one, and reports whether that was the browser with that run.
func (h *Hub) EndTemporary(ctx context.Context, session SessionID, run string) bool {
	one := h.profileWhere(func(p *profile) bool { return p.endsWith(session) })
	if one == nil {
		return false
	}
	_, link := h.Find(one.ID)
	h.discard(ctx, one)
	return link != nil && link.Run == run
}

// CloseIdleProfiles leaves open those that the person has a window of.
func (h *Hub) CloseIdleProfiles() {
	for _, one := range h.allProfiles() {
		if h.idleTime(one) >= profileIdle && !one.launcher.HasWindow() {
			h.close(one)
		}
	}
}

// StopProfiles is for a daemon that is stopping.
func (h *Hub) StopProfiles(ctx context.Context) {
	for _, one := range h.allProfiles() {
		if one.launcher.Stop(); one.Session != nil {
			h.discard(ctx, one)
		}
	}
}

// Reachable lists the links that the session's key may use.
func (h *Hub) Reachable(ctx context.Context, session SessionID) []*Link {
	return slices.DeleteFunc(h.Connected(), func(link *Link) bool { return h.needHolder(ctx, session, store.Browser{Profile: link.Profile}) != nil })
}

// Chosen names the session's browser, unless that is whichever managed one runs.
func (h *Hub) Chosen(session SessionID) string {
	id := h.profileOf(session)
	h.mu.Lock()
	defer h.mu.Unlock()
	if chosen, _ := h.choose(id, ""); chosen.Profile == id && chosen.Name != "" { // one that is gone has no name
		return chosen.Name
	} else if isProfile(id) {
		return id
	}
	return ""
}
