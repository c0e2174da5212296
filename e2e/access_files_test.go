package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestAFileOpensOnlyForAKeyThatHasItsFolder(t *testing.T) {
	t.Parallel()
	runsOnce(t)
	d, open, closed := shared(t), t.TempDir(), t.TempDir()
	expect.OK(t, os.WriteFile(filepath.Join(closed, "diary.html"), []byte("<p>Dear diary"), 0o600))
	expect.OK(t, os.Symlink(filepath.Join(closed, "diary.html"), filepath.Join(open, "link.html")))
	expect.OK(t, os.WriteFile(filepath.Join(open, "notes.html"), []byte(`<p>Notes<a href="file://`+closed+`/diary.html">On</a><iframe src="file://`+closed+`/diary.html"></iframe>`), 0o600))
	made, err := d.owner("").Keys(t.Context(), api.KeyRequest{Action: "generate", Name: t.Name() + filepath.Base(filepath.Dir(open)), Files: []string{open}})
	expect.OK(t, err)
	reader := d.owner("files")
	reader.Key = made.Key
	stranger, _ := d.issueKey(t)

	for _, url := range []string{closed + "/diary.html", open + "/link.html", open + "/../" + filepath.Base(closed) + "/diary.html", d.home + "/owner.key"} {
		expect.Contains(t, sendText(t, reader, "navigate", args{"url": "file://" + url}), "forbidden")
	}
	seen := sendText(t, reader, "navigate", args{"url": "file://" + open + "/notes.html"})
	expect.Contains(t, seen, "Notes")
	tab := do(t, reader, api.TabGet, api.TabParams{}).ID
	expect.Contains(t, sendText(t, stranger, "snapshot", args{"tabId": tab}), "forbidden")

	t.Log("neither a frame nor a link leads out of the folder")
	seen += sendText(t, reader, "page.text", args{}) + sendText(t, reader, "click", args{"name": "On"})
	after := sendText(t, reader, "snapshot", args{})
	expect.Contains(t, after, "forbidden")
	expect.Lacks(t, seen+after, "Dear diary")
	do(t, d.owner(""), api.TabClose, tabNumbered(tab))
}
