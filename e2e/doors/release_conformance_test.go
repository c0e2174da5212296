package doors

import (
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

// conformingScenarios are those that apply. The rest call tools, prompts and resources that only the suite's own sample server has.
var conformingScenarios = strings.Fields(`server-initialize server-session-lifecycle server-stateless ping logging-set-level tools-list
	prompts-list resources-list sep-2164-resource-not-found server-sse-multiple-streams dns-rebinding-protection caching http-header-validation`)

func TestTheOfficialMCPConformanceSuite(t *testing.T) {
	suite := os.Getenv("TABWIRE_CONFORMANCE")
	if suite == "" {
		t.Skip("make conformance installs the suite, and runs this")
	}
	d, results := harness.NewMachine(t, "").Start(t, harness.ServeOnLoopback...), t.TempDir()
	target, err := url.Parse(d.URL)
	expect.OK(t, err)
	// The suite can send no key.
	withKey := httputil.NewSingleHostReverseProxy(target)
	withKey.Transport = harness.BearerTransport(d.Key)
	proxy := httptest.NewServer(withKey)
	defer proxy.Close()
	out, _ := exec.CommandContext(t.Context(), suite, "server", "--url", proxy.URL+"/mcp", "--suite", "all", "-o", results).CombinedOutput()
	passed := 0
	for _, scenario := range conformingScenarios {
		files, _ := filepath.Glob(filepath.Join(results, "server-"+scenario+"-2*", "checks.json"))
		if len(files) != 1 {
			t.Fatalf("%s has not run:\n%.2000s", scenario, out)
		}
		var checks []struct{ ID, Status, ErrorMessage string }
		readJSON(t, files[0], &checks)
		for _, check := range checks {
			if check.Status == "SUCCESS" {
				passed++
			} else if check.Status == "FAILURE" && !strings.HasPrefix(check.ErrorMessage, "Not testable") {
				t.Errorf("%s, %s: %s", scenario, check.ID, check.ErrorMessage)
			}
		}
	}
	t.Logf("%d checks in %d scenarios have passed", passed, len(conformingScenarios))
}
