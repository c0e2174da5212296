package config

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/tabwire/tabwire/internal/base/sites"
)

// File follows config.toml, so that a limit holds from the call after it was saved.
type File struct {
	path string

	mu sync.Mutex
	// file and folder are as they were when the file was last read. A misnamed copy changes only the folder.
	file, folder fs.FileInfo
	settings     Config
	limits       sites.Limits
	err          error
}

// Follow reads the file for the first time.
func Follow(path string) (*File, error) {
	settings, err := Load(path)
	return &File{path: path, settings: settings, limits: settings.Safety.Limits()}, err
}

// Check reads the file again if it has changed. While it is broken, the last good settings stay.
func (f *File) Check() error {
	file, _ := os.Stat(f.path) // it may be missing
	folder, _ := os.Stat(filepath.Dir(f.path))
	f.mu.Lock()
	defer f.mu.Unlock()
	if isUnchanged(f.file, file) && isUnchanged(f.folder, folder) {
		return f.err
	}
	f.file, f.folder = file, folder
	settings, err := Load(f.path)
	// An editor that is saving the file removes or empties it for a moment.
	if after, _ := os.Stat(f.path); err == nil && file != nil && file.Size() > 0 && isUnchanged(file, after) {
		f.settings, f.limits = settings, settings.Safety.Limits()
	}
	f.err = err
	return err
}

func isUnchanged(old, now fs.FileInfo) bool {
	if old == nil || now == nil {
		return old == now
	}
	return old.ModTime().Equal(now.ModTime()) && old.Size() == now.Size() && old.Mode() == now.Mode()
}

// Settings are those of the last Check.
func (f *File) Settings() Config {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.settings
}

// Limits are the site rules that every caller starts from now.
func (f *File) Limits() sites.Limits {
	_ = f.Check() // the gate refuses calls while the file is broken
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.limits
}
