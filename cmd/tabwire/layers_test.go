package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

// layers lists the packages from the top down. Each may import only those in later rows.
var layers = []string{
	"cmd/tabwire internal/dev/gen internal/dev/expect",
	"internal/cli",
	"internal/daemon internal/cli/top",
	"internal/door/rest internal/door/mcp internal/door/link internal/door/a2a internal/webagent internal/fleet",
	"internal/agent",
	"internal/commands internal/traffic internal/plugins internal/render/reply",
	"internal/gate internal/gate/approval internal/agent/providers internal/mcphost internal/gate/audit internal/browser/install internal/browser/nativehost",
	"internal/command client plugin",
	"internal/policy/access internal/browser internal/browser/launch internal/fleet/nats",
	"internal/render/snapshot internal/commands/keyboard internal/commands/gif internal/browser/bundle internal/commands/desktop internal/traffic/endpoints",
	"internal/base/store internal/base/config internal/base/keystore internal/agent/llm internal/agent/llm/llmtest internal/base/schema internal/browser/wire",
	"internal/base/sites internal/base/events internal/policy/mask internal/policy/injection internal/traffic/stream internal/base/metrics",
	"internal/base/home internal/base/words internal/base/version internal/base/pipe extension plugins",
	"api",
}

// onlyFor names all who may import a package, where the layers alone would allow more.
var onlyFor = map[string]string{
	// Doors turn their protocol into calls. Only handlers speak to a browser.
	"internal/commands":     "internal/daemon",
	"internal/browser/wire": "internal/commands internal/webagent internal/traffic internal/browser internal/render/snapshot internal/commands/keyboard internal/dev/gen internal/browser/install internal/browser/nativehost",
}

// neverIn names imports, with all below them, that a package must do without.
var neverIn = map[string]string{
	"internal/render/snapshot": "os net/http time",
	// Other programs import these, and must not get a database or a bundler with them.
	"client": "internal/base/store internal/policy/access internal/browser internal/browser/launch internal/browser/bundle",
	"plugin": "internal/base/store internal/policy/access internal/browser internal/browser/launch internal/browser/bundle",
	"api":    "github.com golang.org modernc.org",
	// The dashboard knows the daemon only as any other client does.
	"internal/cli/top": "internal",
}

func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(row string) bool { return slices.Contains(strings.Fields(row), pkg) })
}

func mayImport(pkg, importPath string) bool {
	imported, isOwn := strings.CutPrefix(importPath, "github.com/tabwire/tabwire/")
	if slices.ContainsFunc(strings.Fields(neverIn[pkg]), func(banned string) bool { return strings.HasPrefix(imported+"/", banned+"/") }) {
		return false
	}
	allowed, isLimited := onlyFor[imported]
	return !isOwn || layerOf(imported) > layerOf(pkg) && (!isLimited || slices.Contains(strings.Fields(allowed), pkg))
}

// It reads the files itself, since go list leaves out those for other systems.
func TestImportsPointDown(t *testing.T) {
	module := os.DirFS("../..")
	for _, root := range []string{"api", "client", "cmd", "extension", "internal", "plugin", "plugins"} {
		expect.OK(t, fs.WalkDir(module, root, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || strings.Contains(name, "/testdata/") {
				return err
			}
			if layerOf(path.Dir(name)) < 0 {
				t.Fatalf("%s needs a place in layers", path.Dir(name))
			}
			file, err := parser.ParseFile(token.NewFileSet(), path.Join("../..", name), nil, parser.ImportsOnly)
			expect.OK(t, err)
			for _, spec := range file.Imports {
				if !mayImport(path.Dir(name), strings.Trim(spec.Path.Value, `"`)) {
					t.Errorf("%s may not import %s", name, spec.Path.Value)
				}
			}
			return nil
		}))
	}
}
