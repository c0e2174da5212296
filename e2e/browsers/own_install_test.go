package browsers

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const pastePage = `<script>document.title = "Paste here"</script><div contenteditable aria-label=Draft style="height:99px"></div>
<script>document.onpaste = async ({isTrusted, clipboardData: data}) => {
	const [text, file] = [data.getData("text/plain"), data.files[0]];
	did([isTrusted, file ? file.type + " " + (await createImageBitmap(file)).width : text].join(" "));
}</script>`

func jpegOfWidth(t *testing.T, width int) []byte {
	t.Helper()
	var encoded bytes.Buffer
	expect.OK(t, jpeg.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, 9)), nil))
	return encoded.Bytes()
}

// One browser start serves the whole story, since that is what takes the time.
func TestFromInstallToUninstallOnADesktop(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"chromium", "firefox"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := harness.MachineWithDisplay(t, "")
			installed := m.CLI(t, "install", "--browser", name)
			expect.Contains(t, installed, "io.github.tabwire.json", "One step is left")
			quit, err := m.OpenBrowser(name)
			expect.OK(t, err)
			t.Cleanup(quit)

			t.Log("the extension starts the daemon, and pairs itself")
			expect.OK(t, m.AwaitConnected())
			expect.Contains(t, m.CLI(t, "doctor"), "ok      native host for "+name, "ok      page in "+name)

			t.Log("what is written to the clipboard arrives as a real paste")
			a := (&harness.Daemon{Machine: m}).Agent(t)
			a.Open(pastePage)
			a.Call("clipboard_write", args{"imageBase64": jpegOfWidth(t, 31)})
			expect.Lacks(t, a.Call("clipboard_paste", args{"name": "Draft"}), "trusted: false")
			a.Expect("true image/png 31")
			a.Call("clipboard_write", args{"imageBase64": jpegOfWidth(t, 32)})
			expect.Lacks(t, a.Call("clipboard_paste", args{"name": "Draft", "native": true}), "trusted: false")
			a.Expect("true image/png 32")

			t.Log("what the person has copied since stays theirs")
			a.Call("clipboard_write", args{"text": "the agent's"})
			a.Refused(api.CodeForbidden, "native_exec", args{"command": "xclip"})
			m.CLI(t, "native", "exec", "xclip", "--args", `["-selection","clipboard"]`, "--stdin", "private", "--owner")
			expect.Contains(t, a.Call("clipboard_paste", args{"name": "Draft"}), "the agent's")
			a.Never("true private")

			t.Log("doctor names a broken leg")
			expect.OK(t, os.WriteFile(filepath.Join(m.Home, "native", "host"), []byte("#!/bin/sh\necho moved away >&2; exit 1\n"), 0o700))
			expect.Contains(t, m.CLIFailure(t, "doctor"), "BROKEN  native host", "moved away", "tabwire install")

			removed := m.CLI(t, "uninstall")
			written, _, _ := strings.Cut(strings.TrimPrefix(installed, "Wrote:\n"), "\n\n")
			for path := range strings.Lines(written) {
				expect.Contains(t, removed, strings.TrimSpace(path))
				if _, err := os.Stat(strings.TrimSpace(path)); err == nil {
					t.Errorf("%s is still there", path)
				}
			}
		})
	}
}

func TestDoctorSaysWhenNoExtensionConnects(t *testing.T) {
	t.Parallel()
	m := harness.NewMachine(t, "")
	m.CLI(t, "install", "--browser", "chromium")
	expect.Contains(t, m.CLIFailure(t, "doctor"), "ok      native host", "BROKEN  link", "tabwire pair")
}

func TestTheLinkCarriesLargeMessagesBothWays(t *testing.T) {
	t.Parallel()
	s := harness.NewSite(t)
	c := harness.SharedDaemon(t).Owner(t.Name())
	harness.Do(t, c, api.Navigate, api.NavigateParams{URL: s.Page(harness.ReportUploads + `<input type=file onchange="got(files)">`)})
	path, report := harness.FileToUpload(t, "large.bin", 5<<20)
	data, err := os.ReadFile(path)
	expect.OK(t, err)
	harness.Do(t, c, api.FileSet, api.FileSetParams{Target: api.Target{Selector: "input"}, Files: []api.File{{Name: "large.bin", Data: data}}})
	s.Expect(report)
	expect.Equal(t, harness.ScriptValue(t, c, `"a" + "🙂é".repeat(400000)`) == `"a`+strings.Repeat("🙂é", 400000)+`"`, true)
	harness.Do(t, c, api.TabClose, api.TabParams{})
}

func TestAPasteWithoutADesktopStillArrives(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, pastePage+`<input aria-label=Line>`)
	a.Refused(api.CodeUnsupported, "clipboard_paste", args{"name": "Draft", "native": true})
	a.Call("clipboard_write", args{"html": "<b>Bold</b> words"})
	expect.Contains(t, a.Call("clipboard_paste", args{"name": "Line"}), `value="Bold words"`)
	a.Call("clipboard_write", args{"imageBase64": jpegOfWidth(t, 33)})
	isTrusted := !strings.Contains(a.Call("clipboard_paste", args{"name": "Draft"}), "trusted: false")
	a.Expect(fmt.Sprint(isTrusted, " image/png 33"))
}
