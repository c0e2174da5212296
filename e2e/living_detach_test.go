package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

const loginForm = `<form onsubmit="did(user.value + '/' + city.value + '/' + stay.checked); return false">
	<label>User <input id=user class=login></label> <label>City <input id=city></label>
	<label><input id=stay type=checkbox> Stay</label> <button>Enter</button></form>
	<button onclick="did('trusted ' + event.isTrusted)">Probe</button>`

// agentBesideIntruder has a browser with a second extension, whose frame costs Tabwire the debugger.
func agentBesideIntruder(t *testing.T) *agent {
	t.Helper()
	intruder, err := filepath.Abs(filepath.Join("testdata", "intruder"))
	expect.OK(t, err)
	config := fmt.Sprintf("[browser]\nargs = [\"--disable-gpu\", %q]\n", "--load-extension="+intruder)
	return newMachine(t, config).start(t, upHeadless...).agent(t)
}

func TestWorkGoesOnBesideAnotherExtensionsFrame(t *testing.T) {
	isSlow(t)
	t.Parallel()
	a := agentBesideIntruder(t)
	a.open(loginForm + `<button onclick="intruder.remove()">Dismiss</button>`)
	const long = "a name that is long enough for the frame to arrive in the middle of it"
	expect.Contains(t, a.call("type", args{"selector": "#user", "text": long}), long)
	a.expect("intruded")
	expect.Lacks(t, a.snapshot(), "vault")
	expect.Contains(t, a.call("type", args{"selector": "#city", "text": "Oslo"}), "trusted: false", "debugger")
	expect.Contains(t, a.call("check", args{"selector": "#stay"}), "trusted: false")
	expect.Contains(t, a.call("press_key", args{"selector": "#city", "key": "Enter"}), "trusted: false")
	expect.Contains(t, a.click(`button "Probe"`), "trusted: false")
	a.expect(long+"/Oslo/true", "trusted false")

	a.click(`button "Dismiss"`)
	expect.Eventually(t, "the debugger is back", func() bool { return !strings.Contains(a.click(`button "Probe"`), "trusted: false") })
	a.expect("trusted true")
}

func TestAFormIsFilledOnceWhileAnotherExtensionIntrudes(t *testing.T) {
	isSlow(t)
	t.Parallel()
	a := agentBesideIntruder(t)
	a.open(loginForm)
	a.call("form_input", byLabels("User", "ada", "City", "Oslo", "Stay", "true"))
	a.expect("intruded")
	a.click(`button "Enter"`)
	a.expect("ada/Oslo/true")
	expect.Contains(t, a.open(loginForm), `button "Probe"`)
	expect.Lacks(t, a.click(`button "Probe"`), "trusted: false")
}

func TestAFrameWithAnAppSchemeDoesNotEndControl(t *testing.T) {
	isSlow(t)
	t.Parallel()
	needsRealInput(t)
	a := agentAlone(t)
	const frame = `<iframe src="made-up-app://open"></iframe>`
	for i, html := range []string{
		frame + `<button>Launch</button>`,
		`<template id=later>` + frame + `</template><button onclick="document.body.append(later.content)">Launch</button>`,
	} {
		expect.Contains(t, a.open(loginForm+html), `button "Launch"`)
		a.click(`button "Launch"`)
		a.call("form_input", byLabels("User", fmt.Sprint("user", i), "City", "Oslo"))
		a.click(`button "Enter"`)
		a.expect(fmt.Sprintf("user%d/Oslo/false", i))
	}
	// The browser asks whether to open the app, and takes all real input until the site is left.
	a.call("navigate", args{"url": a.otherPage(loginForm)})
	expect.Lacks(t, a.click(`button "Probe"`), "trusted: false")
	a.expect("trusted true")
}
