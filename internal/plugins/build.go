package plugins

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	esbuild "github.com/evanw/esbuild/pkg/api"

	"github.com/tabwire/tabwire/internal/base/words"
	bundled "github.com/tabwire/tabwire/plugins"
)

// exportsName is the global that holds what a bundle exports.
const exportsName = "tabwireExports"

// bundle is a script with all that it imports, as the engine can run it.
type bundle struct {
	dir, file, source, script string
	isBundled                 bool
	imports                   []string
}

// buildError is a syntax error or a missing import.
type buildError struct{ error }

var loaders = map[string]esbuild.Loader{".ts": esbuild.LoaderTS, ".mts": esbuild.LoaderTS, ".js": esbuild.LoaderJS, ".mjs": esbuild.LoaderJS, ".json": esbuild.LoaderJSON}

func build(dir, file string, isBundled bool) (bundle, error) {
	b := bundle{dir: dir, file: file, isBundled: isBundled}
	var mu sync.Mutex
	load := func(args esbuild.OnLoadArgs) (esbuild.OnLoadResult, error) {
		content, err := os.ReadFile(args.Path)
		name, _ := filepath.Rel(dir, args.Path) // both are absolute
		if isBundled {
			content, err = fs.ReadFile(bundled.Source, filepath.ToSlash(name))
		}
		if err == nil {
			if content, err = words.AsUTF8(content); err != nil {
				err = fmt.Errorf("%s, %w", name, err)
			}
		}
		text := string(content)
		mu.Lock()
		defer mu.Unlock()
		if b.imports = append(b.imports, args.Path); len(b.imports) == 1 {
			b.source = text
		}
		return esbuild.OnLoadResult{Contents: &text, Loader: loaders[strings.ToLower(filepath.Ext(args.Path))]}, err
	}
	result := esbuild.Build(esbuild.BuildOptions{
		EntryPoints: []string{"./" + file}, AbsWorkingDir: dir, Outfile: "bundle.js", Bundle: true, Format: esbuild.FormatIIFE, GlobalName: exportsName,
		// The engine has async functions, but not the later async generators.
		Target: esbuild.ES2022, Supported: map[string]bool{"async-generator": false, "for-await": false, "dynamic-import": false},
		Sourcemap: esbuild.SourceMapInline, SourcesContent: esbuild.SourcesContentExclude, TsconfigRaw: "{}", LogLevel: esbuild.LogLevelSilent,
		Plugins: []esbuild.Plugin{{Name: "files", Setup: func(on esbuild.PluginBuild) {
			on.OnLoad(esbuild.OnLoadOptions{Filter: `(?i)\.(m?[jt]s|json)$`}, load)
			if isBundled {
				on.OnResolve(esbuild.OnResolveOptions{Filter: "."}, func(args esbuild.OnResolveArgs) (esbuild.OnResolveResult, error) {
					return esbuild.OnResolveResult{Path: bundledPath(args)}, nil
				})
			}
		}}},
	})
	if len(result.Errors) > 0 {
		return b, buildError{describeProblem(file, result.Errors[0])}
	}
	b.script = string(result.OutputFiles[0].Contents)
	return b, nil
}

// bundledPath places the bundled files in the plugins folder, where they are not.
func bundledPath(args esbuild.OnResolveArgs) string {
	if path.Ext(args.Path) == "" {
		args.Path += ".ts"
	}
	return filepath.Join(args.ResolveDir, args.Path)
}

func describeProblem(file string, problem esbuild.Message) error {
	switch {
	case strings.HasPrefix(problem.Text, "Top-level await"):
		problem.Text = "await must be inside an async function, such as init"
	case strings.HasPrefix(problem.Text, "Could not resolve"):
		problem.Text += "; a plugin can import files and installed packages, but not Node's own modules"
	}
	if at := problem.Location; at != nil {
		return fmt.Errorf("%s:%d:%d: %s", at.File, at.Line, at.Column+1, problem.Text)
	}
	return errors.New(file + ": " + problem.Text)
}
