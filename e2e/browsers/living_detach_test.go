package browsers

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const loginForm = `<form onsubmit="did(user.value + '/' + city.value + '/' + stay.checked); return false">
	<label>User <input id=user class=login></label> <label>City <input id=city></label>
	<label><input id=stay type=checkbox> Stay</label> <button>Enter</button></form>
	<button onclick="did('trusted ' + event.isTrusted)">Probe</button>`

// agentBesideIntruder has a browser with a second extension, whose frame costs Tabwire the debugger.
func agentBesideIntruder(t *testing.T) *harness.Agent {
	t.Helper()
	intruder, err := filepath.Abs(filepath.Join("testdata", "intruder"))
	expect.OK(t, err)
	config := fmt.Sprintf("[browser]\nargs = [\"--disable-gpu\", %q]\n", "--load-extension="+intruder)
	return harness.NewMachine(t, config).Start(t, harness.UpHeadless...).Agent(t)
}

func TestWorkGoesOnBesideAnotherExtensionsFrame(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	a := agentBesideIntruder(t)
	a.Open(loginForm + `<button onclick="intruder.remove()">Dismiss</button>`)
	const long = "a name that is long enough for the frame to arrive in the middle of it"
	expect.Contains(t, a.Call("type", args{"selector": "#user", "text": long}), long)
	a.Expect("intruded")
	expect.Lacks(t, a.Snapshot(), "vault")
	expect.Contains(t, a.Call("type", args{"selector": "#city", "text": "Oslo"}), "trusted: false", "debugger")
	expect.Contains(t, a.Call("check", args{"selector": "#stay"}), "trusted: false")
	expect.Contains(t, a.Call("press_key", args{"selector": "#city", "key": "Enter"}), "trusted: false")
	expect.Contains(t, a.Click(`button "Probe"`), "trusted: false")
	a.Expect(long+"/Oslo/true", "trusted false")

	a.Click(`button "Dismiss"`)
	expect.Eventually(t, "the debugger is back", func() bool { return !strings.Contains(a.Click(`button "Probe"`), "trusted: false") })
	a.Expect("trusted true")
}

func TestAFormIsFilledOnceWhileAnotherExtensionIntrudes(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	a := agentBesideIntruder(t)
	a.Open(loginForm)
	a.Call("form_input", harness.ByLabels("User", "ada", "City", "Oslo", "Stay", "true"))
	a.Expect("intruded")
	a.Click(`button "Enter"`)
	a.Expect("ada/Oslo/true")
	expect.Contains(t, a.Open(loginForm), `button "Probe"`)
	expect.Lacks(t, a.Click(`button "Probe"`), "trusted: false")
}

func TestAFrameWithAnAppSchemeDoesNotEndControl(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	harness.NeedsRealInput(t)
	a := harness.AgentAlone(t)
	const frame = `<iframe src="made-up-app://open"></iframe>`
	for i, html := range []string{
		frame + `<button>Launch</button>`,
		`<template id=later>` + frame + `</template><button onclick="document.body.append(later.content)">Launch</button>`,
	} {
		expect.Contains(t, a.Open(loginForm+html), `button "Launch"`)
		a.Click(`button "Launch"`)
		a.Call("form_input", harness.ByLabels("User", fmt.Sprint("user", i), "City", "Oslo"))
		a.Click(`button "Enter"`)
		a.Expect(fmt.Sprintf("user%d/Oslo/false", i))
	}
	// The browser asks whether to open the app, and takes all real input until the site is left.
	a.Call("navigate", args{"url": a.OtherPage(loginForm)})
	expect.Lacks(t, a.Click(`button "Probe"`), "trusted: false")
	a.Expect("trusted true")
}
