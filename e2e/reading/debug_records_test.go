package reading

import (
	"bytes"
	"image/gif"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

// mediaOfReply is a reply's image, or else the file that it names.
func mediaOfReply(t *testing.T, reply harness.ToolReply) []byte {
	t.Helper()
	if reply.Image != nil {
		return reply.Image
	}
	path := regexp.MustCompile(`/\S+\.(gif|pdf)`).FindString(reply.Text)
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%v:\n%.500s", err, reply.Text)
	}
	expect.OK(t, os.Remove(path))
	return content
}

func TestAGIFRecordsEachAction(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<button onclick="document.body.style.background = '#f00'">Paint</button>`)
	expect.Equal(t, a.Try("gif_creator", args{"action": "stop"}).Failed, true)
	a.Call("gif_creator", args{"action": "start"})
	a.Click(`"Paint"`)
	a.Open(`<h1>Done</h1>`)
	animation, err := gif.DecodeAll(bytes.NewReader(mediaOfReply(t, a.Try("gif_creator", args{"action": "stop"}))))
	expect.OK(t, err)
	painted := 0
	for _, frame := range animation.Image {
		if redPartOf(frame).Dx() > 200 {
			painted++
		}
	}
	if len(animation.Image) < 3 || painted != 1 {
		t.Fatalf("%d frames, %d of them red", len(animation.Image), painted)
	}
}

func TestAPageIsPrintedToPDF(t *testing.T) {
	t.Parallel()
	harness.NotIn(t, "an extension cannot print", harness.OwnFirefox)
	a := harness.AgentOnPage(t, `<p>One<p style="break-before:page">Two`)
	document := string(mediaOfReply(t, a.Try("page_pdf", args{"paper": "a4", "landscape": true})))
	expect.Contains(t, document, "%PDF-", "%%EOF")
	// Firefox compresses the objects that describe the pages.
	if !harness.IsFirefox {
		expect.Contains(t, document, "/Count 2", "/MediaBox [0 0 84")
	}
}

func TestHistoryAndBookmarksAreTheOwners(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	address := a.Page(`<p>Kept`)
	a.Call("navigate", args{"url": address})
	a.Refused(api.CodeForbidden, "history_search", args{"query": address})
	a.Refused(api.CodeForbidden, "bookmark_search", args{"query": "x"})
	asOwner := func(command string, params string) string {
		_, response := a.Daemon.Post(t, "/api/v1/command", a.Daemon.Key, []byte(`{"command":"`+command+`","params":`+params+`}`), "Content-Type", "application/json")
		if response.Error != nil {
			t.Fatal(response.Error)
		}
		return string(response.Result)
	}
	expect.Eventually(t, "the visit is in the history", func() bool {
		return strings.Contains(asOwner("history.search", `{"query":"`+address+`"}`), address)
	})
	expect.Contains(t, asOwner("history.visits", `{"url":"`+address+`"}`), "transition")
	id := regexp.MustCompile(`"id":("[^"]+")`).FindStringSubmatch(asOwner("bookmark.create", `{"url":"`+address+`","title":"Quince jam"}`))
	expect.Contains(t, asOwner("bookmark.search", `{"query":"quince"}`), address)
	expect.Contains(t, asOwner("bookmark.get", `{"id":`+id[1]+`}`), "Quince jam")
}
