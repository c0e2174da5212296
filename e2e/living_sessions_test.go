package e2e

import (
	"fmt"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const leasedPage = `<input aria-label=Note><button onclick="did('pressed')">Press</button>`

func TestALeasedTabIsBusyUntilTakenOverOrReleased(t *testing.T) {
	t.Parallel()
	a, b := newAgent(t), newAgent(t)
	tab := firstTabIn(t, a.open(leasedPage))
	press := args{"tabId": tab, "name": "Press"}
	b.refused(api.CodeTabBusy, "click", press)
	b.refused(api.CodeTabBusy, "navigate", args{"tabId": tab, "url": "reload"})
	b.refused(api.CodeTabBusy, "javascript_tool", args{"tabId": tab, "expression": "did('pressed')"})
	b.refused(api.CodeTabBusy, "tabs_close", args{"tabId": tab})
	a.never("pressed")

	b.call("click", args{"tabId": tab, "name": "Press", "takeover": true})
	a.expect("pressed")
	a.refused(api.CodeTabBusy, "click", press)
	a.try("tab_release", args{"tabId": tab})
	a.refused(api.CodeTabBusy, "click", press)
	b.call("tab_release", args{"tabId": tab})
	a.call("click", press)
}

func TestTwoWorkersOnOneConnectionKeepTheirOwnTabs(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	workers := []string{"left", "right"}
	tabs := map[string]int{}
	for _, worker := range workers {
		page := a.page(`<form onsubmit="did('` + worker + ` got ' + note.value); return false"><input id=note></form>`)
		tabs[worker] = firstTabIn(t, a.call("navigate", args{"url": page, "session": worker}))
		defer a.try("tabs_close", args{"session": worker})
	}
	atOnce(t, len(workers), func(t *testing.T, i int) {
		worker := &agent{site: &site{t: t}, session: a.session}
		for _, part := range []string{workers[i], "-", "text"} {
			worker.call("type", args{"selector": "#note", "text": part, "submit": part == "text", "session": workers[i]})
		}
	})
	a.expect("left got left-text", "right got right-text")
	a.refused(api.CodeTabBusy, "press_key", args{"key": "a", "tabId": tabs["left"], "session": "right"})
}

func TestAPopupIsLeasedToItsOpenerButIsNotCurrent(t *testing.T) {
	t.Parallel()
	a, b := newAgent(t), newAgent(t)
	url := a.page(leasedPage)
	opener := firstTabIn(t, a.open(fmt.Sprintf(`<a href=%q target=_blank>Open</a>`, url)))
	reply := a.click(`link "Open"`)
	expect.Contains(t, reply, url)
	popup := firstTabIn(t, reply)
	expect.Equal(t, firstTabIn(t, a.snapshot()), opener)
	b.refused(api.CodeTabBusy, "click", args{"tabId": popup, "name": "Press"})
	a.call("click", args{"tabId": popup, "name": "Press"})
	a.expect("pressed")
	expect.Equal(t, firstTabIn(t, a.snapshot()), popup)
}

func TestAClosedCurrentTabIsNotReplacedByThePersonsTab(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	a.daemon.person(t).does(`chrome.tabs.remove(%d)`, firstTabIn(t, a.open(leasedPage)))
	a.refused(api.CodeNoTab, "read_page", nil)
	a.refused(api.CodeNoTab, "press_key", args{"key": "Enter"})
	expect.Contains(t, a.open(leasedPage), `button "Press"`)
}

func TestEndingASessionClosesOnlyItsOwnUntouchedTabs(t *testing.T) {
	t.Parallel()
	a := agentWithPerson(t)
	b, owner := a.daemon.agent(t), a.daemon.person(t)
	url := a.page(leasedPage)
	create := func(by *agent) int { return firstTabIn(t, by.call("tabs_create", args{"url": url})) }
	untouched := create(a)
	kept := map[string]int{
		"typed in": create(a), "shown": create(a), "released": create(a), "taken over": create(a),
		"another session's": create(b), "the person's": owner.opens(url, false),
	}
	a.call("type", args{"tabId": kept["typed in"], "selector": "input", "text": "draft"})
	a.call("tab_release", args{"tabId": kept["released"]})
	a.call("click", args{"tabId": kept["the person's"], "name": "Press"})
	b.call("click", args{"tabId": kept["taken over"], "name": "Press", "takeover": true})
	owner.does(`chrome.tabs.update(%d, {active: true})`, kept["shown"])
	owner.opens(url, true)

	a.call("session_end", nil)
	expect.Equal(t, owner.sees(untouched, "id"), nil)
	for kind, tab := range kept {
		if owner.sees(tab, "id") == nil {
			t.Errorf("the tab that was %s was closed", kind)
		}
	}
	b.call("click", args{"tabId": kept["typed in"], "name": "Press"})
}

func TestAClientThatQuitsLeavesNoTabsBehind(t *testing.T) {
	t.Parallel()
	a, b := newAgent(t), newAgent(t)
	tab := firstTabIn(t, a.open(leasedPage))
	expect.OK(t, a.session.Close())
	expect.Eventually(t, "the tab is closed", func() bool { return b.listedTab(tab) == "" })
}

func TestAgentsWorkInTheBackgroundInALabelledGroup(t *testing.T) {
	t.Parallel()
	a := agentWithPerson(t)
	owner := a.daemon.person(t)
	front := owner.opens(a.page(`<h1>The person's page</h1>`), true)
	expect.Contains(t, a.snapshot(), "The person's page")
	first := firstTabIn(t, a.open(leasedPage))
	second := firstTabIn(t, a.call("tabs_create", args{"url": a.page(leasedPage)}))
	a.click(`button "Press"`)
	expect.Eventually(t, "both tabs are in one group", func() bool {
		return owner.sees(first, "groupId") != -1.0 && owner.sees(first, "groupId") == owner.sees(second, "groupId")
	})
	expect.Contains(t, owner.does(`(await chrome.tabGroups.get(%.0f)).title`, owner.sees(first, "groupId")).(string), "Tabwire")
	expect.Equal(t, owner.sees(front, "active"), any(true))
	expect.Equal(t, owner.sees(front, "groupId"), any(-1.0))
	expect.Contains(t, a.call("read_page", args{"tabId": front}), "The person's page")
}
