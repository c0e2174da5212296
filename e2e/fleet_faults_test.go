package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestThreeNodesSurviveTheLossOfAServerAndOfANode(t *testing.T) {
	t.Parallel()
	servers, s := startCluster(t, 3), newSite(t)
	var nodes []*node
	for i, name := range []string{"a", "b", "c"} {
		nodes = append(nodes, startNode(t, upHeadless, name, servers[i].Nats[0], "--labels", map[bool]string{true: "desk", false: "Pool,zone=" + name}[i == 0]))
	}
	a, b, c := nodes[0], nodes[1], nodes[2]
	for _, pair := range [][2]*node{{a, b}, {a, c}, {c, a}} {
		pair[0].takeKey(t, pair[1])
	}
	expect.Eventually(t, "all are listed", func() bool {
		return browsersOf(t, a.owner("")) == "a/chromium-managed b/chromium-managed c/chromium-managed"
	})
	awaitEvent := followEvents(t, a.owner(""))

	t.Log("each session gets a free browser, and stays on it")
	onB, onC := a.owner("one"), a.owner("two")
	expect.Contains(t, sendText(t, onC, "browser.use", args{"labels": []string{"pool", "zone=c"}}), `"name":"c/chromium-managed"`)
	for range 2 {
		expect.Contains(t, sendText(t, onB, "browser.use", args{"labels": []string{"pool"}}), `"name":"b/chromium-managed"`)
	}
	expect.Contains(t, sendText(t, a.owner("three"), "browser.use", args{"labels": []string{"pool"}}), "no_browser", "is free")
	page := s.page("<p>Page")
	for _, session := range []*client.Client{onB, onC, on("a/chromium-managed", c.owner("back"))} {
		do(t, session, api.Navigate, api.NavigateParams{URL: page + "?" + session.Session})
	}
	for n, session := range map[*node]string{a: "back", b: "one", c: "two"} {
		expect.Contains(t, sendText(t, n.owner(""), "tab.list", args{}), page+"?"+session)
	}

	release := make(chan struct{})
	s.mux.HandleFunc("/gate", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
		case <-r.Context().Done():
		}
	})
	// underWay returns once the page has begun the call.
	underWay := func(session *client.Client, name string) <-chan string {
		outcome := make(chan string, 1)
		go func() {
			value, err := client.Do(t.Context(), session, api.Evaluate, api.EvaluateParams{
				Expression: `(did("` + name + `"), fetch("/gate?` + name + `").then(() => "finished"))`, Page: api.Page{Timeout: 50_000},
			})
			outcome <- fmt.Sprint(string(value.Value), err)
		}()
		s.expect(name)
		return outcome
	}

	t.Log("a call outlasts the server that its node is on")
	outcome := underWay(onB, "first")
	servers[1].kill()
	release <- struct{}{}
	expect.Contains(t, <-outcome, "finished")
	expect.Equal(t, b.metric(t, "tabwire_nats_connections_lost_total"), 1)

	t.Log("a node that sleeps fails its calls, and does not run them when it wakes")
	expect.OK(t, b.cmd.Process.Signal(syscall.SIGSTOP))
	_, err := syscall.Wait4(b.cmd.Process.Pid, nil, syscall.WUNTRACED, nil)
	expect.OK(t, err)
	failure := sendText(t, onB, "evaluate", args{"expression": `did("stale")`})
	expect.OK(t, b.cmd.Process.Signal(syscall.SIGCONT))
	expect.Contains(t, failure, "browser_lost")
	expect.Eventually(t, "it is back", func() bool {
		return strings.Contains(sendText(t, onB, "evaluate", args{"expression": "location.search"}), "?one")
	})

	t.Log("a node that is killed fails its calls, and the others go on")
	outcome = underWay(onC, "second")
	expect.OK(t, c.cmd.Process.Kill())
	expect.Contains(t, <-outcome, "browser_lost", "may or may not")
	expect.Contains(t, sendText(t, onC, "snapshot", args{}), "browser_lost")
	expect.Contains(t, sendText(t, a.owner(""), "browser.list", args{}), "b/chromium-managed", `"unreachable":[{"node":"c","code":"browser_lost"`)
	awaitEvent("node_lost", `"node":"c"`)
	c.restart(t)
	awaitEvent("node_connected", `"node":"c"`)

	t.Log("sessions stay where they were, also after their own node's restart")
	a.restart(t)
	expect.Contains(t, sendText(t, a.owner("one"), "evaluate", args{"expression": "location.search"}), "?one")
	do(t, a.owner("two"), api.Navigate, api.NavigateParams{URL: page + "?again"})
	expect.Contains(t, sendText(t, c.owner(""), "tab.list", args{}), "?again")
	expect.Equal(t, fmt.Sprint(s.seen()), "[first second]")

	t.Log("an ended session frees its browser")
	expect.Equal(t, len(do(t, a.owner("one"), api.SessionEnd, api.None{}).Closed), 1)
	expect.Contains(t, sendText(t, a.owner("three"), "browser.use", args{"labels": []string{"pool"}}), `"name":"b/chromium-managed"`)
}
