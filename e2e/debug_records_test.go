package e2e

import (
	"bytes"
	"image/gif"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

// mediaOfReply is a reply's image, or else the file that it names.
func mediaOfReply(t *testing.T, reply toolReply) []byte {
	t.Helper()
	if reply.image != nil {
		return reply.image
	}
	path := regexp.MustCompile(`/\S+\.(gif|pdf)`).FindString(reply.text)
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%v:\n%.500s", err, reply.text)
	}
	expect.OK(t, os.Remove(path))
	return content
}

func TestAGIFRecordsEachAction(t *testing.T) {
	t.Parallel()
	a := agentOnPage(t, `<button onclick="document.body.style.background = '#f00'">Paint</button>`)
	expect.Equal(t, a.try("gif_creator", args{"action": "stop"}).failed, true)
	a.call("gif_creator", args{"action": "start"})
	a.click(`"Paint"`)
	a.open(`<h1>Done</h1>`)
	animation, err := gif.DecodeAll(bytes.NewReader(mediaOfReply(t, a.try("gif_creator", args{"action": "stop"}))))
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
	notIn(t, "an extension cannot print", ownFirefox)
	a := agentOnPage(t, `<p>One<p style="break-before:page">Two`)
	document := string(mediaOfReply(t, a.try("page_pdf", args{"paper": "a4", "landscape": true})))
	expect.Contains(t, document, "%PDF-", "%%EOF")
	// Firefox compresses the objects that describe the pages.
	if !isFirefox {
		expect.Contains(t, document, "/Count 2", "/MediaBox [0 0 84")
	}
}

func TestHistoryAndBookmarksAreTheOwners(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	address := a.page(`<p>Kept`)
	a.call("navigate", args{"url": address})
	a.refused(api.CodeForbidden, "history_search", args{"query": address})
	a.refused(api.CodeForbidden, "bookmark_search", args{"query": "x"})
	asOwner := func(command string, params string) string {
		_, response := a.daemon.post(t, "/api/v1/command", a.daemon.Key, []byte(`{"command":"`+command+`","params":`+params+`}`), "Content-Type", "application/json")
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
