package capabilities

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
	"github.com/tabwire/tabwire/e2e/harness"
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
	*harness.Site
	daemon *harness.Daemon
	owner  *client.Client
	host   string
	url    string
	tab    api.Page
}

func newWebPage(t *testing.T, html string, scopes ...string) *webPage {
	t.Helper()
	harness.Do(t, harness.SharedDaemon(t).Owner(""), api.WebSettings, api.WebSettingsParams{BrowserInteraction: new(true), Screenshots: new(true)})
	return webPageOn(harness.SharedDaemon(t), harness.NewSite(t), html, scopes...)
}

func webPageOn(d *harness.Daemon, s *harness.Site, html string, scopes ...string) *webPage {
	s.T.Helper()
	p := &webPage{Site: s, daemon: d, host: "page" + strings.ToLower(rand.Text()[:6])}
	p.url, p.owner = harness.OnHost(p.host, s.Origin), d.Owner(p.host)
	harness.Do(s.T, p.owner, api.GrantSet, api.GrantSetParams{Origin: p.url, Scopes: []string{"evaluate"}, Key: "owner"})
	p.grant(scopes...)
	if html != "" {
		p.load(html)
	}
	return p
}

func (p *webPage) load(html string) {
	p.T.Helper()
	p.tab.TabID = harness.Do(p.T, p.owner, api.TabCreate, api.TabCreateParams{URL: p.url + p.Path(webPrelude+html)}).ID
	opened := p.tab.TabID
	p.T.Cleanup(func() { _, _ = client.Do(context.Background(), p.owner, api.TabClose, harness.TabNumbered(opened)) })
}

func (p *webPage) grant(scopes ...string) {
	p.T.Helper()
	if len(scopes) > 0 {
		harness.Do(p.T, p.owner, api.GrantSet, api.GrantSetParams{Origin: p.url, Scopes: scopes})
	}
}

// run gives what the body of an async function returns: a string as it is, else as JSON.
func (p *webPage) run(body string) string {
	p.T.Helper()
	value := harness.Do(p.T, p.owner, api.Evaluate, api.EvaluateParams{Expression: "(async () => {" + body + "})()", Page: api.Page{TabID: p.tab.TabID, Timeout: int(expect.Patience.Milliseconds())}}).Value
	text := string(value)
	_ = json.Unmarshal(value, &text)
	return text
}

func (p *webPage) get(expression string) string {
	p.T.Helper()
	return p.run("return " + expression)
}

// gives checks some expressions, in order. Each is followed by the parts of its value.
func (p *webPage) gives(rows ...[]string) {
	p.T.Helper()
	for _, row := range rows {
		p.T.Log(row[0])
		expect.Contains(p.T, p.get(row[0]), row[1:]...)
	}
}

// asked starts a call, and returns the request that it puts to the person.
func (p *webPage) asked(call string) api.Approval {
	p.T.Helper()
	p.run("window.outcome = (" + call + ").catch((error) => error.code)")
	return p.daemon.AwaitApproval(p.T, func(a api.Approval) bool { return a.Key == p.url })
}

// answered gives the call's outcome after the decision.
func (p *webPage) answered(call, decision string) string {
	p.T.Helper()
	p.daemon.Answer(p.T, p.asked(call), decision)
	return p.get("outcome")
}

type row = []string
