package e2e

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

// webPrelude is in every page: code(x) is how a call or a stream was refused, and all(x) a stream's events.
const webPrelude = `<script>
const all = async (stream) => { const events = []; for await (const event of stream) events.push(event); return events };
const code = async (work) => { try { await (work[Symbol.asyncIterator] ? all(work) : work); return "allowed" } catch (error) { return error.code ?? String(error) } };
const tab = agent.browser.activeTab;
</script>`

// webPage is a page with an origin of its own, in which the owner runs scripts as the page.
type webPage struct {
	*site
	daemon *daemon
	owner  *client.Client
	host   string
	url    string
	tab    api.Page
}

func newWebPage(t *testing.T, html string, scopes ...string) *webPage {
	t.Helper()
	do(t, shared(t).owner(""), api.WebSettings, api.WebSettingsParams{BrowserInteraction: new(true), Screenshots: new(true)})
	return shared(t).webPage(newSite(t), html, scopes...)
}

func (d *daemon) webPage(s *site, html string, scopes ...string) *webPage {
	s.t.Helper()
	p := &webPage{site: s, daemon: d, host: "page" + strings.ToLower(rand.Text()[:6])}
	p.url, p.owner = at(p.host, s.origin), d.owner(p.host)
	do(s.t, p.owner, api.GrantSet, api.GrantSetParams{Origin: p.url, Scopes: []string{"evaluate"}, Key: "owner"})
	if p.grant(scopes...); html != "" {
		p.load(html)
	}
	return p
}

func (p *webPage) load(html string, headers ...string) {
	p.t.Helper()
	p.tab.TabID = do(p.t, p.owner, api.TabCreate, api.TabCreateParams{URL: p.url + p.path(webPrelude+html, headers...)}).ID
	opened := p.tab.TabID
	p.t.Cleanup(func() { _, _ = client.Do(context.Background(), p.owner, api.TabClose, tabNumbered(opened)) })
}

func (p *webPage) grant(scopes ...string) {
	p.t.Helper()
	if len(scopes) > 0 {
		do(p.t, p.owner, api.GrantSet, api.GrantSetParams{Origin: p.url, Scopes: scopes})
	}
}

// run gives what the body of an async function returns: a string as it is, else as JSON.
func (p *webPage) run(body string) string {
	p.t.Helper()
	value := do(p.t, p.owner, api.Evaluate, api.EvaluateParams{Expression: "(async () => {" + body + "})()", Page: api.Page{TabID: p.tab.TabID, Timeout: int(expect.Patience.Milliseconds())}}).Value
	text := string(value)
	_ = json.Unmarshal(value, &text)
	return text
}

func (p *webPage) get(expression string) string {
	p.t.Helper()
	return p.run("return " + expression)
}

// gives checks some expressions, in order. Each is followed by the parts of its value.
func (p *webPage) gives(rows ...[]string) {
	p.t.Helper()
	for _, row := range rows {
		p.t.Log(row[0])
		expect.Contains(p.t, p.get(row[0]), row[1:]...)
	}
}

// asked starts a call, and returns the request that it puts to the person.
func (p *webPage) asked(call string) api.Approval {
	p.t.Helper()
	p.run("window.outcome = (" + call + ").catch((error) => error.code)")
	return p.daemon.awaitApproval(p.t, func(a api.Approval) bool { return a.Key == p.url })
}

// answered gives the call's outcome after the decision.
func (p *webPage) answered(call, decision string) string {
	p.t.Helper()
	p.daemon.answer(p.t, p.asked(call), decision)
	return p.get("outcome")
}

type row = []string
