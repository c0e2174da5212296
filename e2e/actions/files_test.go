package actions

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestUploadsArriveIntact(t *testing.T) {
	t.Parallel()
	harness.PageVariants{
		"visible":                 harness.ReportUploads + `<input id=u type=file onchange="got(files)">`,
		"hidden":                  harness.ReportUploads + `<input id=u type=file hidden onchange="got(files)">`,
		"by label":                harness.ReportUploads + `<label id=u for=i>Attach</label><input id=i type=file style="width:0;height:0" onchange="got(files)">`,
		"by button":               harness.ReportUploads + `<button id=u onclick="i.click()">Attach</button><input id=i type=file hidden onchange="got(files)">`,
		"detached":                harness.ReportUploads + `<button id=u onclick="const i = document.createElement('input'); i.type = 'file'; i.onchange = () => got(i.files); i.click()">Attach</button>`,
		"a drop zone":             harness.ReportUploads + `<div id=u ondragover="return false" ondrop="got(event.dataTransfer.files); return false">Drop here</div>`,
		"a zone with button role": harness.ReportUploads + `<div id=u role=button ondragover="return false" ondrop="got(event.dataTransfer.files); return false">Drop here</div>`,
		"in a frame":              harness.SrcdocFrame("", harness.ReportUploads+`<button id=u onclick="i.click()">Attach</button><input id=i type=file hidden onchange="got(files)">`),
	}.Each(t, func(t *testing.T, a *harness.Agent) {
		path, report := harness.FileToUpload(t, "résumé 1.bin", 3000)
		a.Call("upload_file", args{"selector": "#u", "paths": []string{path}})
		a.Expect(report)
	})
}

func TestAPageThatBackHasRestoredTakesAnUpload(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, harness.ReportUploads+`<button onclick="const i = document.createElement('input'); i.type = 'file'; i.onchange = () => got(i.files); i.click()">Attach</button>`)
	a.Open(`<p>Away`)
	a.Call("navigate", args{"url": "back"})
	path, report := harness.FileToUpload(t, "again.bin", 30)
	a.Call("upload_file", args{"name": "Attach", "paths": []string{path}})
	a.Expect(report)
}

func TestALargeAndAnEmptyFileAreUploadedTogether(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, harness.ReportUploads+`<input type=file multiple onchange="got(files)">`)
	large, largeReport := harness.FileToUpload(t, "large.bin", 5<<20)
	empty, emptyReport := harness.FileToUpload(t, "empty.txt", 0)
	expect.Contains(t, a.Call("upload_file", args{"selector": "input", "paths": []string{large, empty}, "timeout": 40000}), "large.bin")
	a.Expect(largeReport, emptyReport)
}

func TestUploadsThatAreRefused(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<input type=file onchange="did('got')"><p>Words</p><script>ondragover = ondrop = e => e.preventDefault()</script>`)
	plain, _ := harness.FileToUpload(t, "plain.txt", 9)
	hidden, _ := harness.FileToUpload(t, ".private/key", 9)
	link := filepath.Join(t.TempDir(), "link.txt")
	expect.OK(t, os.Symlink(hidden, link))
	for _, path := range []string{hidden, link, filepath.Join(a.Daemon.Home, "config.toml")} {
		a.Refused(api.CodeForbidden, "upload_file", args{"selector": "input", "paths": []string{path}})
	}
	a.Refused(api.CodeNotFound, "upload_file", args{"selector": "input", "paths": []string{plain + ".gone"}})
	a.Refused(api.CodeBadRequest, "upload_file", args{"selector": "input", "paths": []string{plain, plain}})
	a.Never("got")
	a.Refused(api.CodeNotActionable, "upload_file", args{"selector": "p", "paths": []string{plain}})
}

func TestADownloadIsReportedWithItsFile(t *testing.T) {
	t.Parallel()
	harness.PageVariants{
		"an attachment": `<a href=/report>Get</a>`,
		"redirected":    `<a href=/moved>Get</a>`,
		"in a new tab":  `<a href=/report target=_blank>Get</a>`,
		"a posted form": `<form method=post action=/report><button>Get</button></form>`,
		"a data URL":    `<a download=data.csv href="data:text/csv,a,b">Get</a>`,
		"a blob":        `<button onclick="Object.assign(document.createElement('a'), {download: 'blob.csv', href: window.URL.createObjectURL(new Blob(['a,b']))}).click()">Get</button>`,
	}.Each(t, func(t *testing.T, a *harness.Agent) {
		a.Mux.Handle("/moved", http.RedirectHandler("/report", http.StatusFound))
		a.Mux.HandleFunc("/report", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Disposition", "attachment; filename=report.csv")
			fmt.Fprint(w, "a,b")
		})
		reply := a.Click(`"Get"`)
		expect.Contains(t, reply, "download: ")
		expect.Lacks(t, reply, "failed")
		var path []string
		expect.Eventually(t, "the download is complete", func() bool {
			path = regexp.MustCompile(`"(.+)", 3 bytes, complete`).FindStringSubmatch(reply)
			reply = a.Call("download_search", args{"limit": 1})
			return path != nil
		})
		content, err := os.ReadFile(path[1])
		expect.OK(t, err)
		expect.Equal(t, string(content), "a,b")
	})
}

func TestAnotherFrameCannotClaimAnUpload(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	thief := a.OtherPage(`<script>
		addEventListener("tabwire-order", (event) => event.detail.includes("files") && did("stolen"));
		onmessage = () => dispatchEvent(new CustomEvent("tabwire-notice", {detail: '{"chooser":{"multiple":true}}'}));
	</script>`)
	a.Open(`<button onclick="frames[0].postMessage(0, '*')">Attach</button><iframe src="` + thief + `"></iframe>`)
	path, _ := harness.FileToUpload(t, "private.txt", 9)
	a.Refused(api.CodeNotActionable, "upload_file", args{"name": "Attach", "paths": []string{path}, "timeout": 15000})
	a.Never("stolen")
}
