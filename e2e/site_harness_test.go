package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

// Every page has did(x), which tells the test what really happened, and held(), a request that
// ends when the test calls release.
const pageHead = `<!doctype html><meta charset="utf-8"><title>Test</title><script src="/helpers.js"></script>`

const pageHelpers = `
const did = (what) => { fetch("http://%s/did", { method: "POST", body: String(what), mode: "no-cors", keepalive: true }) };
const held = () => fetch("/held");
`

// site is a loopback server for one test. Its two origins are different sites to the browser.
type site struct {
	t           *testing.T
	origin      string
	otherOrigin string
	mux         *http.ServeMux
	release     func()

	mu     sync.Mutex
	pages  int
	events []string
}

func newSite(t *testing.T) *site {
	released := make(chan struct{})
	s := &site{t: t, mux: http.NewServeMux(), release: sync.OnceFunc(func() { close(released) })}
	s.mux.HandleFunc("/helpers.js", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprintf(w, pageHelpers, r.Host)
	})
	s.mux.HandleFunc("/did", func(_ http.ResponseWriter, r *http.Request) {
		what, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.events = append(s.events, string(what))
	})
	s.mux.HandleFunc("/held", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-released:
		case <-r.Context().Done():
		}
	})
	s.mux.HandleFunc("/favicon.ico", func(http.ResponseWriter, *http.Request) {})
	server := httptest.NewServer(s.mux)
	t.Cleanup(func() {
		s.release()
		server.CloseClientConnections()
		server.Close()
	})
	s.origin, s.otherOrigin = server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	return s
}

// path serves a page and returns its path. headers alternate names and values.
func (s *site) path(html string, headers ...string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages++
	path := fmt.Sprint("/page", s.pages)
	s.mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		fmt.Fprint(w, pageHead+html)
	})
	return path
}

func (s *site) page(html string, headers ...string) string {
	return s.origin + s.path(html, headers...)
}

func (s *site) otherPage(html string) string { return s.otherOrigin + s.path(html) }

// seen lists what pages have reported so far.
func (s *site) seen() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.events)
}

// expect waits until a page has reported each event.
func (s *site) expect(events ...string) {
	s.t.Helper()
	deadline := time.Now().Add(expect.Patience / 4)
	for _, event := range events {
		for ; !slices.Contains(s.seen(), event); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				s.t.Fatalf("no page reported %q; they reported %q", event, s.seen())
			}
		}
	}
}

// serveFolder serves real pages, which may name other hosts, and returns the folder's URL.
func (s *site) serveFolder(prefix, folder string) string {
	s.t.Helper()
	_, err := os.Stat(folder)
	expect.OK(s.t, err)
	files := http.StripPrefix(prefix, http.FileServer(http.Dir(folder)))
	s.mux.HandleFunc(prefix, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", loopbackOnly)
		files.ServeHTTP(w, r)
	})
	return s.origin + prefix
}
