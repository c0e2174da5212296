package browser

import (
	"log/slog"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

var (
	ada, bob = SessionID{"local", "ada"}, SessionID{"local", "bob"}
	chromium = &Link{Hello: wire.Hello{Profile: "chromium", Run: "first"}}
	edge     = &Link{Hello: wire.Hello{Profile: "edge", Run: "other"}}
)

// withSessions runs a test on a fake clock.
func withSessions(t *testing.T, test func(*testing.T, *Sessions)) {
	synctest.Test(t, func(t *testing.T) {
		db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "db"))
		expect.OK(t, err)
		defer db.Close()
		test(t, load(t, db))
	})
}

func load(t *testing.T, db *store.Store) *Sessions {
	s, err := loadSessions(t.Context(), db, slog.New(slog.NewTextHandler(t.Output(), nil)))
	expect.OK(t, err)
	return s
}

func currentTab(s *Sessions, id SessionID, link *Link) int {
	current, _ := s.Tabs(id, link)
	return current
}

func tabsToClose(s *Sessions, id SessionID) []int {
	_, own := s.End(id)
	return append([]int{}, own...)
}

func popup(tabID, openerID int) wire.Message {
	return wire.Message{Popup: &wire.Popup{TabID: tabID, OpenerID: openerID}}
}

func TestALeaseKeepsOtherSessionsOut(t *testing.T) {
	withSessions(t, func(t *testing.T, s *Sessions) {
		expect.OK(t, s.Lease(ada, chromium, 1, false))
		expect.Failure(t, s.Lease(bob, chromium, 1, false), api.CodeTabBusy, `"ada"`, "takeover")
		expect.Failure(t, s.Lease(SessionID{"another key", ada.Name}, chromium, 1, false), api.CodeTabBusy)
		expect.OK(t, s.Lease(bob, edge, 1, false))
		expect.OK(t, s.Lease(SessionID{Key: "local"}, chromium, 1, false))
		s.Release(bob, chromium, 1)
		expect.Equal(t, s.Holder(chromium, 1), "ada")

		expect.OK(t, s.Lease(bob, chromium, 1, true))
		expect.Failure(t, s.Lease(ada, chromium, 1, false), api.CodeTabBusy, `"bob"`)
	})
}

func TestALeaseEnds(t *testing.T) {
	for name, end := range map[string]func(*Sessions){
		"on release":           func(s *Sessions) { s.Release(ada, chromium, 1) },
		"with its session":     func(s *Sessions) { s.End(ada) },
		"with its tab":         func(s *Sessions) { s.apply(chromium, wire.Message{ClosedTab: 1}) },
		"with a tab gone away": func(s *Sessions) { s.resync(chromium) },
		"when idle":            func(*Sessions) { time.Sleep(leaseIdle) },
	} {
		t.Run(name, func(t *testing.T) {
			withSessions(t, func(t *testing.T, s *Sessions) {
				s.Opened(ada, chromium, 1)
				expect.Equal(t, s.Holder(chromium, 1), "ada")
				end(s)
				expect.Equal(t, s.Holder(chromium, 1), "")
				expect.OK(t, s.Lease(bob, chromium, 1, false))
			})
		})
	}
}

func TestReadingRenewsALeaseButTakesNone(t *testing.T) {
	withSessions(t, func(t *testing.T, s *Sessions) {
		s.Opened(ada, chromium, 1)
		time.Sleep(leaseIdle - time.Second)
		s.Renew(ada, chromium, 1)
		s.Renew(bob, chromium, 1)
		s.Renew(bob, chromium, 2)
		time.Sleep(leaseIdle - time.Second)
		expect.Equal(t, []string{s.Holder(chromium, 1), s.Holder(chromium, 2)}, []string{"ada", ""})
	})
}

func TestAnEndingSessionClosesOnlyWhatIsStillItsOwn(t *testing.T) {
	withSessions(t, func(t *testing.T, s *Sessions) {
		for tabID := 1; tabID <= 4; tabID++ {
			s.Opened(ada, chromium, tabID)
		}
		s.Release(ada, chromium, 2)
		s.apply(chromium, wire.Message{ClosedTab: 3})
		expect.OK(t, s.Lease(bob, chromium, 4, true))
		expect.OK(t, s.Lease(ada, chromium, 5, false))
		expect.Equal(t, tabsToClose(s, ada), []int{1})
	})
}

func TestAClosedTabStaysCurrentAndIsLostWhenTheBrowserRestarts(t *testing.T) {
	withSessions(t, func(t *testing.T, s *Sessions) {
		s.SetCurrent(ada, chromium, 1)
		s.apply(chromium, wire.Message{ClosedTab: 1})
		expect.Equal(t, currentTab(s, ada, chromium), 1)
		expect.Equal(t, currentTab(s, ada, &Link{Hello: wire.Hello{Profile: "chromium", Run: "second"}}), LostTab)
		expect.Equal(t, currentTab(s, ada, edge), 0)
		s.SetRead(bob, chromium, 5)
		_, read := load(t, s.store).Tabs(bob, &Link{Hello: wire.Hello{Profile: "chromium", Run: "second"}})
		expect.Equal(t, read, LostTab)
	})
}

func TestAPopupGoesToItsOpenersSessionButIsNotCurrent(t *testing.T) {
	withSessions(t, func(t *testing.T, s *Sessions) {
		s.SetCurrent(ada, chromium, 1)
		expect.OK(t, s.Lease(ada, chromium, 1, false))
		s.apply(chromium, popup(2, 1))
		s.apply(chromium, popup(4, 3))
		expect.Equal(t, []string{s.Holder(chromium, 2), s.Holder(chromium, 4)}, []string{"ada", ""})
		expect.Equal(t, currentTab(s, ada, chromium), 1)
		expect.Equal(t, tabsToClose(s, ada), []int{2})
	})
}

func TestAPopupOfATabThatWentIdleIsThePersons(t *testing.T) {
	withSessions(t, func(t *testing.T, s *Sessions) {
		s.Opened(ada, chromium, 1)
		time.Sleep(leaseIdle)
		s.apply(chromium, popup(2, 1))
		expect.Equal(t, tabsToClose(s, ada), []int{1})
	})
}

func TestAPopupDoesNotPullASessionBackToTheBrowserThatItLeft(t *testing.T) {
	withSessions(t, func(t *testing.T, s *Sessions) {
		s.Opened(ada, chromium, 1)
		s.SetCurrent(ada, edge, 7)
		s.apply(chromium, popup(2, 1))
		expect.Equal(t, s.profileOf(ada), "edge")
		expect.Equal(t, currentTab(s, ada, edge), 7)
	})
}

func TestSessionsSurviveARestartOfTheDaemon(t *testing.T) {
	withSessions(t, func(t *testing.T, s *Sessions) {
		s.Opened(ada, chromium, 1)
		s.Opened(ada, chromium, 2)
		s.SetCurrent(ada, chromium, 2)
		s.SetCurrent(bob, chromium, 3)
		s.End(bob)

		s = load(t, s.store)
		s.resync(&Link{Hello: wire.Hello{Run: chromium.Run, Tabs: []int{2, 3}}})
		expect.Equal(t, []int{currentTab(s, ada, chromium), currentTab(s, bob, chromium)}, []int{2, 0})
		expect.Equal(t, s.Holder(chromium, 2), "ada")
		expect.Equal(t, tabsToClose(s, ada), []int{2})
	})
}

func TestARestartDoesNotGiveATabToASessionThatOnlyReadIt(t *testing.T) {
	withSessions(t, func(t *testing.T, s *Sessions) {
		s.Opened(ada, chromium, 1)
		s.SetCurrent(ada, chromium, 1)
		s.SetCurrent(bob, chromium, 1)
		expect.Equal(t, load(t, s.store).Holder(chromium, 1), "ada")
	})
}

func TestOnlyUnusedSessionsAreIdle(t *testing.T) {
	withSessions(t, func(t *testing.T, s *Sessions) {
		s.Use(ada, chromium)
		s.Use(bob, chromium)
		time.Sleep(SessionIdle - time.Second)
		s.Tabs(bob, chromium)
		expect.Equal(t, s.Idle(time.Now()), nil)
		expect.Equal(t, s.Idle(time.Now().Add(time.Second)), []SessionID{ada})
	})
}
