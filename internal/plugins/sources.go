package plugins

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tabwire/tabwire/api"
	bundled "github.com/tabwire/tabwire/plugins"
)

var (
	scriptEndings  = []string{".ts", ".js", ".mts", ".mjs"}
	programEndings = []string{".plugin", ".plugin.exe"}
)

// source is a plugin's file, and what has become of it.
type source struct {
	file      string
	isBundled bool
	// name is the one that it last had, or else its file's.
	name string
	// stamps tell when the file, or one that it imports, has changed. They are by path.
	stamps    map[string]string
	isLoading bool
	// retryAt is set after a build that failed, since a missing import has no stamp.
	retryAt time.Time
	plugin  *plugin
	// failure is why it did not load. problem is that, or else a clash with another.
	failure, problem string
}

func bundledSources() (all []*source) {
	for _, name := range bundled.Names {
		all = append(all, &source{file: name + ".ts", isBundled: true, name: name})
	}
	return all
}

func endsIn(file string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(strings.ToLower(file), ending) })
}

// FilesIn lists a folder's plugins. Editors' drafts, type declarations and shared code are none.
func FilesIn(dir string) (files []string) {
	entries, _ := os.ReadDir(dir) // there may be no folder
	for _, entry := range entries {
		name := entry.Name()
		isHidden := strings.ContainsAny(name[:1], "._#~") || strings.HasSuffix(name, ".d.ts")
		if !entry.IsDir() && !isHidden && (endsIn(name, scriptEndings) || endsIn(name, programEndings)) {
			files = append(files, name)
		}
	}
	return files
}

func stampOf(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano(), info.Mode())
}

func (s *source) isStale() bool {
	for path, stamp := range s.stamps {
		if stampOf(path) != stamp {
			return true
		}
	}
	return s.stamps == nil || !s.retryAt.IsZero() && time.Now().After(s.retryAt)
}

func (s *source) commands() []*pluginCommand {
	if s.plugin == nil || s.problem != "" {
		return nil
	}
	return s.plugin.commands
}

func (s *source) describe() api.Plugin {
	described := api.Plugin{Name: s.name, File: s.file, Bundled: s.isBundled, Loading: s.isLoading, Error: s.problem}
	if s.plugin != nil {
		described.Version = s.plugin.version
	}
	for _, c := range s.commands() {
		described.Commands = append(described.Commands, c.PluginCommand)
	}
	return described
}

// scan starts to load what is new or has changed, and drops what has gone.
func (h *Host) scan() {
	files, before := FilesIn(h.dir), len(h.sources)
	h.sources = slices.DeleteFunc(h.sources, func(s *source) bool { return !s.isBundled && !slices.Contains(files, s.file) })
	if len(h.sources) < before {
		h.settleNames()
	}
	for _, file := range files {
		if !slices.ContainsFunc(h.sources, func(s *source) bool { return !s.isBundled && s.file == file }) {
			name, _, _ := strings.Cut(file, ".")
			h.sources = append(h.sources, &source{file: file, name: name})
		}
	}
	for _, s := range h.sources {
		if !s.isBundled && s.isStale() {
			h.load(s)
		}
	}
}

// load works in the background, so that one slow plugin holds up no other.
func (h *Host) load(s *source) {
	if s.isLoading {
		return
	}
	path := filepath.Join(h.dir, s.file)
	s.isLoading, s.stamps, s.retryAt = true, map[string]string{path: stampOf(path)}, time.Time{}
	go func() {
		loaded, imports, err := h.open(s.file, s.isBundled)
		h.mu.Lock()
		defer h.mu.Unlock()
		for _, path := range imports {
			s.stamps[path] = cmp.Or(s.stamps[path], stampOf(path))
		}
		if _, isUnbuilt := errors.AsType[buildError](err); isUnbuilt {
			s.retryAt = time.Now().Add(scanEvery)
		}
		s.isLoading, s.failure = false, ""
		if err != nil {
			s.plugin, s.failure = nil, api.AsError(err).Message
		} else {
			h.adopt(s, loaded)
		}
		h.settleNames()
		close(h.changed)
		h.changed = make(chan struct{})
	}()
}

func (h *Host) adopt(s *source, loaded *plugin) {
	// A plugin that changes its name gets in line behind whoever has that name.
	if at := slices.Index(h.sources, s); at >= 0 && s.plugin != nil && s.name != loaded.name {
		h.sources = append(slices.Delete(h.sources, at, at+1), s)
	}
	s.plugin, s.name = loaded, loaded.name
	if !s.isBundled {
		h.log.Info("plugin loaded", "file", s.file, "name", s.name, "version", loaded.version)
	}
}

// settleNames gives each name and tool name to the first that claims it.
func (h *Host) settleNames() {
	holders := map[string]string{}
	for _, s := range h.sources {
		if s.isBundled {
			holders[s.name] = "a plugin that comes with Tabwire"
			s.problem = s.failure
			continue
		}
		problem := s.failure
		if s.plugin != nil {
			problem = s.plugin.claim(holders)
		}
		if problem != "" && problem != s.problem {
			h.log.Warn("plugin not loaded", "error", problem)
		}
		s.problem = problem
	}
}
