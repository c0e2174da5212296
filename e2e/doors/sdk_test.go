package doors

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/base/home"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const greetingPage = `<label>Name <input id=n></label><input type=file aria-label=Upload onchange="did(files[0].name)">
	<button onclick="did(n.value); out.textContent = 'Hello ' + n.value">Greet</button>
	<button onclick="out.textContent = 'Counted ' + ++count">Count</button><p id=out></p><script>let count = 0</script>`

func TestThePackedClientDrivesABrowser(t *testing.T) {
	t.Parallel()
	harness.RunsOnce(t)
	runtimes := map[string][]string{"node": {"node"}}
	// make test-all installs them.
	if dir := os.Getenv("TABWIRE_BUN_AND_DENO"); dir != "" {
		runtimes["bun"] = []string{filepath.Join(dir, "bun"), "--no-install"}
		runtimes["deno"] = []string{filepath.Join(dir, "deno"), "run", "--allow-net=127.0.0.1", "--allow-env", "--allow-read", "--allow-run", "--allow-write=."}
	}
	for name, words := range runtimes {
		t.Run(name, func(t *testing.T) {
			g := harness.NewGuest(t)
			p := newProject(t, g.Daemon.Machine, "testdata/sdk/drive.mjs")
			p.installClient(t)
			limited, _ := g.Daemon.IssueKey(t, "--rate", "1")
			page, stranger := g.Page(greetingPage), newStranger(t)
			scene := harness.JSONText(t, args{
				"url": g.URL, "key": g.Key, "keyForOneCall": limited.Key,
				"page": page, "untrustedPages": []string{harness.OnHost("one", page), harness.OnHost("two", page)},
				"stranger": stranger, "refusing": refusingURL(t), "homeOfKilledDaemon": homeOfKilledDaemon(t, stranger+"/forbidden"),
			})
			expect.Contains(t, p.run(t, words[0], append(words[1:], "drive.mjs", scene)...), "all checks passed")
			g.Expect("Zoë", "note.txt")
		})
	}
}

func TestThePackedClientsTypesTellRightCallsFromWrong(t *testing.T) {
	t.Parallel()
	p := newProject(t, harness.NewMachine(t, ""), "testdata/sdk/consumer.mts")
	p.installClient(t)
	tsc, err := filepath.Abs("../node_modules/.bin/tsc")
	expect.OK(t, err)
	expect.Equal(t, p.run(t, tsc, "--noEmit", "--strict", "--exactOptionalPropertyTypes", "--module", "nodenext", "--target", "es2022", "consumer.mts"), "")
	expect.Lacks(t, p.read(t, "node_modules/tabwire/package.json"), "ependencies")
	expect.Contains(t, p.read(t, "node_modules/tabwire/README.md"), "new Tabwire")
}

// newStranger serves something other than a daemon under each first path segment.
func newStranger(t *testing.T) string {
	s := harness.NewSite(t)
	for path, body := range map[string]string{"/html/": "<h1>Router login</h1>", "/json/": `{"ok": true}`, "/null/": "null"} {
		s.Mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) })
	}
	s.Mux.Handle("/redirect/", http.RedirectHandler("/forbidden/", http.StatusTemporaryRedirect))
	s.Mux.HandleFunc("/forbidden/", func(_ http.ResponseWriter, r *http.Request) { t.Errorf("the client called %s", r.URL) })
	s.Mux.HandleFunc("/hangs-up/", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })

	called, released := make(chan struct{}), make(chan struct{})
	await := func(event <-chan struct{}) {
		select {
		case <-event:
		case <-t.Context().Done():
		}
	}
	s.Mux.HandleFunc("/silent/", func(http.ResponseWriter, *http.Request) {
		close(called)
		<-t.Context().Done()
	})
	s.Mux.HandleFunc("/once-silent-is-called", func(http.ResponseWriter, *http.Request) { await(called) })
	s.Mux.HandleFunc("/release", func(http.ResponseWriter, *http.Request) { close(released) })
	// The second event breaks off in the middle of a character.
	s.Mux.HandleFunc("/feed/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, ":\n\nevent: first\ndata: {\"type\":\"first\"}\n\ndata: {\"type\":\"Zo\xc3")
		w.(http.Flusher).Flush()
		await(released)
		fmt.Fprint(w, "\xab\"}\n\n")
	})
	return s.Origin
}

// refusingURL holds a port without listening on it, so that no other server can take it.
func refusingURL(t *testing.T) string {
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	expect.OK(t, err)
	t.Cleanup(func() { _ = syscall.Close(socket) })
	expect.OK(t, syscall.Bind(socket, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	address, err := syscall.Getsockname(socket)
	expect.OK(t, err)
	return fmt.Sprint("http://127.0.0.1:", address.(*syscall.SockaddrInet4).Port)
}

// homeOfKilledDaemon has a key, and still names the url and a process that has ended.
func homeOfKilledDaemon(t *testing.T, url string) home.Dir {
	ended := exec.Command("true")
	expect.OK(t, ended.Run())
	dir := home.Dir(t.TempDir())
	_, err := dir.LocalKey()
	expect.OK(t, err)
	expect.OK(t, os.WriteFile(dir.Path("daemon.json"), []byte(harness.JSONText(t, home.Daemon{URL: url, PID: ended.Process.Pid})), 0o600))
	return dir
}
