package actions

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestAMessageBetweenTwoCallsIsInTheNextReply(t *testing.T) {
	t.Parallel()
	harness.NeedsFrames(t)
	a := harness.AgentOnPage(t, `<div id=m role=status></div><script>held().then(() => { m.textContent = "Out of stock"; setTimeout(() => { m.textContent = ""; did("gone") }, 900) })</script>`)
	a.Release()
	a.Expect("gone")
	expect.Contains(t, a.Snapshot(), `message shown: "Out of stock"`)
	expect.Lacks(t, a.Snapshot(), "Out of stock")
}

func TestAChangeOfLooksIsTold(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<button onclick="document.body.style.background = '#ccc'">Dim</button><button>Nothing</button>`)
	expect.Contains(t, a.Click(`button "Dim"`), "Only looks have changed")
	expect.Contains(t, a.Click(`button "Nothing"`), "no visible change")
}

func TestAnOldStatusIsNotToldOfANewAddress(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	a.Mux.HandleFunc("/missing", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.WriteHeader(http.StatusNotFound)
		_, _ = w.Write([]byte(`<button onclick="history.pushState(0, '', '/home')">Home</button>`))
	})
	expect.Contains(t, a.Call("navigate", args{"url": a.Origin + "/missing"}), "HTTP 404")
	expect.Lacks(t, a.Click(`button "Home"`)+a.Snapshot(), "HTTP 404")
}

func TestASessionGoesBackFromAPopupThatCloses(t *testing.T) {
	t.Parallel()
	harness.NeedsRealInput(t)
	a := harness.NewAgent(t)
	a.Open(`<h1>Shop</h1><button onclick="window.open('` + a.Page(`<button onclick="window.close()">Done</button>`) + `')">Begin</button>`)
	popup := harness.FirstTabIn(t, a.Click(`button "Begin"`))
	a.Call("click", args{"tabId": popup, "name": "Done"})
	expect.Contains(t, a.Snapshot(), `heading "Shop"`)
}

func TestTheBrowsersOwnPagesAreNamed(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	a.Mux.HandleFunc("/locked", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="Cellar"`)
		w.WriteHeader(http.StatusUnauthorized)
	})
	expect.Contains(t, a.Try("navigate", args{"url": a.Origin + "/locked"}).Text, "sign-in box")
	unknown := httptest.NewUnstartedServer(nil)
	unknown.Config.ErrorLog = log.New(io.Discard, "", 0)
	unknown.StartTLS()
	defer unknown.Close()
	expect.Contains(t, a.Refused(api.CodeNavigationFailed, "navigate", args{"url": unknown.URL}), "does not trust the site's certificate")
	page := a.Page(`<button onclick="print()">Paper</button>`) + "#top"
	a.Call("navigate", args{"url": page})
	a.Call("navigate", args{"url": page})
	expect.Contains(t, a.Click(`button "Paper"`), "asked to print")
}

func TestAFolderIsUploadedWithItsPaths(t *testing.T) {
	t.Parallel()
	harness.NotInFirefox(t, "a script's files have no paths")
	path, _ := harness.FileToUpload(t, "photos/may/a.txt", 10)
	a := harness.AgentOnPage(t, `<input type=file webkitdirectory aria-label=Folder onchange="did(files[0].webkitRelativePath)">`)
	a.Call("upload_file", args{"name": "Folder", "paths": []string{filepath.Dir(filepath.Dir(path))}})
	a.Expect("photos/may/a.txt")
}
