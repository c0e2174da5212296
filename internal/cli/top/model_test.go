package top

import (
	"testing"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

// rig is a connected model with a clock of its own. Its commands are never run.
type rig struct {
	*model
	time time.Time
}

func newRig() *rig {
	r := &rig{model: newModel(nil), time: time.Now()}
	r.now, r.width, r.height = func() time.Time { return r.time }, 80, 24
	r.link, r.backlog = &link{}, backlog{isAdmin: true, keyName: "owner"}
	r.listing = listing{from: r.link, tabs: []tab{{api.Tab{ID: 1, URL: "https://shop.example/cart"}, "chromium"}}}
	return r
}

func (r *rig) wait(d time.Duration) {
	r.time = r.time.Add(d)
	r.keepTime()
}

// looks lets a minute pass, and counts the looks that begin in it.
func (r *rig) looks(eachTick func()) (count int) {
	for range time.Minute / tickInterval {
		eachTick()
		r.wait(tickInterval)
		switch {
		case r.fetch() == nil:
		case r.listPace.isRunning:
			r.takeListing(r.listing)
		default:
			count++
			r.takeSight(preview{from: r.link, of: r.selected})
		}
	}
	return count
}

func TestOnlyTheSelectedTabIsLookedAtAndNotTooOften(t *testing.T) {
	r := newRig()
	clickOn := func(site string) func() { return func() { r.hearCall(api.Activity{Command: "click", Site: site}) } }
	expect.Equal(t, r.looks(clickOn("https://shop.example")), 0)
	r.press("enter")
	expect.Equal(t, r.looks(func() {}), 1)
	expect.Equal(t, r.looks(clickOn("https://shop.ex")), 0)
	if count := r.looks(clickOn("https://shop.example")); count < 20 || count > 30 {
		t.Fatalf("%d looks in a busy minute", count)
	}
	r.listing.tabs[0].Status = "unloaded"
	expect.Equal(t, r.looks(r.refresh), 0)
}

func TestOnlyItsOwnCallsAreHidden(t *testing.T) {
	r := newRig()
	r.hearCall(api.Activity{CallID: "own", Key: "owner", Session: ownSession, Command: "screenshot"})
	r.hearCall(api.Activity{CallID: "agent's", Key: "local", Session: ownSession, Command: "screenshot"})
	expect.Equal(t, len(r.calls), 1)
	expect.Equal(t, r.calls[0].CallID, "agent's")
}

func TestAKeyAnswersOnlyARequestThatHasBeenOnTheScreen(t *testing.T) {
	r := newRig()
	tell := func(what, id string) {
		r.hearEvent(api.Event{Type: what, Approval: &api.Approval{ID: id, Kind: "pay"}})
	}
	answers := func() bool { return r.press("y") != nil }
	tell("approval_requested", "first")
	r.press("2")
	r.wait(time.Minute)
	expect.Equal(t, answers(), false)

	r.press("enter")
	for range 10 {
		r.wait(armingTime / 2)
		expect.Equal(t, answers(), false)
	}

	tell("approval_closed", "first")
	tell("approval_requested", "second")
	r.wait(time.Minute)
	expect.Equal(t, answers(), false)

	r.press("esc")
	r.press("enter")
	r.wait(armingTime)
	expect.Equal(t, answers(), true)
}
