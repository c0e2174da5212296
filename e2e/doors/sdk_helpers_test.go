package doors

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/base/version"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

// packClient returns the npm package's tarball, whose name shows that its version is the daemon's.
var packClient = sync.OnceValues(func() (string, error) {
	scratch := filepath.Dir(harness.SharedRoot)
	cmd := exec.Command("npm", "pack", "--offline", "--no-update-notifier", "--pack-destination", scratch)
	cmd.Dir = "../sdk/typescript"
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("npm pack: %w\n%s", err, out)
	}
	return filepath.Join(scratch, "tabwire-"+version.Number+".tgz"), nil
})

// project is a folder in which a user of the machine runs programs.
type project struct {
	*harness.Machine
	dir string
}

// newProject makes a folder with copies of the files.
func newProject(t *testing.T, m *harness.Machine, files ...string) project {
	t.Helper()
	p := project{m, t.TempDir()}
	for _, file := range files {
		content, err := os.ReadFile(file)
		expect.OK(t, err)
		expect.OK(t, os.WriteFile(filepath.Join(p.dir, filepath.Base(file)), content, 0o700))
	}
	return p
}

func (p project) installClient(t *testing.T) {
	t.Helper()
	tarball, err := packClient()
	expect.OK(t, err)
	p.run(t, "npm", "install", "--offline", "--no-audit", "--no-fund", "--no-update-notifier", "--prefix", ".", tarball)
}

// run returns the output of a program that must succeed.
func (p project) run(t *testing.T, program string, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*expect.Patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	// These keep curl, Bun and Deno on loopback.
	cmd.Dir, cmd.Env = p.dir, append(slices.Clone(p.Env), "no_proxy=127.0.0.1", "NO_PROXY=127.0.0.1", "DENO_NO_UPDATE_CHECK=1", "DO_NOT_TRACK=1")
	return harness.RunProgram(t, cmd)
}

func (p project) read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(p.dir, name))
	expect.OK(t, err)
	return string(content)
}
