package soak

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const (
	hugeValue = `"x".repeat(3e6)`
	// hugeReplies is more of them than any system buffers for one connection.
	hugeReplies = 12
)

// rawConnection is a client that decides for itself when to write and read.
type rawConnection struct {
	*net.TCPConn
	t   *testing.T
	key string
}

func (c *crowd) dial(t *testing.T) rawConnection {
	t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(c.daemon.URL, "http://"))
	expect.OK(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return rawConnection{conn.(*net.TCPConn), t, c.key}
}

// head is the start of a POST. Each header is a whole line.
func (r rawConnection) head(path string, length int, headers ...string) string {
	return strings.Join(slices.Concat([]string{
		"POST " + path + " HTTP/1.1", "Host: localhost", "Authorization: Bearer " + r.key,
		"Content-Type: application/json", fmt.Sprint("Content-Length: ", length),
	}, headers), "\r\n") + "\r\n\r\n"
}

func (r rawConnection) write(text string) {
	r.t.Helper()
	_, err := io.WriteString(r, text)
	expect.OK(r.t, err)
}

// hoard asks for huge replies, and reads no more than the status of the first.
func (r rawConnection) hoard(path string, request args, headers ...string) {
	r.t.Helper()
	body := harness.JSONText(r.t, request)
	expect.OK(r.t, r.SetReadBuffer(4096))
	r.write(strings.Repeat(r.head(path, len(body), headers...)+body, hugeReplies))
	expect.OK(r.t, r.SetReadDeadline(time.Now().Add(expect.Patience)))
	status := make([]byte, len("HTTP/1.1 200"))
	_, err := io.ReadFull(r, status)
	expect.OK(r.t, err)
	expect.Equal(r.t, string(status), "HTTP/1.1 200")
}

// dribble sends a command's leading spaces one at a time. finish sends the rest, and returns the reply.
func (r rawConnection) dribble(request args) (finish func() api.Response) {
	const spaces = 100_000
	body := strings.Repeat(" ", spaces) + harness.JSONText(r.t, request)
	r.write(r.head(harness.CommandRoute, len(body)))
	hurry, sent := make(chan struct{}), make(chan int, 1)
	go func() {
		count := 0
		defer func() { sent <- count }()
		for ; count < spaces; count++ {
			select {
			case <-hurry:
				return
			case <-time.After(50 * time.Millisecond):
			}
			if _, err := io.WriteString(r, " "); err != nil {
				return
			}
		}
	}()
	return func() (reply api.Response) {
		close(hurry)
		expect.OK(r.t, r.SetDeadline(time.Now().Add(expect.Patience)))
		r.write(body[<-sent:])
		response, err := http.ReadResponse(bufio.NewReader(r), nil)
		expect.OK(r.t, err)
		defer response.Body.Close()
		expect.OK(r.t, json.NewDecoder(response.Body).Decode(&reply))
		return reply
	}
}

func TestUnderLoadSlowClientsStallNobody(t *testing.T) {
	calls := sized(100, 5000)
	c := newCrowd(t)
	d, tab := c.daemon, c.tabs[0]
	alone := restingGoroutines(t, d)
	evaluation := func(expression string) args {
		return args{"command": api.Evaluate.Name, "params": api.EvaluateParams{Expression: expression, Page: tab.Page}}
	}
	// They use the crowd's key, and one of its tabs and sessions.
	// Each connects only when it is about to send, since a silent connection is closed.
	overREST := c.dial(t)
	overREST.hoard(harness.CommandRoute, evaluation("window.overREST = (window.overREST ?? 0) + 1, "+hugeValue))
	overMCP := c.dial(t)
	overMCP.hoard("/mcp", args{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": args{
		"name": api.Evaluate.Tool, "arguments": tab.arguments("window.overMCP = (window.overMCP ?? 0) + 1, " + hugeValue),
		"_meta": args{"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": args{}},
	}}, "Accept: application/json, text/event-stream", "Mcp-Protocol-Version: 2026-07-28", "Mcp-Method: tools/call", "Mcp-Name: "+api.Evaluate.Tool)
	dribbler := c.dial(t)
	finish := dribbler.dribble(evaluation(`"dribbled"`))

	c.join(t, sized(20, crowdSize))
	began := time.Now()
	c.call(t, calls)
	t.Logf("beside the slow clients, %d calls took %v", calls, time.Since(began).Round(time.Millisecond))

	var served []int
	expect.OK(t, json.Unmarshal(harness.Do(t, d.Owner(""), api.Evaluate, api.EvaluateParams{Expression: "[overREST, overMCP]", Page: tab.Page}).Value, &served))
	if slices.Max(served) == hugeReplies {
		t.Fatalf("the daemon was not held up by each slow reader: it served them %v replies", served)
	}
	expect.Contains(t, string(finish().Result), "dribbled")

	c.leave()
	for _, slow := range []rawConnection{overREST, overMCP, dribbler} {
		expect.OK(t, slow.Close())
	}
	wantGoroutines(t, d, alone)
}
