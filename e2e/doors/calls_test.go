package doors

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestARepeatedIdempotencyKeyGetsTheFirstReply(t *testing.T) {
	t.Parallel()
	d := harness.SharedDaemon(t)
	c := d.RestSession(t)
	harness.Do(t, c, api.Navigate, api.NavigateParams{URL: harness.NewSite(t).Page(harness.ClickCounterPage)})
	send := func(key, command string) (harness.HTTPHead, api.Response) {
		body := harness.JSONText(t, args{"command": command, "params": args{"selector": "button"}, "session": c.Session})
		return d.Post(t, harness.CommandRoute, d.Key, []byte(body), "Idempotency-Key", key)
	}
	key := rand.Text()
	_, first := send(key, "click")
	_, second := send(key, "click")
	expect.Equal(t, harness.JSONText(t, second), harness.JSONText(t, first))
	expect.Equal(t, harness.ScriptValue(t, c, "clicks"), "1")

	response, reply := send(key, "hover")
	harness.WantRefusal(t, response, reply, http.StatusBadRequest, api.CodeBadRequest)
	send(rand.Text(), "click")
	expect.Equal(t, harness.ScriptValue(t, c, "clicks"), "2")
}

func TestABatchRunsInOrderAndStopsAtItsFirstFailure(t *testing.T) {
	t.Parallel()
	c := harness.SharedDaemon(t).RestSession(t)
	click := api.Step{Command: "click", Params: json.RawMessage(`{"selector": "button"}`)}
	steps := harness.Do(t, c, api.Batch, api.BatchParams{Steps: []api.Step{
		{Command: "navigate", Params: json.RawMessage(harness.JSONText(t, args{"url": harness.NewSite(t).Page(harness.ClickCounterPage)}))},
		click,
		{Command: "javascript_tool", Params: json.RawMessage(`{"expression": "clicks"}`)},
	}}).Steps
	expect.Equal(t, len(steps), 3)
	expect.Contains(t, string(steps[2].Result), `"value":1`)

	throw := api.Step{Command: "evaluate", Params: json.RawMessage(`{"expression": "throw new Error('boom')"}`)}
	_, err := client.Do(t.Context(), c, api.Batch, api.BatchParams{Steps: []api.Step{click, throw, click}})
	expect.Contains(t, harness.WantFailure(t, err, api.CodeScriptError), "Step 2 of 3", "boom")
	expect.Equal(t, api.AsError(err).Result.Steps[0].OK, true)
	expect.Equal(t, harness.ScriptValue(t, c, "clicks"), "2")
}

func TestValuesSentAsStringsAreAccepted(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	a.Open(`<input value=old onkeydown="event.key == 'Enter' && did(value)"><p id=a lang=en>Text</p>`)
	a.Call("type", args{"selector": "input", "text": "new", "clear": "true", "submit": "true", "timeout": "30000"})
	a.Expect("new")
	expect.Contains(t, a.Call("batch", args{"steps": `[{"command": "query", "params": {"selector": "p", "attrs": "[\"lang\"]"}}]`}), "lang")
}

func TestCallsRunTogetherAcrossTabsAndInOrderWithinOne(t *testing.T) {
	t.Parallel()
	s, d := harness.NewSite(t), harness.SharedDaemon(t)
	busy, free := d.RestSession(t), d.RestSession(t)
	harness.Do(t, busy, api.Navigate, api.NavigateParams{URL: s.Page(`<button onclick="did('released: ' + window.released)">Next</button>`)})
	first := harness.InBackground(t.Context(), busy, api.Evaluate, harness.HeldScript)
	s.Expect("holding")
	second := harness.InBackground(t.Context(), busy, api.Click, api.ClickParams{Target: api.Target{Selector: "button"}, Page: harness.HeldScript.Page})

	harness.Do(t, free, api.Navigate, api.NavigateParams{URL: s.Page(harness.ClickCounterPage)})
	harness.Do(t, free, api.Click, api.ClickParams{Target: api.Target{Selector: "button"}})
	s.Expect("click 1")
	expect.Equal(t, len(first)+len(second), 0)

	s.Release()
	expect.OK(t, <-first)
	expect.OK(t, <-second)
	s.Expect("released: true")
}

func TestACancelledCallFreesItsTab(t *testing.T) {
	t.Parallel()
	s, c := harness.NewSite(t), harness.SharedDaemon(t).RestSession(t)
	harness.Do(t, c, api.Navigate, api.NavigateParams{URL: s.Page("")})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	pending := harness.InBackground(ctx, c, api.Evaluate, harness.HeldScript)
	s.Expect("holding")
	cancel()
	expect.Contains(t, fmt.Sprint(<-pending), context.Canceled.Error())
	expect.Equal(t, harness.ScriptValue(t, c, "'released' in window"), "false")
}

func TestACallEndsAtItsDeadline(t *testing.T) {
	t.Parallel()
	c := harness.SharedDaemon(t).RestSession(t)
	harness.Do(t, c, api.Navigate, api.NavigateParams{URL: harness.NewSite(t).Page("")})
	_, err := client.Do(t.Context(), c, api.Evaluate, api.EvaluateParams{Expression: "held()", Page: api.Page{Timeout: 200}})
	harness.WantFailure(t, err, api.CodeTimeout)
	expect.Equal(t, harness.ScriptValue(t, c, "1 + 1"), "2")
}

func TestALeasedTabIsBusyForOthersUntilItIsReleased(t *testing.T) {
	t.Parallel()
	s, d := harness.NewSite(t), harness.SharedDaemon(t)
	holder, other := d.RestSession(t), d.RestSession(t)
	tab := harness.Do(t, holder, api.Navigate, api.NavigateParams{URL: s.Page(harness.ClickCounterPage)}).TabID
	click := api.ClickParams{Target: api.Target{Selector: "button"}, Page: api.Page{TabID: tab}}
	_, err := client.Do(t.Context(), other, api.Click, click)
	harness.WantFailure(t, err, api.CodeTabBusy)
	harness.Do(t, holder, api.TabRelease, harness.TabNumbered(tab))
	harness.Do(t, other, api.Click, click)
	expect.Equal(t, harness.ScriptValue(t, other, "clicks"), "1")
}
