package doors

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestAFileOpensOnlyForAKeyThatHasItsFolder(t *testing.T) {
	t.Parallel()
	harness.RunsOnce(t)
	d, open, closed := harness.SharedDaemon(t), t.TempDir(), t.TempDir()
	expect.OK(t, os.WriteFile(filepath.Join(closed, "diary.html"), []byte("<p>Dear diary"), 0o600))
	expect.OK(t, os.Symlink(filepath.Join(closed, "diary.html"), filepath.Join(open, "link.html")))
	expect.OK(t, os.WriteFile(filepath.Join(open, "notes.html"), []byte(`<p>Notes<a href="file://`+closed+`/diary.html">On</a><iframe src="file://`+closed+`/diary.html"></iframe>`), 0o600))
	made, err := d.Owner("").Keys(t.Context(), api.KeyRequest{Action: "generate", Name: t.Name() + filepath.Base(filepath.Dir(open)), Files: []string{open}})
	expect.OK(t, err)
	reader := d.Owner("files")
	reader.Key = made.Key
	stranger, _ := d.IssueKey(t)

	for _, url := range []string{closed + "/diary.html", open + "/link.html", open + "/../" + filepath.Base(closed) + "/diary.html", d.Home + "/owner.key"} {
		expect.Contains(t, harness.SendText(t, reader, "navigate", args{"url": "file://" + url}), "forbidden")
	}
	seen := harness.SendText(t, reader, "navigate", args{"url": "file://" + open + "/notes.html"})
	expect.Contains(t, seen, "Notes")
	tab := harness.Do(t, reader, api.TabGet, api.TabParams{}).ID
	expect.Contains(t, harness.SendText(t, stranger, "snapshot", args{"tabId": tab}), "forbidden")

	t.Log("neither a frame nor a link leads out of the folder")
	seen += harness.SendText(t, reader, "page.text", args{}) + harness.SendText(t, reader, "click", args{"name": "On"})
	after := harness.SendText(t, reader, "snapshot", args{})
	expect.Contains(t, after, "forbidden")
	expect.Lacks(t, seen+after, "Dear diary")
	harness.Do(t, d.Owner(""), api.TabClose, harness.TabNumbered(tab))
}
