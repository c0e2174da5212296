package e2e

import (
	"fmt"
	"regexp"
	"strconv"
	"sync"
	"testing"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

// person does to tabs and windows what their owner would, and sees them as the browser does.
type person struct {
	*devtools
	worker string
}

func (d *daemon) person(t *testing.T) *person {
	t.Helper()
	tools := d.devtools(t)
	return &person{tools, tools.attach("/background.js")}
}

// does evaluates an expression that may use and await the browser's extension API.
func (p *person) does(format string, values ...any) any {
	p.t.Helper()
	return p.evaluate(p.worker, "(async () => "+fmt.Sprintf(format, values...)+")()")
}

// opens loads a URL in a new tab, and returns the tab's id.
func (p *person) opens(url string, active bool) int {
	p.t.Helper()
	id := int(p.does(`(await chrome.tabs.create({url: %q, active: %t})).id`, url, active).(float64))
	expect.Eventually(p.t, "the tab has loaded", func() bool { return p.sees(id, "status") == "complete" })
	return id
}

// sees returns a property of a tab, or nil if the tab is closed.
func (p *person) sees(tab int, property string) any {
	p.t.Helper()
	return p.does(`(await chrome.tabs.get(%d).catch(() => ({}))).%s`, tab, property)
}

// agentAlone has a daemon and a browser to itself.
func agentAlone(t *testing.T) *agent {
	t.Helper()
	d, err := startSetup(t.TempDir())
	expect.OK(t, err)
	t.Cleanup(d.stop)
	return d.agent(t)
}

// agentWithPerson is agentAlone for a test that plays the person too.
func agentWithPerson(t *testing.T) *agent {
	t.Helper()
	notInFirefox(t, noDebuggingPort)
	return agentAlone(t)
}

var tabMention = regexp.MustCompile(`(?m)^(?:opened )?tab (\d+)`)

// firstTabIn is the id of the first tab that a reply names.
func firstTabIn(t *testing.T, reply string) int {
	t.Helper()
	match := tabMention.FindStringSubmatch(reply)
	if match == nil {
		t.Fatalf("no tab is named in:\n%s", reply)
	}
	id, err := strconv.Atoi(match[1])
	expect.OK(t, err)
	return id
}

// listedTab is the tab's line in get_tabs, or empty.
func (a *agent) listedTab(tab int) string {
	a.t.Helper()
	return regexp.MustCompile(fmt.Sprintf(`(?m)^tab %d .*$`, tab)).FindString(a.call("get_tabs", nil))
}

// atOnce runs count subtests at the same time, whatever -parallel says, and waits for them.
func atOnce(t *testing.T, count int, work func(t *testing.T, i int)) {
	t.Helper()
	var group sync.WaitGroup
	for i := range count {
		group.Go(func() { t.Run(strconv.Itoa(i), func(t *testing.T) { work(t, i) }) })
	}
	group.Wait()
}
