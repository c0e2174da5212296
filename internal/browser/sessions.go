package browser

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/browser/wire"
)

const (
	leaseIdle = 2 * time.Minute
	// SessionIdle is how long a session may go unused before it is ended.
	SessionIdle = 12 * time.Hour
	maxSessions = 10_000
)

// SessionID names a session. Names belong to a key, so no key can enter another's session.
// An empty Name is a call without a session.
type SessionID struct{ Key, Name string }

func (id SessionID) String() string { return id.Key + "\n" + id.Name }

// TabKey names a tab in one run of one browser.
type TabKey struct {
	Run string
	ID  int
}

type session struct {
	store.Session
	used time.Time
	// hasListed says that it has seen the ids of the tabs in this run of the browser.
	hasListed bool
	// made are all the tabs that it has opened, also those that it has let go of since.
	made   []int
	popups map[int]popupTab
}

// LostTab stands for a tab of an earlier run of the browser. Falling back to the active tab would hand the person's page to the agent.
const LostTab = -1

// in is the session as it stands in the link's browser.
func (one session) in(link *Link) session {
	if one.Run == link.Run {
		return one
	}
	next := store.Session{Key: one.Key, Name: one.Name, Profile: link.Profile, Run: link.Run}
	if one.Profile == link.Profile && one.Current != 0 {
		next.Current = LostTab
	} else if one.Profile == link.Profile && one.Read != 0 {
		next.Read = LostTab
	}
	return session{Session: next}
}

type popupTab struct {
	opener   int
	isClosed bool
}

type lease struct {
	holder SessionID
	used   time.Time
}

func (l lease) isLive() bool { return time.Since(l.used) < leaseIdle }

// Sessions keeps each session's current tab, and who has leased which tab.
type Sessions struct {
	store *store.Store
	log   *slog.Logger

	mu     sync.Mutex
	all    map[SessionID]*session
	leases map[TabKey]lease
}

func loadSessions(ctx context.Context, db *store.Store, log *slog.Logger) (*Sessions, error) {
	s := &Sessions{store: db, log: log, all: map[SessionID]*session{}, leases: map[TabKey]lease{}}
	saved, err := db.Sessions(ctx)
	for _, one := range saved {
		id := SessionID{one.Key, one.Name}
		s.all[id] = &session{Session: one, used: time.Now()}
		// Leases are not saved, and a session may only have read a tab that it did not open.
		if slices.Contains(one.Opened, one.Current) {
			s.leases[TabKey{one.Run, one.Current}] = lease{id, time.Now()}
		}
	}
	return s, err
}

// edit changes a session as it stands in the link's browser, and saves it if that changed what is kept.
func (s *Sessions) edit(id SessionID, link *Link, change func(*session)) {
	if id.Name == "" {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	found := s.all[id]
	if found == nil {
		s.makeRoom()
		found = &session{Session: store.Session{Key: id.Key, Name: id.Name}}
		s.all[id] = found
	}
	before := found.Session
	*found = found.in(link)
	found.used = time.Now()
	change(found)
	if found.Run != before.Run || found.Current != before.Current || found.Read != before.Read || len(found.Opened) != len(before.Opened) {
		if err := s.store.SaveSession(found.Session); err != nil {
			s.log.Error("session not saved", "session", id.Name, "error", err)
		}
	}
}

func (s *Sessions) makeRoom() {
	if len(s.all) < maxSessions {
		return
	}
	var oldest SessionID
	for id, one := range s.all {
		if oldest.Name == "" || one.used.Before(s.all[oldest].used) {
			oldest = id
		}
	}
	s.forget(oldest)
}

func (s *Sessions) profileOf(id SessionID) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if found := s.all[id]; found != nil {
		return found.Profile
	}
	return ""
}

// moveTo is for a session that has not chosen the browser. To it, that is a restart.
func (s *Sessions) moveTo(id SessionID, link *Link) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if found := s.all[id]; found != nil {
		found.Profile = link.Profile
	}
}

// Use makes the link's browser the session's.
func (s *Sessions) Use(id SessionID, link *Link) { s.edit(id, link, func(*session) {}) }

// Tabs returns the session's current tab and, failing that, the active tab that it last read.
// Either may have been closed since, or be LostTab.
func (s *Sessions) Tabs(id SessionID, link *Link) (current, read int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if found := s.all[id]; found != nil {
		found.used = time.Now()
		now := found.in(link)
		return now.Current, now.Read
	}
	return 0, 0
}

// HasStaleIDs reports whether all the tab ids that the session knows are of an earlier run, and may now be other tabs'.
func (s *Sessions) HasStaleIDs(id SessionID, link *Link) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := cmp.Or(s.all[id], new(session)).in(link)
	return cmp.Or(now.Current, now.Read) == LostTab && !now.hasListed
}

// Listed notes that the session has been told the tabs' ids.
func (s *Sessions) Listed(id SessionID, link *Link) {
	if s.HasStaleIDs(id, link) {
		s.edit(id, link, func(one *session) { one.hasListed = true })
	}
}

// SetCurrent makes a tab the session's current one.
func (s *Sessions) SetCurrent(id SessionID, link *Link, tabID int) {
	s.edit(id, link, func(one *session) { one.Current = tabID })
}

// SetRead notes which active tab the session read, so that its refs are not used in another.
func (s *Sessions) SetRead(id SessionID, link *Link, tabID int) {
	s.edit(id, link, func(one *session) { one.Read = tabID })
}

// Opened notes that the session opened a tab, and leases it.
func (s *Sessions) Opened(id SessionID, link *Link, tabID int) {
	s.edit(id, link, func(one *session) {
		one.Opened, one.made = append(one.Opened, tabID), append(one.made, tabID)
		s.leases[TabKey{link.Run, tabID}] = lease{id, time.Now()}
	})
}

// HasOpened reports whether the tab is one that the session opened, and still has.
func (s *Sessions) HasOpened(id SessionID, link *Link, tabID int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := s.all[id]
	return found != nil && found.Run == link.Run && slices.Contains(found.Opened, tabID)
}

// HasMade is HasOpened, also for a tab that the session has let go of.
func (s *Sessions) HasMade(id SessionID, link *Link, tabID int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Contains(cmp.Or(s.all[id], new(session)).in(link).made, tabID)
}

// HasTab reports whether the session has chosen a tab, which may have closed since.
func (s *Sessions) HasTab(id SessionID) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	one := cmp.Or(s.all[id], new(session))
	return one.Current > 0
}

// Made lists the open tabs that the session has opened, oldest first.
func (s *Sessions) Made(id SessionID) []int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(cmp.Or(s.all[id], new(session)).made)
}

// Lease takes or renews the session's lease on a tab. A call without a session takes none, and is
// stopped by none.
func (s *Sessions) Lease(id SessionID, link *Link, tabID int, takeover bool) error {
	if id.Name == "" {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	key := TabKey{link.Run, tabID}
	if err := s.busy(id, key); err != nil && !takeover {
		return err
	}
	if opener := s.all[s.leases[key].holder]; opener != nil && s.leases[key].holder != id && opener.Run == link.Run {
		// Another session's work is in the tab now, so it is no longer the opener's to close.
		opener.Opened = slices.DeleteFunc(opener.Opened, func(opened int) bool { return opened == tabID })
	}
	s.leases[key] = lease{id, time.Now()}
	return nil
}

// NeedFree fails as Lease would, but takes no lease.
func (s *Sessions) NeedFree(id SessionID, link *Link, tabID int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.busy(id, TabKey{link.Run, tabID})
}

func (s *Sessions) busy(id SessionID, tab TabKey) error {
	held := s.leases[tab]
	if id.Name == "" || held.holder == id || !held.isLive() {
		return nil
	}
	return api.Errorf(api.CodeTabBusy, "The session %q is working in tab %d.", held.holder.Name, tab.ID).
		WithHint("Open a tab of your own with tab.create (tabs_create), or pass takeover: true. A lease ends after %.0f idle minutes.", leaseIdle.Minutes())
}

// IsFreeFor reports whether no other session is working in the tab.
func (s *Sessions) IsFreeFor(id SessionID, link *Link, tabID int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	held := s.leases[TabKey{link.Run, tabID}]
	return held.holder == id || !held.isLive()
}

// LeaveClosedPopup takes a session whose current tab was a popup, and has closed, back to the tab that opened it.
func (s *Sessions) LeaveClosedPopup(id SessionID, link *Link) (closed, opener int) {
	s.mu.Lock()
	found := s.all[id]
	if found != nil && found.Run == link.Run && found.popups[found.Current].isClosed {
		closed = found.Current
		for opener = closed; found.popups[opener].isClosed; {
			opener = found.popups[opener].opener
		}
	}
	s.mu.Unlock()
	if closed != 0 {
		s.SetCurrent(id, link, opener)
	}
	return closed, opener
}

// Renew keeps the session's lease on a tab, if it has one, from going idle.
func (s *Sessions) Renew(id SessionID, link *Link, tabID int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if key := (TabKey{link.Run, tabID}); id.Name != "" && s.leases[key].holder == id {
		s.leases[key] = lease{id, time.Now()}
	}
}

// Holder names the session that has leased a tab, or is empty.
func (s *Sessions) Holder(link *Link, tabID int) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if held := s.leases[TabKey{link.Run, tabID}]; held.isLive() {
		return held.holder.Name
	}
	return ""
}

// Release ends the session's lease on a tab, which then is no longer its to close.
func (s *Sessions) Release(id SessionID, link *Link, tabID int) {
	s.edit(id, link, func(one *session) {
		one.Opened = slices.DeleteFunc(one.Opened, func(opened int) bool { return opened == tabID })
		if key := (TabKey{link.Run, tabID}); s.leases[key].holder == id {
			delete(s.leases, key)
		}
	})
}

// End forgets a session. It returns the tabs that it opened and no other session has taken over.
func (s *Sessions) End(id SessionID) (run string, own []int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if found := s.all[id]; found != nil {
		run = found.Run
		own = slices.DeleteFunc(found.Opened, func(tabID int) bool {
			held, isLeased := s.leases[TabKey{run, tabID}]
			return isLeased && held.holder != id
		})
	}
	s.forget(id)
	return run, own
}

func (s *Sessions) forget(id SessionID) {
	delete(s.all, id)
	for key, held := range s.leases {
		if held.holder == id {
			delete(s.leases, key)
		}
	}
	if err := s.store.DeleteSession(id.Key, id.Name); err != nil {
		s.log.Error("session not deleted", "session", id.Name, "error", err)
	}
}

// Idle lists the sessions that have gone unused for SessionIdle.
func (s *Sessions) Idle(now time.Time) (idle []SessionID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for id, one := range s.all {
		if now.Sub(one.used) >= SessionIdle {
			idle = append(idle, id)
		}
	}
	return idle
}

// apply takes in an event from a browser.
func (s *Sessions) apply(link *Link, event wire.Message) {
	if event.Popup == nil {
		s.closed(link, func(tabID int) bool { return tabID == event.ClosedTab })
		return
	}
	s.mu.Lock()
	held := s.leases[TabKey{link.Run, event.Popup.OpenerID}]
	opener := s.all[held.holder]
	hasLeft := opener != nil && opener.Run != link.Run
	s.mu.Unlock()
	// Once a session has gone idle, or to another browser, it is the person who clicks in its tab.
	if held.isLive() && !hasLeft {
		s.Opened(held.holder, link, event.Popup.TabID)
		s.edit(held.holder, link, func(one *session) {
			if one.popups == nil {
				one.popups = map[int]popupTab{}
			}
			one.popups[event.Popup.TabID] = popupTab{opener: event.Popup.OpenerID}
		})
	}
}

// resync catches up with the tabs that closed while the link was down.
func (s *Sessions) resync(link *Link) {
	s.closed(link, func(tabID int) bool { return !slices.Contains(link.Tabs, tabID) })
}

// A closed tab stays current: falling back to the active tab would hand the person's page to the agent.
func (s *Sessions) closed(link *Link, isClosed func(tabID int) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for key := range s.leases {
		if key.Run == link.Run && isClosed(key.ID) {
			delete(s.leases, key)
		}
	}
	for _, one := range s.all {
		if one.Run == link.Run {
			one.Opened, one.made = slices.DeleteFunc(one.Opened, isClosed), slices.DeleteFunc(one.made, isClosed)
			for tabID, p := range one.popups {
				one.popups[tabID] = popupTab{p.opener, p.isClosed || isClosed(tabID)}
			}
		}
	}
}
