package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

// firefoxUUID is the host of the extension's pages in a test's Firefox, which would else be random.
const firefoxUUID = "5f0c7d0e-3b1a-4c52-9e64-7a8b9c0d1e2f"

// desk is a person's own Chromium or Firefox with Tabwire installed, in which a test can use the extension's pages.
type desk struct {
	*daemon
	t     *testing.T
	tools *devtools
	quit  func()
	flags []string
}

func newDesk(t *testing.T) *desk {
	t.Helper()
	return deskMachine(t).desk(t, "--headless")
}

func deskMachine(t *testing.T) *machine {
	t.Helper()
	notIn(t, "it sets up its own browser", managedFirefox, nativeChromium)
	m, err := machineAt(t.TempDir(), "")
	expect.OK(t, err)
	return m
}

func (m *machine) desk(t *testing.T, flags ...string) *desk {
	t.Helper()
	m.cli(t, "install", "--browser", map[bool]string{true: "firefox", false: "chromium"}[isFirefox])
	d := &desk{t: t, flags: flags, daemon: m.start(t, serveOnLoopback...)}
	d.reopenBrowser()
	expect.OK(t, d.awaitConnected())
	t.Cleanup(func() { d.quit() })
	return d
}

func (d *desk) reopenBrowser() {
	d.t.Helper()
	var err error
	if isFirefox {
		server := filepath.Join(d.root, "firefox", "WebDriverBiDiServer.json")
		_ = os.Remove(server)
		d.quit, err = d.openBrowser("firefox", append([]string{"--remote-debugging-port", "0", "--remote-allow-system-access"}, d.flags...)...)
		expect.OK(d.t, err)
		d.tools = dialBiDi(d.t, server)
	} else {
		_ = os.Remove(filepath.Join(d.chromiumProfile(), "DevToolsActivePort"))
		d.quit, err = d.openBrowser("chromium", d.flags...)
		expect.OK(d.t, err)
		d.tools = dialDevtools(d.t, d.chromiumProfile())
	}
}

// whileAway does the work between the daemon's end and the next one's start.
func (d *desk) whileAway(work func()) {
	d.t.Helper()
	d.stop()
	work()
	d.daemon = d.start(d.t, "serve", "--listen", d.Address)
	expect.OK(d.t, d.awaitConnected())
}

// dialBiDi connects to Firefox, whose messages have the form of Chromium's.
func dialBiDi(t *testing.T, serverFile string) *devtools {
	t.Helper()
	var socket *websocket.Conn
	expect.Eventually(t, "the debugging port opens", func() bool {
		var server struct {
			Port int `json:"ws_port"`
		}
		if content, _ := os.ReadFile(serverFile); json.Unmarshal(content, &server) == nil {
			socket, _, _ = websocket.Dial(t.Context(), fmt.Sprintf("ws://127.0.0.1:%d/session", server.Port), nil) //nolint:bodyclose // Dial closes it
		}
		return socket != nil
	})
	socket.SetReadLimit(-1)
	t.Cleanup(func() { _ = socket.CloseNow() })
	tools := &devtools{t: t, socket: socket}
	tools.send("", "session.new", args{"capabilities": args{}}, nil)
	return tools
}

// personsTab is a tab that the person has opened and uses by hand.
type personsTab struct {
	t     *testing.T
	tools *devtools
	id    string
	// session is Chromium's.
	session string
}

// open takes a URL, or the name of one of the extension's pages.
func (d *desk) open(url string) *personsTab {
	d.t.Helper()
	tab := &personsTab{t: d.t, tools: d.tools}
	var opened struct{ Context, TargetID, SessionID string }
	switch isOwn := !strings.Contains(url, "://"); {
	case isOwn && isFirefox:
		url = "moz-extension://" + firefoxUUID + "/" + url
	case isOwn:
		url = strings.Replace(d.tools.target("/background.js").URL, "background.js", url, 1)
	}
	if isFirefox {
		d.tools.send("", "browsingContext.create", args{"type": "tab"}, &opened)
		d.tools.send("", "browsingContext.navigate", args{"context": opened.Context, "url": url, "wait": "complete"}, nil)
	} else {
		d.tools.send("", "Target.createTarget", args{"url": url}, &opened)
		d.tools.send("", "Target.attachToTarget", args{"targetId": opened.TargetID, "flatten": true}, &opened)
	}
	tab.id, tab.session = opened.Context+opened.TargetID, opened.SessionID
	expect.Eventually(d.t, url+" loads", func() bool { return tab.run(`location.href !== "about:blank" && document.readyState`) == "complete" })
	return tab
}

// window waits for one that the extension has opened with that page.
func (d *desk) window(page string) *personsTab {
	d.t.Helper()
	tab := &personsTab{t: d.t, tools: d.tools}
	if !isFirefox {
		tab.session = d.tools.attach(page)
	}
	expect.Eventually(d.t, page+" opens", func() bool {
		var tree struct {
			Contexts []struct{ Context, URL string }
		}
		if isFirefox {
			d.tools.send("", "browsingContext.getTree", args{"maxDepth": 0}, &tree)
		}
		for _, context := range tree.Contexts {
			if strings.Contains(context.URL, page) {
				tab.id = context.Context
			}
		}
		return tab.id+tab.session != "" && tab.run(`location.href !== "about:blank" && document.readyState`) == "complete"
	})
	return tab
}

// run returns what an expression resolves to: a string as it is, else as JSON.
func (p *personsTab) run(expression string) string {
	p.t.Helper()
	expression = `Promise.resolve(` + expression + `).then((value) => typeof value === "string" ? value : JSON.stringify(value ?? null))`
	if !isFirefox {
		return fmt.Sprint(p.tools.evaluate(p.session, expression))
	}
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails struct{ Text string }
	}
	p.tools.send("", "script.evaluate", args{"expression": expression, "target": args{"context": p.id}, "awaitPromise": true, "userActivation": true}, &reply)
	if reply.ExceptionDetails.Text != "" {
		p.t.Fatalf("%s threw %s", expression, reply.ExceptionDetails.Text)
	}
	return reply.Result.Value
}

func (p *personsTab) front() *personsTab {
	p.t.Helper()
	if isFirefox {
		p.tools.send("", "browsingContext.activate", args{"context": p.id}, nil)
	} else {
		p.tools.send("", "Target.activateTarget", args{"targetId": p.id}, nil)
	}
	return p
}

func (p *personsTab) close() {
	p.t.Helper()
	if isFirefox {
		p.tools.send("", "browsingContext.close", args{"context": p.id}, nil)
	} else {
		p.tools.send("", "Target.closeTarget", args{"targetId": p.id}, nil)
	}
}

// text has a single space wherever the page has white space.
func (p *personsTab) text() string {
	p.t.Helper()
	return strings.Join(strings.Fields(p.run("document.body.innerText")), " ")
}

func (p *personsTab) shows(texts ...string) {
	p.t.Helper()
	shown := ""
	defer func() {
		if p.t.Failed() {
			p.t.Log("the page shows: ", shown)
		}
	}()
	for _, text := range texts {
		expect.Eventually(p.t, "the page shows "+text, func() bool {
			shown = p.text()
			return strings.Contains(shown, text)
		})
	}
}

func controlNamed(label string) string {
	return fmt.Sprintf(`[...document.querySelectorAll("label,button")].find((at) => at.checkVisibility() && !at.disabled && (at.ariaLabel ?? at.innerText).trim().startsWith(%q))`, label)
}

// press clicks the control whose label or text begins so.
func (p *personsTab) press(label string) {
	p.t.Helper()
	expect.Eventually(p.t, "the page has "+label, func() bool { return p.run(`[`+controlNamed(label)+`].some((at) => at && !at.click())`) == "true" })
}

func (p *personsTab) fill(label, text string) {
	p.t.Helper()
	p.run(fmt.Sprintf(`Object.assign(%s.control, {value: %s}).dispatchEvent(new Event("input", {bubbles: true}))`, controlNamed(label), jsonText(p.t, text)))
}
