package e2e

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket/wsjson"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

// rig is a daemon and the person's own browser, whose parts can be broken one at a time.
type rig struct {
	t           *testing.T
	daemon      *daemon
	proxy       *linkProxy
	quitBrowser func()
}

func newRig(t *testing.T) *rig {
	t.Helper()
	r := &rig{t: t, daemon: newMachine(t, "").start(t, serveOnLoopback...)}
	r.proxy = newLinkProxy(t, r.daemon.Address)
	r.startBrowser()
	t.Cleanup(r.killBrowser)
	r.withDevtools(func(tools *devtools) {
		popup := strings.Replace(tools.target("/background.js").URL, "background.js", "popup.html", 1)
		tools.send("", "Target.createTarget", args{"url": popup}, nil)
		b := &ownBrowser{devtools: tools, popup: tools.attach(popup)}
		b.shows("Disconnected")
		b.enter(r.proxy.address, r.daemon.Token)
		b.shows("Connected")
		// An open popup would wake a dead worker, which the extension must do without.
		tools.send("", "Target.closeTarget", args{"targetId": tools.target(popup).TargetID}, nil)
	})
	return r
}

// withDevtools is connected only for the work, so that the test's debugger keeps nothing alive.
func (r *rig) withDevtools(work func(*devtools)) {
	tools := dialDevtools(r.t, r.daemon.chromiumProfile())
	defer tools.socket.CloseNow()
	defer time.AfterFunc(expect.Patience, func() { _ = tools.socket.CloseNow() }).Stop()
	work(tools)
}

func (r *rig) killDaemon() {
	expect.OK(r.t, r.daemon.cmd.Process.Kill())
	_ = r.daemon.cmd.Wait()
}

func (r *rig) startDaemon() {
	r.daemon = r.daemon.start(r.t, "serve", "--listen", r.daemon.Address)
}

func (r *rig) killBrowser() {
	if r.quitBrowser != nil {
		r.quitBrowser()
	}
	r.quitBrowser = nil
	expect.Eventually(r.t, "the browser's processes end", func() bool { return processesUsing(r.t, r.daemon.chromiumProfile()) == 0 })
}

// startBrowser returns once the browser answers on its debugging port.
func (r *rig) startBrowser() {
	_ = os.Remove(filepath.Join(r.daemon.chromiumProfile(), "DevToolsActivePort")) // left by a browser that was killed
	var err error
	r.quitBrowser, err = r.daemon.openBrowser("chromium", "--headless")
	expect.OK(r.t, err)
	r.withDevtools(func(*devtools) {})
}

// killExtensionWorker returns once the daemon has lost the link.
func (r *rig) killExtensionWorker() {
	losses := func() int { return strings.Count(r.daemon.log(), "browser disconnected") }
	before := losses()
	r.withDevtools(func(tools *devtools) {
		tools.send("", "Target.closeTarget", args{"targetId": tools.target("/background.js").TargetID}, nil)
	})
	expect.Eventually(r.t, "the daemon misses the worker", func() bool { return losses() > before })
}

// crashTab returns once the tab whose URL holds the text has crashed. The tab is in use, and the
// browser does not always act on the command, so it is given again.
func (r *rig) crashTab(urlPart string) {
	expect.Eventually(r.t, "the tab crashes", func() (hasCrashed bool) {
		r.withDevtools(func(tools *devtools) {
			tools.tell(tools.attach(urlPart), "Page.crash", args{})
			ctx, cancel := context.WithTimeout(r.t.Context(), 3*time.Second)
			defer cancel()
			for event := (struct{ Method string }{}); !hasCrashed && wsjson.Read(ctx, tools.socket, &event) == nil; {
				hasCrashed = event.Method == "Inspector.targetCrashed"
			}
		})
		return hasCrashed
	})
}
