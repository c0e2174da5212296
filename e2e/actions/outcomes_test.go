package actions

import (
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const countedButton = `<button id=b>Add</button><input aria-label=Tags id=tags>`

func TestAClickThatThePageHidesIsGivenOnceAndNotConfirmed(t *testing.T) {
	t.Parallel()
	harness.NeedsRealInput(t)
	a := harness.NewAgent(t)
	a.Open(countedButton + `<script>var clicks = 0;
		for (const type of ["pointermove", "pointerdown", "mousedown", "pointerup", "mouseup", "click"])
			addEventListener(type, (event) => { event.stopImmediatePropagation(); if (type == "click") clicks++ }, true)</script>`)
	expect.Contains(t, a.Click(`button "Add"`), "unconfirmed", "hid it")
	expect.Contains(t, a.Call("javascript_tool", args{"expression": "`clicks=${clicks};`"}), "clicks=1;")
}

func TestTextThatAWidgetConsumesIsGivenOnce(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	a.Open(countedButton + `<script>var got = ""; tags.oninput = () => { got += tags.value; tags.value = "" }</script>`)
	expect.Contains(t, a.Try("form_input", harness.ByLabels("Tags", "red")).Text, "unconfirmed")
	expect.Contains(t, a.Call("javascript_tool", args{"expression": "`got=${got};`"}), "got=red;")
}

func TestAFailureSaysWhetherInputWasGiven(t *testing.T) {
	t.Parallel()
	c := harness.SharedDaemon(t).RestSession(t)
	harness.Do(t, c, api.Navigate, api.NavigateParams{URL: harness.NewSite(t).Page(`<button disabled>Off</button><input type=checkbox id=stuck onclick="return false">
		<select><option>One</select><input type=file>`)})
	for _, test := range []struct {
		command, params string
		want            api.Outcome
	}{
		{"click", `{}`, api.OutcomeNotDone},
		{"click", `{"name": "Off", "timeout": 200}`, api.OutcomeNotDone},
		{"select", `{"selector": "select", "value": "Two", "timeout": 200}`, api.OutcomeNotDone},
		{"file.set", `{"selector": "[type=file]", "files": [{"name": "a", "data": ""}, {"name": "b", "data": ""}]}`, api.OutcomeNotDone},
		{"check", `{"selector": "#stuck"}`, api.OutcomeUnconfirmed},
		{"snapshot", `{"selector": "#none", "timeout": 200}`, ""},
	} {
		response, err := c.Send(t.Context(), api.Request{Command: test.command, Params: []byte(test.params)})
		expect.OK(t, err)
		expect.Equal(t, [2]any{test.params, response.Error.Outcome}, [2]any{test.params, test.want})
	}
}
