package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

// devtools is the browser's own debugging connection. Tests use it to play the person, to cause
// faults and to learn the truth, never to do Tabwire's work.
type devtools struct {
	t      *testing.T
	socket *websocket.Conn
	lastID int
}

const noDebuggingPort = "the test plays the person through Chromium's debugging port"

// devtools needs the daemon's config to be debuggable.
func (d *daemon) devtools(t *testing.T) *devtools {
	t.Helper()
	notInFirefox(t, noDebuggingPort)
	if current == nativeChromium {
		return dialDevtools(t, d.chromiumProfile())
	}
	return dialDevtools(t, filepath.Join(d.home, "profiles", "chromium"))
}

func dialDevtools(t *testing.T, profile string) *devtools {
	t.Helper()
	var socket *websocket.Conn
	expect.Eventually(t, "the debugging port opens", func() bool {
		content, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
		if port, path, isWhole := strings.Cut(string(content), "\n"); isWhole {
			socket, _, _ = websocket.Dial(t.Context(), "ws://127.0.0.1:"+port+strings.TrimSpace(path), nil) //nolint:bodyclose // Dial closes it
		}
		return socket != nil
	})
	socket.SetReadLimit(-1)
	t.Cleanup(func() { _ = socket.CloseNow() })
	return &devtools{t: t, socket: socket}
}

// send runs a command in a session, or in the browser's for "", and decodes its result unless that is nil.
func (d *devtools) send(session, method string, params args, result any) {
	d.t.Helper()
	id := d.tell(session, method, params)
	for {
		var reply struct {
			ID     int
			Result json.RawMessage
			Error  json.RawMessage
		}
		expect.OK(d.t, wsjson.Read(d.t.Context(), d.socket, &reply))
		switch {
		case reply.ID != id:
			continue
		case reply.Error != nil:
			d.t.Fatalf("%s: %s", method, reply.Error)
		case result != nil:
			expect.OK(d.t, json.Unmarshal(reply.Result, result))
		}
		return
	}
}

// tell sends a command and does not wait for its reply.
func (d *devtools) tell(session, method string, params args) int {
	d.t.Helper()
	d.lastID++
	message := args{"id": d.lastID, "method": method, "params": params}
	if session != "" {
		message["sessionId"] = session
	}
	expect.OK(d.t, wsjson.Write(d.t.Context(), d.socket, message))
	return d.lastID
}

type devtoolsTarget struct{ TargetID, Type, URL string }

// target waits for a page or worker whose URL holds the text.
func (d *devtools) target(urlPart string) (found devtoolsTarget) {
	d.t.Helper()
	expect.Eventually(d.t, "a target has "+urlPart, func() bool {
		var list struct{ TargetInfos []devtoolsTarget }
		d.send("", "Target.getTargets", args{}, &list)
		for _, found = range list.TargetInfos {
			if strings.Contains(found.URL, urlPart) {
				return true
			}
		}
		return false
	})
	return found
}

// attach returns a session in the target whose URL holds the text.
func (d *devtools) attach(urlPart string) string {
	d.t.Helper()
	var attached struct{ SessionID string }
	d.send("", "Target.attachToTarget", args{"targetId": d.target(urlPart).TargetID, "flatten": true}, &attached)
	return attached.SessionID
}

func (d *devtools) evaluate(session, expression string) any {
	d.t.Helper()
	var reply struct {
		Result           struct{ Value any }
		ExceptionDetails json.RawMessage
	}
	d.send(session, "Runtime.evaluate", args{"expression": expression, "returnByValue": true, "awaitPromise": true}, &reply)
	if reply.ExceptionDetails != nil {
		d.t.Fatalf("%s threw %s", expression, reply.ExceptionDetails)
	}
	return reply.Result.Value
}
