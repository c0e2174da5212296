// Package jobs tests routines, secrets, tables and profiles.
package jobs

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tabwire/tabwire/e2e/harness"
)

type args = harness.Args

func TestMain(m *testing.M) { harness.Main(m) }

// nameOf is a name that no other test has.
func nameOf(t *testing.T) string {
	return fmt.Sprint("job", names.Add(1), "-", len(t.Name()))
}

var names atomic.Int64

// changing serves a page whose markup the test can replace.
func changing(s *harness.Site, markup string) (url string, replace func(string)) {
	var now atomic.Value
	now.Store(markup)
	s.Mux.HandleFunc("/changing", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set("Cache-Control", "no-store")
		fmt.Fprint(w, harness.PageHead, now.Load())
	})
	return s.Origin + "/changing", func(markup string) { now.Store(markup) }
}

func each(format string, items ...string) string {
	var all strings.Builder
	for _, item := range items {
		all.WriteString(strings.ReplaceAll(format, "%s", item))
	}
	return all.String()
}
