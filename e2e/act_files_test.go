package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestUploadsArriveIntact(t *testing.T) {
	t.Parallel()
	pageVariants{
		"visible":                 reportUploads + `<input id=u type=file onchange="got(files)">`,
		"hidden":                  reportUploads + `<input id=u type=file hidden onchange="got(files)">`,
		"by label":                reportUploads + `<label id=u for=i>Attach</label><input id=i type=file style="width:0;height:0" onchange="got(files)">`,
		"by button":               reportUploads + `<button id=u onclick="i.click()">Attach</button><input id=i type=file hidden onchange="got(files)">`,
		"detached":                reportUploads + `<button id=u onclick="const i = document.createElement('input'); i.type = 'file'; i.onchange = () => got(i.files); i.click()">Attach</button>`,
		"a drop zone":             reportUploads + `<div id=u ondragover="return false" ondrop="got(event.dataTransfer.files); return false">Drop here</div>`,
		"a zone with button role": reportUploads + `<div id=u role=button ondragover="return false" ondrop="got(event.dataTransfer.files); return false">Drop here</div>`,
		"in a frame":              srcdocFrame("", reportUploads+`<button id=u onclick="i.click()">Attach</button><input id=i type=file hidden onchange="got(files)">`),
	}.each(t, func(t *testing.T, a *agent) {
		path, report := fileToUpload(t, "résumé 1.bin", 3000)
		a.call("upload_file", args{"selector": "#u", "paths": []string{path}})
		a.expect(report)
	})
}

func TestALargeAndAnEmptyFileAreUploadedTogether(t *testing.T) {
	t.Parallel()
	a := agentOnPage(t, reportUploads+`<input type=file multiple onchange="got(files)">`)
	large, largeReport := fileToUpload(t, "large.bin", 5<<20)
	empty, emptyReport := fileToUpload(t, "empty.txt", 0)
	expect.Contains(t, a.call("upload_file", args{"selector": "input", "paths": []string{large, empty}, "timeout": 40000}), "large.bin")
	a.expect(largeReport, emptyReport)
}

func TestUploadsThatAreRefused(t *testing.T) {
	t.Parallel()
	a := agentOnPage(t, `<input type=file onchange="did('got')"><p>Words</p><script>ondragover = ondrop = e => e.preventDefault()</script>`)
	plain, _ := fileToUpload(t, "plain.txt", 9)
	hidden, _ := fileToUpload(t, ".private/key", 9)
	link := filepath.Join(t.TempDir(), "link.txt")
	expect.OK(t, os.Symlink(hidden, link))
	for _, path := range []string{hidden, link, filepath.Join(a.daemon.home, "config.toml")} {
		a.refused(api.CodeForbidden, "upload_file", args{"selector": "input", "paths": []string{path}})
	}
	a.refused(api.CodeNotFound, "upload_file", args{"selector": "input", "paths": []string{plain + ".gone"}})
	a.refused(api.CodeBadRequest, "upload_file", args{"selector": "input", "paths": []string{plain, plain}})
	a.never("got")
	a.refused(api.CodeNotActionable, "upload_file", args{"selector": "p", "paths": []string{plain}})
}

func TestADownloadIsReportedWithItsFile(t *testing.T) {
	t.Parallel()
	pageVariants{
		"an attachment": `<a href=/report>Get</a>`,
		"redirected":    `<a href=/moved>Get</a>`,
		"in a new tab":  `<a href=/report target=_blank>Get</a>`,
		"a posted form": `<form method=post action=/report><button>Get</button></form>`,
		"a data URL":    `<a download=data.csv href="data:text/csv,a,b">Get</a>`,
		"a blob":        `<button onclick="Object.assign(document.createElement('a'), {download: 'blob.csv', href: window.URL.createObjectURL(new Blob(['a,b']))}).click()">Get</button>`,
	}.each(t, func(t *testing.T, a *agent) {
		a.mux.Handle("/moved", http.RedirectHandler("/report", http.StatusFound))
		a.mux.HandleFunc("/report", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Disposition", "attachment; filename=report.csv")
			fmt.Fprint(w, "a,b")
		})
		reply := a.click(`"Get"`)
		expect.Contains(t, reply, "download: ")
		expect.Lacks(t, reply, "failed")
		var path []string
		expect.Eventually(t, "the download is complete", func() bool {
			path = regexp.MustCompile(`"(.+)", 3 bytes, complete`).FindStringSubmatch(reply)
			reply = a.call("download_search", args{"limit": 1})
			return path != nil
		})
		content, err := os.ReadFile(path[1])
		expect.OK(t, err)
		expect.Equal(t, string(content), "a,b")
	})
}

func TestAnotherFrameCannotClaimAnUpload(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	thief := a.otherPage(`<script>
		addEventListener("tabwire-order", (event) => event.detail.includes("files") && did("stolen"));
		onmessage = () => dispatchEvent(new CustomEvent("tabwire-notice", {detail: '{"chooser":{"multiple":true}}'}));
	</script>`)
	a.open(`<button onclick="frames[0].postMessage(0, '*')">Attach</button><iframe src="` + thief + `"></iframe>`)
	path, _ := fileToUpload(t, "private.txt", 9)
	a.refused(api.CodeNotActionable, "upload_file", args{"name": "Attach", "paths": []string{path}, "timeout": 15000})
	a.never("stolen")
}
