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

	"github.com/tabwire/tabwire/internal/expect"
)

// layers lists the packages from the top down. Each may import only those in later rows.
var layers = []string{
	"cmd/tabwire internal/gen internal/expect",
	"internal/cli",
	"internal/daemon internal/tui",
	"internal/door/rest internal/door/mcp internal/door/extension internal/door/a2a internal/door/web internal/fleet",
	"internal/agent",
	"internal/tools internal/traffic internal/plugins internal/reply",
	"internal/gate internal/approval internal/providers internal/mcphost internal/activity internal/install internal/nativehost",
	"internal/command client plugin",
	"internal/access internal/browser internal/launch internal/mesh",
	"internal/page internal/keyboard internal/animation internal/bundle internal/native internal/endpoints",
	"internal/store internal/config internal/keystore internal/llm internal/llm/llmtest internal/schema internal/wire",
	"internal/sites internal/events internal/mask internal/injection internal/frames internal/meter",
	"internal/home internal/words internal/version internal/pipe extension plugins",
	"api",
}

// onlyFor names all who may import a package, where the layers alone would allow more.
var onlyFor = map[string]string{
	// Doors turn their protocol into calls. Only handlers speak to a browser.
	"internal/tools": "internal/daemon",
	"internal/wire":  "internal/tools internal/door/web internal/traffic internal/browser internal/page internal/keyboard internal/gen internal/install internal/nativehost",
}

// neverIn names imports, with all below them, that a package must do without.
var neverIn = map[string]string{
	"internal/page": "os net/http time",
	// Other programs import these, and must not get a database or a bundler with them.
	"client": "internal/store internal/access internal/browser internal/launch internal/bundle",
	"plugin": "internal/store internal/access internal/browser internal/launch internal/bundle",
	"api":    "github.com golang.org modernc.org",
	// The dashboard knows the daemon only as any other client does.
	"internal/tui": "internal",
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
