// Package site serves the pages that every contestant is measured on.
package site

import (
	_ "embed"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

var (
	//go:embed pages/small.html
	smallHTML string
	// The counter gives every page the same thing to click, with an effect that needs no network.
	// It reports in a heading, which even an interactive-only snapshot shows.
	//go:embed pages/counter.html
	counterHTML string
)

// LargePages are pages of the Python documentation, served under /docs/.
var LargePages = []string{"library/stdtypes.html", "genindex-all.html"}

// Start serves on loopback. It reads the Python documentation from docs, and TodoMVC from modules.
func Start(docs, modules string) *httptest.Server {
	mux := http.NewServeMux()
	mux.HandleFunc("/small", func(w http.ResponseWriter, r *http.Request) {
		serveWithCounter(w, strings.Replace(smallHTML, "VISIT", strconv.Itoa(QueryNumber(r, "visit")), 1))
	})
	mux.HandleFunc("/ledger", func(w http.ResponseWriter, r *http.Request) {
		serveWithCounter(w, ledgerHTML(QueryNumber(r, "rows")))
	})
	mux.HandleFunc("/stream/{kind}", serveStream)
	for _, page := range LargePages {
		mux.HandleFunc("/docs/"+page, func(w http.ResponseWriter, _ *http.Request) {
			html, err := os.ReadFile(filepath.Join(docs, page))
			if err != nil {
				http.Error(w, err.Error(), http.StatusNotFound)
				return
			}
			serveWithCounter(w, string(html))
		})
	}
	mux.Handle("/docs/", http.StripPrefix("/docs", http.FileServer(http.Dir(docs))))
	mux.Handle("/todo/", http.StripPrefix("/todo", http.FileServer(http.Dir(filepath.Join(modules, "todomvc/examples/react")))))
	// A 404 for these would put console errors into the replies of the tools that report them.
	for _, path := range []string{"/favicon.ico", "/learn.json", "/todo/learn.json"} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	}
	return httptest.NewServer(mux)
}

func serveWithCounter(w http.ResponseWriter, html string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	// Otherwise the back-forward cache keeps earlier pages alive, and in the memory figures.
	w.Header().Set("Cache-Control", "no-store")
	_, _ = io.WriteString(w, strings.Replace(html, "<body>", "<body>"+counterHTML, 1))
}

// QueryNumber is 0 for anything but a number.
func QueryNumber(r *http.Request, name string) int {
	number, _ := strconv.Atoi(r.URL.Query().Get(name))
	return number
}

// ledgerHTML is a table with seven elements a row, two of them controls.
func ledgerHTML(rows int) string {
	var html strings.Builder
	html.WriteString(`<!doctype html><html lang="en"><title>Ledger</title><body><table>`)
	for row := range rows {
		fmt.Fprintf(&html, `<tr><td><a href="#%[1]d">Invoice %[1]d open</a><td>Crate %[1]d shipped<td>%[2]d.00<td><button>Pay</button>`,
			row, 10+row%90)
	}
	return html.String() + "</table></body></html>"
}
