package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tabwire/tabwire/internal/base/home"
	"github.com/tabwire/tabwire/internal/browser/bundle"
)

// Record lists all that installs have made, so that exactly that can be removed.
type Record struct {
	Browsers []Browser `json:"browsers"`
	Files    []string  `json:"files"`
	// Folders are those that did not exist before, outermost first.
	Folders []string `json:"folders"`
	Keys    []string `json:"registryKeys,omitempty"`
}

// Browser is one browser that the extension was prepared for.
type Browser struct {
	Name   string        `json:"name"`
	Family bundle.Family `json:"family"`
	// Sandbox is "snap" or "Flatpak" for a browser that has no Manifest, and is paired by code.
	Sandbox   string `json:"sandbox,omitempty"`
	Extension string `json:"extension"`
	Manifest  string `json:"manifest,omitempty"`
	Key       string `json:"registryKey,omitempty"`
}

// Package is the path of the extension as one file, which is how Firefox keeps it.
func (b Browser) Package() string { return b.Extension + ".xpi" }

func recordPath(dir home.Dir) string { return dir.Path("installed.json") }

// Installed reads the record, which is empty before the first install.
func Installed(dir home.Dir) (record Record, err error) {
	content, err := os.ReadFile(recordPath(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return record, nil
	}
	if err == nil && json.Unmarshal(content, &record) != nil {
		err = fmt.Errorf("%s is damaged; delete it, and run tabwire install again", recordPath(dir))
	}
	return record, err
}

func (r *Record) save(dir home.Dir) error {
	content, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(recordPath(dir), content, 0o600)
}

func (r *Record) write(path string, content []byte, mode fs.FileMode) error {
	if err := r.makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	r.Files = with(r.Files, path)
	return os.WriteFile(path, content, mode)
}

func (r *Record) makeFolder(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
		return err
	}
	if err := r.makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	r.Folders = with(r.Folders, path)
	return os.Mkdir(path, 0o700)
}

func with(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
