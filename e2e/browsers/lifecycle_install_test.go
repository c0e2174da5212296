package browsers

import (
	"debug/buildinfo"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestGoInstallNeedsNeitherNodeNorTheCheckout(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	harness.RunsOnce(t)
	checkout, bin := t.TempDir(), t.TempDir()
	for name := range strings.SplitSeq(harness.RunProgram(t, exec.CommandContext(t.Context(), "git", "-C", "..", "ls-files", "-z")), "\x00") {
		// What cannot be read was deleted, and is not committed yet.
		if content, err := os.ReadFile(filepath.Join("..", name)); err == nil {
			expect.OK(t, os.MkdirAll(filepath.Dir(filepath.Join(checkout, name)), 0o700))
			expect.OK(t, os.WriteFile(filepath.Join(checkout, name), content, 0o600))
		}
	}
	path := "PATH=" + pathWithoutNode(t)
	install := exec.CommandContext(t.Context(), "go", "install", "./cmd/tabwire")
	install.Dir, install.Env = checkout, append(envOfBuild(t), path, "GOBIN="+bin)
	harness.RunProgram(t, install)
	expect.OK(t, os.RemoveAll(checkout))

	m := harness.NewMachine(t, "").WithVariables(path)
	harness.ShopThrough(t, harness.NewSite(t), harness.CLIShopper(t, func(words ...string) string {
		cmd := exec.CommandContext(t.Context(), filepath.Join(bin, "tabwire"), words...)
		cmd.Dir, cmd.Env = t.TempDir(), m.Env
		return harness.RunProgram(t, cmd)
	}))
}

// envOfBuild has the compiler settings of the binary under test. Under any others the build cache
// misses, and compiling SQLite, esbuild and the standard library again takes minutes.
func envOfBuild(t *testing.T) []string {
	info, err := buildinfo.ReadFile(harness.Binary)
	expect.OK(t, err)
	env, flags := os.Environ(), harness.RunProgram(t, exec.CommandContext(t.Context(), "go", "env", "GOFLAGS"))
	for _, setting := range info.Settings {
		switch setting.Key {
		case "CGO_ENABLED":
			env = append(env, "CGO_ENABLED="+setting.Value)
		case "-race", "-trimpath":
			flags += " " + setting.Key
		}
	}
	return append(env, "GOFLAGS="+flags)
}

// pathWithoutNode links to all other programs on PATH, since the compiler and a browser's start script need some.
func pathWithoutNode(t *testing.T) string {
	links := t.TempDir()
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		programs, _ := os.ReadDir(folder)
		for _, program := range programs {
			if name := program.Name(); !strings.HasPrefix(name, "node") && name != "npm" && name != "npx" {
				_ = os.Symlink(filepath.Join(folder, name), filepath.Join(links, name)) // the first of a name counts
			}
		}
	}
	return links
}
