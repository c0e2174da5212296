package harness

import (
	"fmt"
	"regexp"
	"strconv"
	"sync"
	"testing"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

// Person does to tabs and windows what their owner would, and sees them as the browser does.
type Person struct {
	*Devtools
	Worker string
}

func (d *Daemon) Person(t *testing.T) *Person {
	t.Helper()
	tools := d.Devtools(t)
	return &Person{tools, tools.Attach("/background.js")}
}

// Does evaluates an expression that may use and await the browser's extension API.
func (p *Person) Does(format string, values ...any) any {
	p.T.Helper()
	return p.Evaluate(p.Worker, "(async () => "+fmt.Sprintf(format, values...)+")()")
}

// Opens loads a URL in a new tab, and returns the tab's id.
func (p *Person) Opens(url string, active bool) int {
	p.T.Helper()
	id := int(p.Does(`(await chrome.tabs.create({url: %q, active: %t})).id`, url, active).(float64))
	expect.Eventually(p.T, "the tab has loaded", func() bool { return p.Sees(id, "status") == "complete" })
	return id
}

// Sees returns a property of a tab, or nil if the tab is closed.
func (p *Person) Sees(tab int, property string) any {
	p.T.Helper()
	return p.Does(`(await chrome.tabs.get(%d).catch(() => ({}))).%s`, tab, property)
}

// AgentAlone has a daemon and a browser to itself.
func AgentAlone(t *testing.T) *Agent {
	t.Helper()
	d, err := startSetup(t.TempDir())
	expect.OK(t, err)
	t.Cleanup(d.Stop)
	return d.Agent(t)
}

// AgentWithPerson is agentAlone for a test that plays the person too.
func AgentWithPerson(t *testing.T) *Agent {
	t.Helper()
	NotInFirefox(t, noDebuggingPort)
	return AgentAlone(t)
}

var tabMention = regexp.MustCompile(`(?m)^(?:opened )?tab (\d+)`)

// FirstTabIn is the id of the first tab that a reply names.
func FirstTabIn(t *testing.T, reply string) int {
	t.Helper()
	match := tabMention.FindStringSubmatch(reply)
	if match == nil {
		t.Fatalf("no tab is named in:\n%s", reply)
	}
	id, err := strconv.Atoi(match[1])
	expect.OK(t, err)
	return id
}

// ListedTab is the tab's line in get_tabs, or empty.
func (a *Agent) ListedTab(tab int) string {
	a.T.Helper()
	return regexp.MustCompile(fmt.Sprintf(`(?m)^tab %d .*$`, tab)).FindString(a.Call("get_tabs", nil))
}

// AtOnce runs count subtests at the same time, whatever -parallel says, and waits for them.
func AtOnce(t *testing.T, count int, work func(t *testing.T, i int)) {
	t.Helper()
	var group sync.WaitGroup
	for i := range count {
		group.Go(func() { t.Run(strconv.Itoa(i), func(t *testing.T) { work(t, i) }) })
	}
	group.Wait()
}
