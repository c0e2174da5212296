package doors

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const skillSite = "https://shop.example.com"

const skillPage = `<form onsubmit="did('searched ' + q.value); return false"><input id=q type=search aria-label="Search lamps"></form>
	<p>Brass lamp <button onclick="out.textContent = 'In your cart'">Add to cart</button></p>
	<label>City <input id=city></label><label><input id=gift type=checkbox> Gift wrap</label>
	<button onclick="did(city.value + ' ' + gift.checked); out.textContent = 'Order placed'">Place order</button><p id=out></p>`

func readSkill(t *testing.T) string {
	t.Helper()
	content, err := os.ReadFile("../skills/tabwire/SKILL.md")
	expect.OK(t, err)
	return string(content)
}

// quotedIn returns the first group of every match. There must be one.
func quotedIn(t *testing.T, text, pattern string) (found []string) {
	t.Helper()
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	if len(found) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	return found
}

func TestTheSkillsCommandLinesPlaceAnOrder(t *testing.T) {
	t.Parallel()
	harness.RunsOnce(t)
	g := harness.NewGuest(t)
	script := strings.Join(quotedIn(t, readSkill(t), "(?s)```sh\n(.*?)```"), "")
	script = strings.ReplaceAll(script, skillSite, `"$SITE"`)
	expect.Lacks(t, script, "://", "example.com")
	p := newProject(t, g.Daemon.WithVariables("TABWIRE_KEY="+g.Key, "SITE="+g.Page(skillPage), "BINARY="+harness.Binary))

	finished := make(chan struct{})
	go func() {
		defer close(finished)
		finishHandoff(t, g)
	}()
	t.Cleanup(func() { <-finished })
	out := p.run(t, "sh", "-exc", `tabwire() { "$BINARY" "$@"; }`+"\n"+script)
	expect.Contains(t, out, `searchbox "Search lamps" [e1]`, `button "Add to cart" [e2]`, "<untrusted ", "</untrusted ")
	g.Expect("searched desk lamp", "Lisbon true")
	wantPNG(t, p.read(t, "page.png"))
}

// finishHandoff plays the person. It runs beside the test, which fails on its own if nobody answers.
func finishHandoff(t *testing.T, g *harness.Guest) {
	owner := g.Daemon.Owner("")
	for tick := time.Tick(50 * time.Millisecond); t.Context().Err() == nil; <-tick {
		open, _ := client.Do(t.Context(), owner, api.ApprovalList, api.None{})
		for _, approval := range open.Approvals {
			if approval.Key == g.Name && approval.Kind == "handoff" {
				_, _ = client.Do(t.Context(), owner, api.ApprovalResolve, api.Answer{ID: approval.ID, Decision: "once"})
				return
			}
		}
	}
}

func TestTheSkillsProseNamesRealCommandsFlagsAndCodes(t *testing.T) {
	t.Parallel()
	m, skill := harness.NewMachine(t, ""), readSkill(t)
	quotedIn(t, skill, `\A---\nname: (tabwire)\ndescription: [^:\n]{1,1000}\n---\n`)
	for _, name := range quotedIn(t, skill, "`tabwire ([a-z]+ [a-z]+)") {
		expect.Contains(t, m.CLI(t, append(strings.Fields(name), "--help")...), "Usage:\n  tabwire "+name)
	}
	help := m.CLI(t, "snapshot", "--help") + m.CLI(t, "screenshot", "--help")
	for _, flag := range quotedIn(t, skill, "`(--[a-z-]+)`") {
		expect.Contains(t, help, flag+" ")
	}
	_, failures, _ := strings.Cut(skill, "| Code ")
	for _, code := range append(quotedIn(t, skill, "`([a-z]+_[a-z_]+)`"), quotedIn(t, failures, "(?m)(?:^\\| |`, )`([a-z_]+)`")...) {
		if api.Code(code).HTTPStatus() == api.CodeInternal.HTTPStatus() {
			t.Errorf("%s is not an error code", code)
		}
	}
}
