package reading

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const (
	pythonDocs   = "/usr/share/doc/python3.11/html"
	govukPackage = "node_modules/govuk-frontend/dist/govuk"
)

// govukPage holds every example of the components, with the library's styles and behaviour.
func govukPage(s *harness.Site, assets string, components ...string) string {
	s.T.Helper()
	html := `<link rel=stylesheet href="` + assets + `govuk-frontend.min.css"><body class="govuk-frontend-supported">`
	for _, component := range components {
		examples, err := filepath.Glob(filepath.Join(govukPackage, "components", component, "template-*.html"))
		expect.OK(s.T, err)
		for _, example := range examples {
			markup, err := os.ReadFile(example)
			expect.OK(s.T, err)
			// Examples share ids and names, which would tie one's label to another's field.
			own := component + strings.TrimSuffix(filepath.Base(example), ".html")
			html += "<form>" + scopeIDs(string(markup), own) + "</form>"
		}
	}
	html += `<script type=module>import {initAll} from "` + assets + `govuk-frontend.min.js"; initAll()</script>`
	return s.Page(html, "Content-Security-Policy", harness.LoopbackOnly)
}

var idAttribute = regexp.MustCompile(`( (?:id|for|aria-controls|aria-labelledby|aria-describedby)=")([^"]+)|( href="#)([^"]+)`)

func scopeIDs(markup, prefix string) string {
	return idAttribute.ReplaceAllStringFunc(markup, func(attribute string) string {
		parts := idAttribute.FindStringSubmatch(attribute)
		return parts[1] + parts[3] + prefix + strings.Join(strings.Fields(parts[2]+parts[4]), " "+prefix)
	})
}

// Each group of pages must agree by itself, so that a thousand plain links cannot hide the widgets.
func TestRolesAndNamesAgreeWithChromium(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	type page struct{ name, url, ready string }
	groups := map[string]func(s *harness.Site) []page{
		"documentation": func(s *harness.Site) (pages []page) {
			root := s.ServeFolder("/python/", pythonDocs)
			for _, name := range strings.Fields("search.html library/json.html library/turtle.html tutorial/classes.html faq/gui.html py-modindex.html") {
				pages = append(pages, page{name, root + name, "a"})
			}
			return pages
		},
		"design system": func(s *harness.Site) []page {
			assets := s.ServeFolder("/govuk/", govukPackage)
			return []page{
				{"choices", govukPage(s, assets, "checkboxes", "radios", "select", "file-upload"), "input"},
				{"text fields", govukPage(s, assets, "input", "date-input", "password-input", "textarea", "character-count", "error-summary"), "input"},
				{"disclosures", govukPage(s, assets, "accordion", "details", "tabs", "button", "cookie-banner"), "[role=tab]"},
				{"navigation", govukPage(s, assets, "breadcrumbs", "footer", "header", "pagination", "service-navigation", "summary-list", "task-list"), "a"},
			}
		},
		"apps": func(s *harness.Site) []page {
			pages := []page{{"swagger.js", s.AppPage("swagger.js"), "#operations-locks-delete_locks .execute"}}
			for _, app := range strings.Fields("react.jsx vue.js react-select.jsx radix.jsx shoelace.js virtual.jsx codemirror.js lexical.js monaco.js") {
				pages = append(pages, page{app, s.AppPage(app), "#app *, #app[role]"})
			}
			return pages
		},
	}
	for name, pagesOf := range groups {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := harness.NewAgent(t)
			tools := a.Daemon.Devtools(t)
			agreed, all := 0, 0
			for _, page := range pagesOf(a.Site) {
				a.Call("navigate", args{"url": page.url})
				a.Call("wait_for", args{"selector": page.ready})
				ours := snapshotControls(a.Call("read_page", args{"maxTokens": 1000000}))
				session := tools.Attach(page.url)
				theirs := chromiumControls(tools, session)
				tools.Send("", "Target.detachFromTarget", args{"sessionId": session}, nil)
				missing, extra := unmatchedControls(theirs, ours)
				// A control that only the snapshot has counts against it, too.
				same, count := len(theirs)-len(missing), max(len(theirs), len(ours))
				t.Logf("%s: %d of %d", page.name, same, count)
				if same < count {
					t.Logf("  only Chromium: %q\n  only Tabwire: %q", missing[:min(len(missing), 10)], extra[:min(len(extra), 10)])
				}
				agreed, all = agreed+same, all+count
			}
			t.Logf("%d of %d controls agree", agreed, all)
			if all == 0 || agreed*100 < all*99 {
				t.Error("that is under 99%")
			}
		})
	}
}
