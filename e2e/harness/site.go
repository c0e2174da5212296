package harness

import (
	"cmp"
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

// Every page has did(x), which tells the test what really happened, and held(), a request that ends when the test
// calls release. did is a POST, which waits for approval on a site that is not trusted. saw(x) is a GET.
const PageHead = `<!doctype html><meta charset="utf-8"><title>Test</title><script src="/helpers.js"></script>`

const pageHelpers = `
const did = (what) => { fetch("http://%s/did", { method: "POST", body: String(what), mode: "no-cors", keepalive: true }) };
const saw = (what) => { fetch("/did?what=" + encodeURIComponent(what), { keepalive: true }) };
const held = () => fetch("/held");
`

// Site is a loopback server for one test. Its two origins are different sites to the browser.
type Site struct {
	T           *testing.T
	Origin      string
	OtherOrigin string
	Mux         *http.ServeMux
	Release     func()

	mu     sync.Mutex
	pages  int
	events []string
}

func NewSite(t *testing.T) *Site {
	released := make(chan struct{})
	s := &Site{T: t, Mux: http.NewServeMux(), Release: sync.OnceFunc(func() { close(released) })}
	s.Mux.HandleFunc("/helpers.js", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprintf(w, pageHelpers, r.Host)
	})
	s.Mux.HandleFunc("/did", func(_ http.ResponseWriter, r *http.Request) {
		what, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.events = append(s.events, cmp.Or(r.URL.Query().Get("what"), string(what)))
	})
	s.Mux.HandleFunc("/held", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-released:
		case <-r.Context().Done():
		}
	})
	s.Mux.HandleFunc("/favicon.ico", func(http.ResponseWriter, *http.Request) {})
	server := httptest.NewServer(s.Mux)
	t.Cleanup(func() {
		s.Release()
		server.CloseClientConnections()
		server.Close()
	})
	s.Origin, s.OtherOrigin = server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	return s
}

// Path serves a page and returns its path. headers alternate names and values.
func (s *Site) Path(html string, headers ...string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages++
	path := fmt.Sprint("/page", s.pages)
	s.Mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		fmt.Fprint(w, PageHead+html)
	})
	return path
}

func (s *Site) Page(html string, headers ...string) string {
	return s.Origin + s.Path(html, headers...)
}

func (s *Site) OtherPage(html string) string { return s.OtherOrigin + s.Path(html) }

// Seen lists what pages have reported so far.
func (s *Site) Seen() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.events)
}

// Expect waits until a page has reported each event.
func (s *Site) Expect(events ...string) {
	s.T.Helper()
	deadline := time.Now().Add(expect.Patience / 4)
	for _, event := range events {
		for ; !slices.Contains(s.Seen(), event); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				s.T.Fatalf("no page reported %q; they reported %q", event, s.Seen())
			}
		}
	}
}

// ServeFolder serves real pages, which may name other hosts, and returns the folder's URL.
func (s *Site) ServeFolder(prefix, folder string) string {
	s.T.Helper()
	_, err := os.Stat(folder)
	expect.OK(s.T, err)
	files := http.StripPrefix(prefix, http.FileServer(http.Dir(folder)))
	s.Mux.HandleFunc(prefix, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", LoopbackOnly)
		files.ServeHTTP(w, r)
	})
	return s.Origin + prefix
}
