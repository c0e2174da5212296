package doors

import (
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func wantPNG(t *testing.T, content string) {
	t.Helper()
	_, err := png.Decode(strings.NewReader(content))
	expect.OK(t, err)
}

func TestTheJavaScriptExampleSearchesASite(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	harness.RunsOnce(t)
	page := harness.NewSite(t).Page(`<form onsubmit="out.textContent = 'Results for ' + q.value; return false">
		<input id=q type=search aria-label=Search value=old></form><h2 id=out></h2>`)
	p := newProject(t, harness.SharedDaemon(t).Machine, "../examples/javascript/search.mjs")
	p.installClient(t)
	expect.Contains(t, p.run(t, "node", "search.mjs", page, "desk lamp"), "## Results for desk lamp")
}

func TestTheRESTExampleCapturesAPage(t *testing.T) {
	t.Parallel()
	harness.RunsOnce(t)
	d := harness.SharedDaemon(t)
	c, _ := d.IssueKey(t)
	p := newProject(t, d.WithVariables("TABWIRE_URL="+d.URL, "TABWIRE_KEY="+c.Key), "../examples/rest/capture.sh")
	expect.Contains(t, p.run(t, "sh", "capture.sh", harness.NewSite(t).Page(`<h1>Opening hours</h1>`), "page.png"), "# Opening hours")
	wantPNG(t, p.read(t, "page.png"))
	expect.Contains(t, p.run(t, "sh", "-c", `! sh capture.sh "$0" none.png`, refusingURL(t)), "navigation_failed: ")
}

func TestTheShopExampleBuysALamp(t *testing.T) {
	t.Parallel()
	p := newProject(t, harness.NewMachine(t, ""))
	shop := filepath.Join(p.dir, "shop")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", shop, "../examples/shop")
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // as make build does, whose cache then serves
	harness.RunProgram(t, build)
	expect.Contains(t, p.run(t, shop, harness.Binary), "got the order: Brass desk lamp to Lisbon by Express, gift-wrapped.")
	wantPNG(t, p.read(t, "demo.png"))
}
