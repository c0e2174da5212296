package e2e

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestARepeatedIdempotencyKeyGetsTheFirstReply(t *testing.T) {
	t.Parallel()
	d := shared(t)
	c := d.restSession(t)
	do(t, c, api.Navigate, api.NavigateParams{URL: newSite(t).page(clickCounterPage)})
	send := func(key, command string) (httpHead, api.Response) {
		body := jsonText(t, args{"command": command, "params": args{"selector": "button"}, "session": c.Session})
		return d.post(t, commandRoute, d.Key, []byte(body), "Idempotency-Key", key)
	}
	key := rand.Text()
	_, first := send(key, "click")
	_, second := send(key, "click")
	expect.Equal(t, jsonText(t, second), jsonText(t, first))
	expect.Equal(t, scriptValue(t, c, "clicks"), "1")

	response, reply := send(key, "hover")
	wantRefusal(t, response, reply, http.StatusBadRequest, api.CodeBadRequest)
	send(rand.Text(), "click")
	expect.Equal(t, scriptValue(t, c, "clicks"), "2")
}

func TestABatchRunsInOrderAndStopsAtItsFirstFailure(t *testing.T) {
	t.Parallel()
	c := shared(t).restSession(t)
	click := api.Step{Command: "click", Params: json.RawMessage(`{"selector": "button"}`)}
	steps := do(t, c, api.Batch, api.BatchParams{Steps: []api.Step{
		{Command: "navigate", Params: json.RawMessage(jsonText(t, args{"url": newSite(t).page(clickCounterPage)}))},
		click,
		{Command: "javascript_tool", Params: json.RawMessage(`{"expression": "clicks"}`)},
	}}).Steps
	expect.Equal(t, len(steps), 3)
	expect.Contains(t, string(steps[2].Result), `"value":1`)

	throw := api.Step{Command: "evaluate", Params: json.RawMessage(`{"expression": "throw new Error('boom')"}`)}
	_, err := client.Do(t.Context(), c, api.Batch, api.BatchParams{Steps: []api.Step{click, throw, click}})
	expect.Contains(t, wantFailure(t, err, api.CodeScriptError), "Step 2 of 3", "boom")
	expect.Equal(t, api.AsError(err).Result.Steps[0].OK, true)
	expect.Equal(t, scriptValue(t, c, "clicks"), "2")
}

func TestValuesSentAsStringsAreAccepted(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	a.open(`<input value=old onkeydown="event.key == 'Enter' && did(value)"><p id=a lang=en>Text</p>`)
	a.call("type", args{"selector": "input", "text": "new", "clear": "true", "submit": "true", "timeout": "30000"})
	a.expect("new")
	expect.Contains(t, a.call("batch", args{"steps": `[{"command": "query", "params": {"selector": "p", "attrs": "[\"lang\"]"}}]`}), "lang")
}

func TestCallsRunTogetherAcrossTabsAndInOrderWithinOne(t *testing.T) {
	t.Parallel()
	s, d := newSite(t), shared(t)
	busy, free := d.restSession(t), d.restSession(t)
	do(t, busy, api.Navigate, api.NavigateParams{URL: s.page(`<button onclick="did('released: ' + window.released)">Next</button>`)})
	first := inBackground(t.Context(), busy, api.Evaluate, heldScript)
	s.expect("holding")
	second := inBackground(t.Context(), busy, api.Click, api.ClickParams{Target: api.Target{Selector: "button"}, Page: heldScript.Page})

	do(t, free, api.Navigate, api.NavigateParams{URL: s.page(clickCounterPage)})
	do(t, free, api.Click, api.ClickParams{Target: api.Target{Selector: "button"}})
	s.expect("click 1")
	expect.Equal(t, len(first)+len(second), 0)

	s.release()
	expect.OK(t, <-first)
	expect.OK(t, <-second)
	s.expect("released: true")
}

func TestACancelledCallFreesItsTab(t *testing.T) {
	t.Parallel()
	s, c := newSite(t), shared(t).restSession(t)
	do(t, c, api.Navigate, api.NavigateParams{URL: s.page("")})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	pending := inBackground(ctx, c, api.Evaluate, heldScript)
	s.expect("holding")
	cancel()
	expect.Contains(t, fmt.Sprint(<-pending), context.Canceled.Error())
	expect.Equal(t, scriptValue(t, c, "'released' in window"), "false")
}

func TestACallEndsAtItsDeadline(t *testing.T) {
	t.Parallel()
	c := shared(t).restSession(t)
	do(t, c, api.Navigate, api.NavigateParams{URL: newSite(t).page("")})
	_, err := client.Do(t.Context(), c, api.Evaluate, api.EvaluateParams{Expression: "held()", Page: api.Page{Timeout: 200}})
	wantFailure(t, err, api.CodeTimeout)
	expect.Equal(t, scriptValue(t, c, "1 + 1"), "2")
}

func TestALeasedTabIsBusyForOthersUntilItIsReleased(t *testing.T) {
	t.Parallel()
	s, d := newSite(t), shared(t)
	holder, other := d.restSession(t), d.restSession(t)
	tab := do(t, holder, api.Navigate, api.NavigateParams{URL: s.page(clickCounterPage)}).TabID
	click := api.ClickParams{Target: api.Target{Selector: "button"}, Page: api.Page{TabID: tab}}
	_, err := client.Do(t.Context(), other, api.Click, click)
	wantFailure(t, err, api.CodeTabBusy)
	do(t, holder, api.TabRelease, tabNumbered(tab))
	do(t, other, api.Click, click)
	expect.Equal(t, scriptValue(t, other, "clicks"), "1")
}
