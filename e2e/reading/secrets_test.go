package reading

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestSecretsAreInNoOutput(t *testing.T) {
	t.Parallel()
	const secret = "73914682"
	harness.PageVariants{
		"password":          `<input id=f type=password aria-label=Entry>`,
		"one-time code":     `<input id=f autocomplete=one-time-code aria-label=Entry>`,
		"card":              `<input id=f autocomplete="billing cc-number" aria-label=Entry>`,
		"by label":          `<label>Card number <input id=f></label>`,
		"by labelledby":     `<span id=l>Security code</span><input id=f aria-labelledby=l>`,
		"drawn as dots":     `<input id=f style="-webkit-text-security:disc" aria-label=Entry>`,
		"mirrored to value": `<input id=f type=password aria-label=Entry oninput="setAttribute('value', value); dataset.last = value">`,
		"in another's name": `<input id=f autocomplete=one-time-code><button aria-labelledby="f">x</button><label><input type=checkbox>Use</label>`,
		"revealed":          `<input id=f type=password aria-label=Entry><script>reveal = () => f.type = "text"</script>`,
		"revealed as a new field": `<input id=f type=password aria-label=Entry><script>
			reveal = () => f.outerHTML = '<input id=f aria-label=Entry value="' + f.value + '">'</script>`,
		"logged":   `<input id=f type=password aria-label=Entry><script>reveal = () => console.error("bad login " + f.value)</script>`,
		"in a URL": `<input id=f type=password aria-label=Entry><script>reveal = () => fetch("/login?password=" + f.value)</script>`,
		"as a GET": `<form><input id=f name=password type=password aria-label=Entry></form><script>reveal = () => history.replaceState(0, "", "?password=" + f.value)</script>`,
	}.Each(t, func(t *testing.T, a *harness.Agent) {
		a.InPage(`document.body.insertAdjacentHTML("beforeend", '<button onclick="window.reveal?.()">Show</button>')`)
		expect.Contains(t, a.Snapshot(), "empty")
		outputs := map[string]string{}
		outputs["fill"] = a.Call("form_input", args{"fields": []args{{"selector": "#f", "value": secret}}})
		outputs["type"] = a.Call("type", args{"selector": "#f", "text": secret, "clear": true})
		outputs["click"] = a.Click(`"Show"`)
		outputs["hidden"] = a.Call("read_page", args{"includeHidden": true})
		outputs["subtree"] = a.Call("read_page", args{"selector": "#f"})
		outputs["query"] = a.Call("query", args{"selector": "input"})
		outputs["wait"] = a.Call("wait_for", args{"selector": "#f"})
		outputs["network"] = a.Call("read_network_requests", nil)
		for name, text := range readingsOfPage(a, "entry field") {
			outputs[name] = text
		}
		for name, text := range outputs {
			if strings.Contains(text, secret) {
				t.Errorf("%s shows the secret:\n%s", name, text)
			}
		}
		expect.Contains(t, outputs["snapshot"], "filled")
	})
}

func TestARefusalDoesNotRepeatASecret(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<input type=password maxlength=6>`)
	expect.Lacks(t, a.Refused(api.CodeNotActionable, "type", args{"selector": "input", "text": "walnut-tree"}), "walnut")
}

func TestTheBoxesOfAOneTimeCodeAreAllSecret(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<fieldset><legend>Verification code</legend><input maxlength=1 autocomplete=one-time-code value=7>`+
		strings.Repeat(`<input maxlength=1 value=7>`, 5)+`</fieldset>`)
	expect.Lacks(t, a.Snapshot(), `value="7"`)
}

func TestOrdinaryFieldsAreNotTakenForSecrets(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<input aria-label=Passenger value=Ada><input aria-label="Postal code" value=LS1><input aria-label="Promo code" value=SPRING>
		<input aria-label="Name on card" autocomplete=cc-name value=Byron><input aria-label="Shipping" value=Post><input aria-label="Pin title" value=Harbour>`)
	expect.Contains(t, a.Snapshot(), "Ada", "LS1", "SPRING", "Byron", `value="Post"`, "Harbour")
}

func TestAPasswordInAnAddressIsInNoReply(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	// Neither the field's name nor a title helps here.
	a.Mux.HandleFunc("/in", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `<html><a href="">Again</a>`) })
	a.Open(`<form action=/in><label>Password <input type=password name=p></label><button>Log in</button></form>`)
	replies := a.Call("type", args{"name": "Password", "text": "Tr0ub4dor 77", "submit": true})
	for _, tool := range []string{"get_tabs", "tab_get", "window_list", "read_page", "get_page_text", "read_network_requests"} {
		reply := a.Call(tool, nil)
		expect.Contains(t, reply, "p=(masked)")
		replies += reply
	}
	replies += a.Refused(api.CodeTimeout, "wait_for", args{"text": "Never", "timeout": 100})
	expect.Lacks(t, replies+a.Daemon.CLI(t, "history", "search", a.Origin, "--owner"), "Tr0ub4dor")
}
