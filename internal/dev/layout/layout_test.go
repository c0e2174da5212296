// Package layout holds the tree to the shape that docs/architecture.md shows.
package layout

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const maxEntries = 20

var project = os.DirFS("../../..")

// Each row is a floor, from the top down. A folder may import itself, and those on lower floors.
var (
	goFloors = []string{
		"cmd internal/dev",
		"internal/cli",
		"internal/daemon",
		"internal/door",
		"internal/webagent internal/agent internal/traffic internal/plugins internal/fleet internal/routines",
		"internal/commands",
		"internal/mcphost",
		"internal/gate",
		"internal/render",
		"internal/browser",
		"internal/policy",
		"client plugin",
		"internal/base extension plugins",
		"api",
	}
	extensionFloors = []string{
		"background.ts", "ops", "ui", "traffic webagent", "actions", "tab", "link", "policy",
		"page/main.ts", "page/methods.ts page/record.ts", "page/risk page/tables page/debug", "page/widgets", "page/input", "page/target", "page/snapshot", "page/aria", "page/dom",
		"platform", "base",
	}
)

// onlyFor names all who may import a package, where the floors alone would allow more.
var onlyFor = map[string]string{
	"internal/commands": "internal/daemon",
	// Doors turn their protocol into calls. Only handlers speak to a browser.
	"internal/browser/wire": "internal/commands internal/webagent internal/traffic internal/browser internal/render/snapshot internal/dev",
}

// neverIn names imports, with all below them, that a package must do without.
var neverIn = map[string]string{
	"internal/render/snapshot": "os net/http time",
	// Other programs import these, and must not get a database with them.
	"client": "internal/base/store",
	"plugin": "internal/base/store",
	"api":    "github.com golang.org modernc.org",
	// The dashboard knows the daemon only as any other client does.
	"internal/cli/top": "internal",
}

// within gives the first of the folders that holds the path, or "".
func within(name, folders string) string {
	for folder := range strings.FieldsSeq(folders) {
		if strings.HasPrefix(name+"/", folder+"/") {
			return folder
		}
	}
	return ""
}

func pointsDown(floors []string, from, to string) bool {
	floorOf := func(name string) int {
		return slices.IndexFunc(floors, func(row string) bool { return within(name, row) != "" })
	}
	floor := floorOf(from)
	return floor >= 0 && (floorOf(to) > floor || within(to, within(from, floors[floor])) != "")
}

// eachSource reads the files itself, since go list leaves out those for other systems.
func eachSource(t *testing.T, roots, suffix string, visit func(name, source string)) {
	t.Helper()
	visited := 0
	for root := range strings.FieldsSeq(roots) {
		expect.OK(t, fs.WalkDir(project, root, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(name, suffix) || strings.HasSuffix(name, "_test.go") || strings.Contains(name, "/testdata/") {
				return err
			}
			source, err := fs.ReadFile(project, name)
			visit(name, string(source))
			visited++
			return err
		}))
	}
	expect.Equal(t, visited > 0, true)
}

func TestGoImportsPointDown(t *testing.T) {
	imports := regexp.MustCompile(`(?m)^(?:import |\t)(?:\w+ )?"([\w./-]+)"$`)
	eachSource(t, "api client cmd extension internal plugin plugins", ".go", func(name, source string) {
		for _, match := range imports.FindAllStringSubmatch(source, -1) {
			imported, isOwn := strings.CutPrefix(match[1], "github.com/tabwire/tabwire/")
			allowed, isLimited := onlyFor[imported]
			if within(imported, neverIn[path.Dir(name)]) != "" || isOwn && !pointsDown(goFloors, name, imported) || isLimited && within(name, allowed) == "" {
				t.Errorf("%s may not import %s", name, imported)
			}
		}
	})
}

func TestExtensionImportsPointDown(t *testing.T) {
	imports := regexp.MustCompile(`(?:from|import) "(\.[^"]+)"`)
	eachSource(t, "extension", ".ts", func(name, source string) {
		name = strings.TrimPrefix(name, "extension/")
		for _, match := range imports.FindAllStringSubmatch(source, -1) {
			imported := path.Join(path.Dir(name), match[1]) + ".ts"
			isOneBrowsers := within(imported, "platform/chromium platform/firefox") != ""
			if !strings.HasPrefix(imported, "../sdk/web/") && !pointsDown(extensionFloors, name, imported) || isOneBrowsers && path.Dir(name) != path.Dir(imported) {
				t.Errorf("%s may not import %s", name, imported)
			}
		}
	})
}

func TestNoFolderIsCrowded(t *testing.T) {
	expect.OK(t, fs.WalkDir(project, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		} else if within(name, ".git .tools bin dist") != "" || entry.Name() == "node_modules" {
			return fs.SkipDir
		}
		entries, err := fs.ReadDir(project, name)
		if name != "internal" {
			entries = slices.DeleteFunc(entries, fs.DirEntry.IsDir)
		}
		if len(entries) > maxEntries {
			t.Errorf("%s has %d entries, of at most %d", name, len(entries), maxEntries)
		}
		return err
	}))
}

func TestNoCodeTellsCommandsApartByName(t *testing.T) {
	var names []string
	for _, c := range api.Commands() {
		names = append(names, regexp.QuoteMeta(c.Name))
	}
	comparison := regexp.MustCompile(`(?m)(?:[!=]= |case |^\s+)api\.\w+\.Name\b[^)\n]*$|(?:Command|\.Name) [!=]= "(?:` + strings.Join(names, "|") + `)"`)
	eachSource(t, "internal", ".go", func(name, source string) {
		for _, found := range comparison.FindAllString(source, -1) {
			t.Errorf("%s should ask for a trait: %s", name, strings.TrimSpace(found))
		}
	})
}
