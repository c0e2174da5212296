package harness

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"time"

	esbuild "github.com/evanw/esbuild/pkg/api"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

// appBundles holds a function for each app in testdata/apps, which bundles it once.
var appBundles sync.Map

func bundleApp(file string) ([]esbuild.OutputFile, error) {
	build, _ := appBundles.LoadOrStore(file, sync.OnceValues(func() ([]esbuild.OutputFile, error) {
		result := esbuild.Build(esbuild.BuildOptions{
			EntryPoints: []string{filepath.Join("testdata", "apps", file)},
			Outfile:     "app.js",
			Bundle:      true,
			JSX:         esbuild.JSXAutomatic,
			Loader:      map[string]esbuild.Loader{".ttf": esbuild.LoaderDataURL},
			Define:      map[string]string{"process.env.NODE_ENV": `"production"`, "global": "globalThis"},
		})
		if len(result.Errors) > 0 {
			return nil, errors.New(result.Errors[0].Text + ` (has "npm ci" been run in e2e?)`)
		}
		return result.OutputFiles, nil
	}))
	return build.(func() ([]esbuild.OutputFile, error))()
}

// LoopbackOnly keeps a real page from loading anything from another host.
const LoopbackOnly = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"

// AppPage serves an app from testdata/apps and returns its URL.
func (s *Site) AppPage(file string) string {
	s.T.Helper()
	return s.Page(s.AppMarkup(file), "Content-Security-Policy", LoopbackOnly)
}

func (s *Site) AppMarkup(file string) string {
	s.T.Helper()
	outputs, err := bundleApp(file)
	expect.OK(s.T, err)
	var styles, scripts string
	for _, output := range outputs {
		path := "/" + file + "/" + filepath.Base(output.Path)
		kind := "text/javascript"
		if strings.HasSuffix(path, ".css") {
			kind, styles = "text/css", fmt.Sprintf(`<link rel=stylesheet href=%q>`, path)
		} else {
			scripts = fmt.Sprintf(`<script src=%q></script>`, path)
		}
		s.Mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", kind)
			_, _ = w.Write(output.Contents)
		})
	}
	return styles + `<div id=app></div>` + scripts
}

func (a *Agent) OpenApp(file string) {
	a.T.Helper()
	a.Call("navigate", Args{"url": a.AppPage(file)})
	a.Call("wait_for", Args{"selector": "#app *, #app[role]"})
}

// AppHolds waits until the app's own state is the wanted one. A map names only the keys that matter.
func (a *Agent) AppHolds(wanted any) {
	a.T.Helper()
	var want any
	encoded, err := json.Marshal(wanted)
	expect.OK(a.T, errors.Join(err, json.Unmarshal(encoded, &want)))
	for deadline := time.Now().Add(expect.Patience / 12); ; time.Sleep(50 * time.Millisecond) {
		var got any
		state := a.Call("javascript_tool", Args{"expression": "JSON.parse(JSON.stringify(state()))"})
		expect.OK(a.T, json.Unmarshal([]byte(state), &got))
		if fields, isMap := got.(map[string]any); isMap {
			for key := range fields {
				if _, matters := want.(map[string]any)[key]; !matters {
					delete(fields, key)
				}
			}
		}
		if reflect.DeepEqual(got, want) {
			return
		}
		if time.Now().After(deadline) {
			a.T.Fatalf("the app holds\n%s\nand should hold\n%s", state, encoded)
		}
	}
}
