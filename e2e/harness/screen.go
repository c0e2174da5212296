package harness

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

// DoubleClick gives two real clicks at one place, with a person's pause between them. It needs Chromium.
func (p *UserTab) DoubleClick(label string) {
	p.T.Helper()
	p.Front().Becomes(controlNamed(label)+" !== undefined", "true")
	var box struct{ X, Y, Width, Height float64 }
	expect.OK(p.T, json.Unmarshal([]byte(p.Run(`[`+controlNamed(label)+`].map((at) => (at.scrollIntoView({block: "nearest"}), at.getBoundingClientRect()))[0]`)), &box))
	for count := 1; count <= 2; count++ {
		for _, kind := range []string{"mousePressed", "mouseReleased"} {
			p.tools.Send(p.session, "Input.dispatchMouseEvent", Args{"type": kind, "button": "left", "clickCount": count, "x": box.X + box.Width/2, "y": box.Y + box.Height/2}, nil)
		}
		time.Sleep(200 * time.Millisecond)
	}
}

// Key presses Tab or Enter. It needs Chromium.
func (p *UserTab) Key(key string) {
	p.T.Helper()
	for _, kind := range []string{"keyDown", "keyUp"} {
		p.tools.Send(p.session, "Input.dispatchKeyEvent", Args{
			"type": kind, "key": key, "windowsVirtualKeyCode": map[string]int{"Tab": 9, "Enter": 13}[key], "text": map[string]string{"Enter": "\r"}[key],
		}, nil)
	}
}

// Sized sets the size of the page's viewport.
func (p *UserTab) Sized(width, height int) *UserTab {
	p.T.Helper()
	if !IsFirefox {
		p.tools.Send(p.session, "Emulation.setDeviceMetricsOverride", Args{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}, nil)
	}
	return p
}

// Inspect holds a screen, as it is now, to axe-core in light and dark, to its width, and to the keyboard.
// With $TABWIRE_SCREENS, it leaves pictures of it in that folder. It needs Chromium.
func (p *UserTab) Inspect(name string) {
	p.T.Helper()
	if IsFirefox {
		return
	}
	if p.Run("typeof axe") == "undefined" {
		source, err := os.ReadFile("node_modules/axe-core/axe.min.js")
		expect.OK(p.T, err)
		p.tools.Evaluate(p.session, string(source)+";0")
	}
	p.Front()
	for _, scheme := range []string{"light", "dark"} {
		p.tools.Send(p.session, "Emulation.setEmulatedMedia", Args{"features": []Args{{"name": "prefers-color-scheme", "value": scheme}}}, nil)
		if faults := p.Run(`axe.run().then(({violations}) => violations.map(({id, nodes}) => id + ": " + nodes[0].html).join("\n"))`); faults != "" {
			p.T.Errorf("%s, %s:\n%s", name, scheme, faults)
		}
		if folder := os.Getenv("TABWIRE_SCREENS"); folder != "" {
			var shot struct{ Data []byte }
			p.tools.Send(p.session, "Page.captureScreenshot", Args{}, &shot)
			expect.OK(p.T, os.WriteFile(filepath.Join(folder, fmt.Sprint(strings.ReplaceAll(name, " ", "-"), "-", scheme, ".png")), shot.Data, 0o600))
		}
	}
	if wide := p.Run(`[...document.querySelectorAll("html, main > section")].filter((at) => at.scrollWidth > at.clientWidth).length`); wide != "0" {
		p.T.Errorf("%s is wider than its window", name)
	}
	p.Run(`void (window.unreached = new Set([...document.querySelectorAll("a, button, input, select, textarea, summary")].filter((at) => at.checkVisibility() && !at.disabled)))`)
	const left = `(unreached.delete(document.activeElement), [...unreached].filter((at) => at.checkVisibility() && !at.disabled).map((at) => at.outerHTML).join())`
	for presses := 0; p.Run(left) != ""; presses++ {
		if p.Key("Tab"); presses > 100 {
			p.T.Fatalf("in %s, Tab does not reach %s", name, p.Run(left))
		}
	}
}

// ClickOn clicks as the person does, on the middle of what the selector matches.
func (p *UserTab) ClickOn(selector string) {
	p.T.Helper()
	var at [2]float64
	expect.OK(p.T, json.Unmarshal([]byte(p.Run(`(({x, y, width, height}) => JSON.stringify([x + width / 2, y + height / 2]))(document.querySelector(`+JSONText(p.T, selector)+`).getBoundingClientRect())`)), &at))
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		p.tools.Send(p.session, "Input.dispatchMouseEvent", Args{"type": kind, "x": at[0], "y": at[1], "button": "left", "clickCount": 1}, nil)
	}
}

// Type types as the person does.
func (p *UserTab) Type(text string) {
	p.T.Helper()
	p.tools.Send(p.session, "Input.insertText", Args{"text": text}, nil)
}
