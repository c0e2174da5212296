// Package install prepares the person's own browsers: it writes the extension, and registers the native host.
package install

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/home"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/browser/bundle"
	"github.com/tabwire/tabwire/internal/browser/launch"
	"github.com/tabwire/tabwire/internal/browser/wire"
)

// HostCommand is the subcommand that a browser's manifest leads to.
const HostCommand = "native-host"

// Options say what to install.
type Options struct {
	Home   home.Dir
	Binary string
	// Browsers are the names of those to register with. Sandboxed ones are found besides.
	Browsers []string
	// ExtensionIDs may use the host too, such as a copy from a store.
	ExtensionIDs []string
}

// Install can be repeated. What it made is on record even if it fails midway.
func (s System) Install(options Options) (record Record, err error) {
	if record, err = Installed(options.Home); err != nil {
		return record, err
	}
	browsers, err := s.plan(options)
	if err != nil {
		return record, err
	}
	defer func() { err = errors.Join(err, record.save(options.Home)) }()
	for _, browser := range browsers {
		record.Browsers = append(slices.DeleteFunc(record.Browsers, func(b Browser) bool { return b.Name == browser.Name && b.Sandbox == browser.Sandbox }), browser)
		if err := record.writeExtension(browser); err != nil {
			return record, err
		}
		if err := s.register(&record, browser, options); err != nil {
			return record, err
		}
	}
	return record, nil
}

func (s System) plan(options Options) (browsers []Browser, err error) {
	names := slices.Sorted(maps.Keys(places))
	for _, name := range options.Browsers {
		if !slices.Contains(names, name) {
			return nil, api.Errorf(api.CodeBadRequest, "Tabwire does not know the browser %s.", words.Quote(name)).WithHint("Did you mean %q?", words.Nearest(name, names))
		}
	}
	for _, id := range options.ExtensionIDs {
		if !strings.ContainsAny(id, "@{") && (len(id) != 32 || strings.Trim(id, "abcdefghijklmnop") != "") {
			return nil, api.Errorf(api.CodeBadRequest, "%s is no extension id.", words.Quote(id)).WithHint("Copy it from the browser's extensions page.")
		}
	}
	for _, name := range names {
		family, sandboxes := launch.FamilyOf(name), s.sandboxes(name)
		for _, kind := range slices.Sorted(maps.Keys(sandboxes)) {
			browsers = append(browsers, Browser{Name: name, Family: family, Sandbox: kind, Extension: filepath.Join(sandboxes[kind], "tabwire-extension")})
		}
		if slices.Contains(options.Browsers, name) {
			manifest, key := s.registration(name, family, options.Home.Path("native"))
			browsers = append(browsers, Browser{Name: name, Family: family, Extension: Folder(options.Home, family), Manifest: manifest, Key: key})
		}
	}
	if len(browsers) == 0 {
		return nil, api.Errorf(api.CodeNoBrowser, "Tabwire found no browser.").WithHint("Name yours, as in: tabwire install --browser chrome")
	}
	return browsers, nil
}

// Folder is where the extension for the person's own browser is written.
func Folder(dir home.Dir, family bundle.Family) string {
	if family == bundle.Firefox {
		return dir.Extension() + "-firefox"
	}
	return dir.Extension()
}

// builds bundles each family once, since most browsers share one.
var builds = map[bundle.Family]func() ([]bundle.File, error){bundle.Chromium: buildOnce(bundle.Chromium), bundle.Firefox: buildOnce(bundle.Firefox)}

func buildOnce(family bundle.Family) func() ([]bundle.File, error) {
	return sync.OnceValues(func() ([]bundle.File, error) { return bundle.Files(bundle.Flavor{Family: family}) })
}

func (r *Record) writeExtension(browser Browser) error {
	files, err := builds[browser.Family]()
	if err != nil {
		return err
	}
	for _, file := range files {
		if err := r.write(filepath.Join(browser.Extension, file.Name), file.Content, 0o600); err != nil {
			return err
		}
	}
	if browser.Family != bundle.Firefox {
		return nil
	}
	archive, err := bundle.Zip(files)
	if err != nil {
		return err
	}
	return r.write(browser.Package(), archive, 0o600)
}

// hostManifest is what a browser reads to start a native host.
type hostManifest struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Path        string   `json:"path"`
	Type        string   `json:"type"`
	Origins     []string `json:"allowed_origins,omitempty"`
	Extensions  []string `json:"allowed_extensions,omitempty"`
}

func (s System) register(record *Record, browser Browser, options Options) error {
	if browser.Manifest == "" {
		return nil
	}
	name, script := s.launcher(options.Binary, string(options.Home))
	manifest := hostManifest{Name: wire.HostName, Description: "Tabwire", Path: options.Home.Path("native", name), Type: "stdio"}
	for _, id := range append([]string{bundle.FirefoxID, s.unpackedID(browser.Extension)}, options.ExtensionIDs...) {
		// Firefox's ids look like addresses or GUIDs, and Chromium's are letters.
		if isFirefoxID := strings.ContainsAny(id, "@{"); isFirefoxID && browser.Family == bundle.Firefox {
			manifest.Extensions = append(manifest.Extensions, id)
		} else if !isFirefoxID && browser.Family == bundle.Chromium {
			manifest.Origins = append(manifest.Origins, "chrome-extension://"+id+"/")
		}
	}
	content, err := json.MarshalIndent(manifest, "", "  ")
	if err == nil {
		err = errors.Join(record.write(manifest.Path, []byte(script), 0o700), record.write(browser.Manifest, content, 0o600))
	}
	if err == nil && browser.Key != "" {
		record.Keys = with(record.Keys, browser.Key)
		err = s.registry.set(browser.Key, browser.Manifest)
	}
	return err
}

// HostOf returns the program that the browser would start, by the same route.
func (s System) HostOf(browser Browser) (string, error) {
	if browser.Key != "" && s.registry.get(browser.Key) != browser.Manifest {
		return "", errors.New("the registry key " + browser.Key + " does not point to it")
	}
	content, err := os.ReadFile(browser.Manifest)
	if err != nil {
		return "", err
	}
	var manifest hostManifest
	if json.Unmarshal(content, &manifest) != nil || manifest.Name != wire.HostName {
		return "", errors.New(browser.Manifest + " is damaged")
	}
	if !slices.Contains(manifest.Extensions, bundle.FirefoxID) && !slices.Contains(manifest.Origins, "chrome-extension://"+s.unpackedID(browser.Extension)+"/") {
		return "", errors.New(browser.Manifest + " is for another copy of the extension")
	}
	return manifest.Path, nil
}

// Uninstall removes what is on record, and returns it. A folder that has since got other files stays.
func (s System) Uninstall(dir home.Dir) (removed []string, err error) {
	record, err := Installed(dir)
	if err != nil {
		return nil, err
	}
	note := func(what string, failure error) {
		if failure == nil {
			removed = append(removed, what)
		} else if !errors.Is(failure, fs.ErrNotExist) {
			err = errors.Join(err, failure)
		}
	}
	for _, key := range record.Keys {
		note(`HKEY_CURRENT_USER\`+key, s.registry.remove(key))
	}
	for _, file := range record.Files {
		note(file, os.Remove(file))
	}
	for _, folder := range slices.Backward(record.Folders) {
		if os.Remove(folder) == nil {
			removed = append(removed, folder+string(filepath.Separator))
		}
	}
	if err == nil {
		_ = os.Remove(recordPath(dir)) // there is none before the first install
	}
	return removed, err
}

// Refresh rewrites the extension's folders that an older binary wrote.
func Refresh(dir home.Dir) error {
	record, err := Installed(dir)
	for _, browser := range record.Browsers {
		if err == nil && builds[browser.Family] != nil && !bundle.IsCurrent(browser.Extension, bundle.Flavor{Family: browser.Family}) {
			err = errors.Join(record.writeExtension(browser), record.save(dir))
		}
	}
	// serve writes its own without a record.
	for _, family := range []bundle.Family{bundle.Chromium, bundle.Firefox} {
		if _, missing := os.Stat(filepath.Join(Folder(dir, family), "manifest.json")); missing == nil {
			err = errors.Join(err, bundle.Write(Folder(dir, family), bundle.Flavor{Family: family}))
		}
	}
	return err
}
