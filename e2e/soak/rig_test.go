package soak

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket/wsjson"

	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

// rig is a daemon and the person's own browser, whose parts can be broken one at a time.
type rig struct {
	t           *testing.T
	daemon      *harness.Daemon
	proxy       *linkProxy
	quitBrowser func()
}

func newRig(t *testing.T) *rig {
	t.Helper()
	r := &rig{t: t, daemon: harness.NewMachine(t, "").Start(t, harness.ServeOnLoopback...)}
	r.proxy = newLinkProxy(t, r.daemon.Address)
	r.startBrowser()
	t.Cleanup(r.killBrowser)
	r.withDevtools(func(tools *harness.Devtools) {
		popup := strings.Replace(tools.Target("/background.js").URL, "background.js", "popup.html", 1)
		tools.Send("", "Target.createTarget", args{"url": popup}, nil)
		b := &harness.PopupWindow{Devtools: tools, Popup: tools.Attach(popup)}
		b.Shows("Disconnected")
		b.Enter(r.proxy.address, r.daemon.Token)
		b.Shows("Connected")
		// An open popup would wake a dead worker, which the extension must do without.
		tools.Send("", "Target.closeTarget", args{"targetId": tools.Target(popup).TargetID}, nil)
	})
	return r
}

// withDevtools is connected only for the work, so that the test's debugger keeps nothing alive.
func (r *rig) withDevtools(work func(*harness.Devtools)) {
	tools := harness.DialDevtools(r.t, r.daemon.ChromiumProfile())
	defer tools.Socket.CloseNow()
	defer time.AfterFunc(expect.Patience, func() { _ = tools.Socket.CloseNow() }).Stop()
	work(tools)
}

func (r *rig) killDaemon() {
	expect.OK(r.t, r.daemon.Cmd.Process.Kill())
	_ = r.daemon.Cmd.Wait()
}

func (r *rig) startDaemon() {
	r.daemon = r.daemon.Start(r.t, "serve", "--listen", r.daemon.Address)
}

func (r *rig) killBrowser() {
	if r.quitBrowser != nil {
		r.quitBrowser()
	}
	r.quitBrowser = nil
	expect.Eventually(r.t, "the browser's processes end", func() bool { return harness.ProcessesUsing(r.t, r.daemon.ChromiumProfile()) == 0 })
}

// startBrowser returns once the browser answers on its debugging port.
func (r *rig) startBrowser() {
	_ = os.Remove(filepath.Join(r.daemon.ChromiumProfile(), "DevToolsActivePort")) // left by a browser that was killed
	var err error
	r.quitBrowser, err = r.daemon.OpenBrowser("chromium", "--headless")
	expect.OK(r.t, err)
	r.withDevtools(func(*harness.Devtools) {})
}

// killExtensionWorker returns once the daemon has lost the link.
func (r *rig) killExtensionWorker() {
	losses := func() int { return strings.Count(r.daemon.Log(), "browser disconnected") }
	before := losses()
	r.withDevtools(func(tools *harness.Devtools) {
		tools.Send("", "Target.closeTarget", args{"targetId": tools.Target("/background.js").TargetID}, nil)
	})
	expect.Eventually(r.t, "the daemon misses the worker", func() bool { return losses() > before })
}

// crashTab returns once the tab whose URL holds the text has crashed. The tab is in use, and the
// browser does not always act on the command, so it is given again.
func (r *rig) crashTab(urlPart string) {
	expect.Eventually(r.t, "the tab crashes", func() (hasCrashed bool) {
		r.withDevtools(func(tools *harness.Devtools) {
			tools.Tell(tools.Attach(urlPart), "Page.crash", args{})
			ctx, cancel := context.WithTimeout(r.t.Context(), 3*time.Second)
			defer cancel()
			for event := (struct{ Method string }{}); !hasCrashed && wsjson.Read(ctx, tools.Socket, &event) == nil; {
				hasCrashed = event.Method == "Inspector.targetCrashed"
			}
		})
		return hasCrashed
	})
}
