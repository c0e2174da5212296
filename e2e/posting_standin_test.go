package e2e

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

// postingTurns has a lock for each plugin, since a daemon has one settings file for it.
var postingTurns = map[string]*sync.Mutex{"x": {}, "wechat": {}}

// postingSite stands in for X or WeChat. It is no trusted site, and has a strict CSP.
type postingSite struct {
	*site
	daemon      *daemon
	plugin, url string
	caller      *client.Client
	// options go to the page as cookies.
	options sync.Map
}

func newPostingSite(t *testing.T, plugin string) *postingSite {
	t.Helper()
	needsRealInput(t)
	postingTurns[plugin].Lock()
	t.Cleanup(postingTurns[plugin].Unlock)
	s := &postingSite{site: newSite(t), daemon: shared(t), plugin: plugin}
	s.url = at(plugin+strings.ToLower(rand.Text()[:6]), s.origin)
	folder := t.TempDir()
	s.caller, _ = s.daemon.issueKey(t, "--scopes", "read,act,clipboard", "--files", folder, "--sites", s.url, "--unattended", "--rate", "0")
	s.caller.Session, s.caller.WorkingDir = t.Name(), folder
	for width := 1; width <= 11; width++ {
		var encoded bytes.Buffer
		expect.OK(t, png.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, 9))))
		s.write(fmt.Sprintf("my pictures/%02d.png", width), encoded.String())
	}
	s.configure(args{})
	s.mux.HandleFunc("/login", func(w http.ResponseWriter, _ *http.Request) {
		s.options.Delete("loggedOut")
		fmt.Fprint(w, "Welcome")
	})
	if plugin == "x" {
		s.serve(`<input autocomplete=username>`, s.appMarkup("x.jsx"), "/compose/", "/ada/status/")
		s.serve("", `<div data-testid=tweetTextarea_0 contenteditable></div>`, "/home")
	} else {
		const menu = `<div class=new-creation__menu><div class=new-creation__menu-item onclick="if (event.isTrusted) window.open('/cgi-bin/appmsg?token=7&article')"><p class=new-creation__menu-title>文章</div>
			<div class=new-creation__menu-item onclick="if (event.isTrusted) location = '/cgi-bin/appmsg?token=7'"><p class=new-creation__menu-title>图文</div></div>`
		s.mux.Handle("/{$}", http.RedirectHandler("/cgi-bin/home?token=7", http.StatusFound))
		s.serve(`<p class=login__type__container>扫码登录`, menu, "/cgi-bin/home")
		s.serve("", s.appMarkup("wechat.js"), "/cgi-bin/appmsg")
	}
	t.Cleanup(s.closeTabs)
	return s
}

func (s *postingSite) serve(login, markup string, patterns ...string) {
	for _, pattern := range patterns {
		s.mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			w.Header().Set("Content-Security-Policy", "default-src 'self' 'unsafe-inline' blob:")
			for name, value := range s.options.Range {
				http.SetCookie(w, &http.Cookie{Name: name.(string), Value: value.(string), Path: "/"})
			}
			_, isOut := s.options.Load("loggedOut")
			fmt.Fprint(w, pageHead+map[bool]string{true: login, false: markup}[isOut])
		})
	}
}

func (s *postingSite) configure(settings args) {
	settings["site"] = s.url
	s.daemon.putPlugin(s.t, s.plugin+".json", jsonText(s.t, settings))
}

func (s *postingSite) file(name string) string { return filepath.Join(s.caller.WorkingDir, name) }

func (s *postingSite) write(name, content string) string {
	expect.OK(s.t, os.MkdirAll(filepath.Dir(s.file(name)), 0o700))
	expect.OK(s.t, os.WriteFile(s.file(name), []byte(content), 0o600))
	return s.file(name)
}

// pictures are as many pixels wide as their numbers say.
func (s *postingSite) pictures(widths ...int) (paths []string) {
	for _, width := range widths {
		paths = append(paths, s.file(fmt.Sprintf("my pictures/%02d.png", width)))
	}
	return paths
}

func (s *postingSite) try(command string, params args) api.Response {
	s.t.Helper()
	response, err := s.caller.Send(s.t.Context(), api.Request{Command: s.plugin + "." + command, Params: json.RawMessage(jsonText(s.t, params))})
	expect.OK(s.t, err)
	return response
}

// posts checks the call's status, and that the site has received just the one thing, or nothing.
func (s *postingSite) posts(command string, params args, status, received string) string {
	s.t.Helper()
	before := len(s.seen())
	response := s.try(command, params)
	if response.Error != nil {
		s.t.Fatal(response.Error)
	}
	expect.Contains(s.t, string(response.Result), `"status":"`+status+`"`)
	expect.Equal(s.t, strings.Join(s.seen()[before:], "\nAND\n"), received)
	return string(response.Result)
}

func (s *postingSite) refuses(code api.Code, command string, params args) string {
	s.t.Helper()
	response := s.try(command, params)
	if response.OK {
		s.t.Fatalf("%s succeeded: %s", command, response.Result)
	}
	return wantFailure(s.t, response.Error, code)
}

func (s *postingSite) closeTabs() {
	tabs, _ := client.Do(context.Background(), s.caller, api.TabList, api.None{})
	for _, tab := range tabs.Tabs {
		if strings.HasPrefix(tab.URL, s.url) {
			_, _ = client.Do(context.Background(), s.caller, api.TabClose, tabNumbered(tab.ID))
		}
	}
}

// rounds is how often a posting test runs.
func (s *postingSite) rounds(each func()) {
	for range map[bool]int{true: 20, false: 1}[os.Getenv("TABWIRE_SOAK") != ""] {
		each()
		s.closeTabs()
	}
}
