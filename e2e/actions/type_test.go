package actions

import (
	"strconv"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestTypingIsExactInAnyScript(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<textarea id=f onchange="did(value)"></textarea><input>`)
	for _, text := range []string{"東京タワー 한글", "Crème e\u0301 ñ ß", "👩🏽‍🚀 🇳🇴", "שלום مرحبا", "नमस्ते", "a\tb\n\n c ", `~!@#$%^&*()_+{}|:"<>?-=[]\;',./`} {
		a.Call("type", args{"selector": "#f", "text": text, "clear": true})
		a.InPage(`did(f.value)`)
		a.Expect(text)
	}
}

func TestTypingSendsRealKeysAndAppends(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<form onsubmit="did('sent ' + f.value); return false"><input id=f type=email value=a@b onkeyup="did([event.key, event.code, event.isTrusted])"></form>`)
	a.Call("type", args{"selector": "#f", "text": ".Io", "submit": true})
	a.Expect("I,KeyI,"+harness.RealInput, ".,Period,"+harness.RealInput, "sent a@b.Io")
}

func TestFieldsThatReworkTheirText(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	boxes := strings.Repeat(`<input maxlength=1 oninput="nextElementSibling?.focus()">`, 4)
	for name, c := range map[string]struct{ markup, text, want string }{
		"a phone mask":      {`<input oninput="value = value.replace(/\D/g, '').replace(/^(\d{3})(\d)/, '($1) $2')">`, "5551234", "(555) 1234"},
		"a mask on keys":    {`<input value=__/__ onkeydown="if (/^\d$/.test(event.key)) value = value.replace('_', event.key); return false" oninput="value = '__/__'">`, "1230", "12/30"},
		"capitals":          {`<input oninput="value = value.toUpperCase()">`, "ab1", "AB1"},
		"code boxes":        {boxes, "4821", "4821"},
		"redrawn each key":  {`<div oninput="const v = firstChild.value; innerHTML = '<input>'; firstChild.focus(); firstChild.value = v"><input></div>`, "abc", "abc"},
		"unlocked on focus": {`<input readonly onfocus="readOnly = false">`, "abc", "abc"},
		"swapped on focus":  {`<input onfocus="const n = document.createElement('input'); replaceWith(n); n.focus()">`, "abc", "abc"},
		"a number":          {`<input type=number value=7 step=any>`, "-1.50", "-1.50"},
	} {
		for tool, arguments := range map[string]args{
			"type":       {"selector": "input", "text": c.text, "clear": true},
			"form_input": {"fields": []args{{"selector": "input", "value": c.text}}},
		} {
			harness.OnOwnPage(t, name+" by "+tool, c.markup, func(t *testing.T, a *harness.Agent) {
				reply := a.Call(tool, arguments)
				expect.Equal(t, a.InPage(`[...document.querySelectorAll("input")].map(i => i.value).join("")`), strconv.Quote(c.want))
				expect.Lacks(t, reply, `value=""`, `= ""`)
			})
		}
	}
}

func TestTextThatAFieldDoesNotKeepIsAFailure(t *testing.T) {
	t.Parallel()
	harness.PageVariants{
		"maxlength":        `<input id=f maxlength=3>`,
		"readonly":         `<input id=f readonly>`,
		"disabled":         `<input id=f disabled>`,
		"keys swallowed":   `<input id=f onkeydown="return false">`,
		"reset on render":  `<input id=f oninput="requestAnimationFrame(() => value = '')">`,
		"digits only":      `<input id=f type=number>`,
		"no field":         `<p id=f>Words</p>`,
		"focus stolen":     `<input id=f oninput="g.focus()"><input id=g aria-label=Search>`,
		"covered by modal": `<input id=f><dialog id=d><input></dialog><script>d.showModal()</script>`,
	}.Each(t, func(_ *testing.T, a *harness.Agent) {
		a.Refused(api.CodeNotActionable, "type", args{"selector": "#f", "text": "ab12cd", "timeout": 1500})
	})
}

func TestANumberThatLosesItsSignOrPointIsAFailure(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<input oninput="value = value.replace(/\D/g, '')">`)
	a.Refused(api.CodeNotActionable, "type", args{"selector": "input", "text": "12.50"})
	a.Refused(api.CodeNotActionable, "type", args{"selector": "input", "text": "-5", "clear": true})
}

func TestEditingShortcutsWork(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<textarea id=f></textarea><input onfocus="did('next')">`)
	a.Call("type", args{"selector": "#f", "text": "one two"})
	for _, step := range [][2]string{{"Control+Backspace", "one "}, {"Control+z", "one two"}, {"Control+a", "one two"}, {"Delete", ""}, {"Shift+a", "A"}, {"+", "A+"}, {"Enter", "A+\n"}} {
		a.Call("press_key", args{"key": step[0]})
		expect.Equal(t, a.InPage(`f.value`), strconv.Quote(step[1]))
	}
	a.Call("press_key", args{"key": "Tab"})
	a.Expect("next")
	expect.Contains(t, a.Refused(api.CodeBadRequest, "press_key", args{"key": "Entr"}), "Entr")
}

func TestAReplyDoesNotEchoALongInput(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	a := harness.AgentOnPage(t, `<textarea id=f></textarea><input maxlength=900><select><option>A</select>`)
	long := strings.Repeat("lorem ipsum ", 500)
	for _, reply := range []harness.ToolReply{
		a.Try("type", args{"selector": "#f", "text": long, "timeout": 30000}),
		a.Try("form_input", args{"fields": []args{{"selector": "#f", "value": long + "x"}}}),
		a.Try("select", args{"selector": "select", "value": long, "timeout": 1000}),
		a.Try("click", args{"name": long, "timeout": 1000}),
		a.Try("click", args{"selector": long + "["}),
		a.Try("press_key", args{"key": long}),
		a.Try("wait_for", args{"text": long + "never", "timeout": 500}),
		a.Try("navigate", args{"url": a.Page("Short") + "?" + strings.Repeat("x", 6000)}),
	} {
		if len(reply.Text) > 1200 {
			t.Errorf("a reply of %d bytes: %.300s", len(reply.Text), reply.Text)
		}
	}
}
