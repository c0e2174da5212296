// Package mcpjson reads mcp.json, in the forms that MCP clients write it.
package mcpjson

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/home"
	"github.com/tabwire/tabwire/internal/base/schema"
	"github.com/tabwire/tabwire/internal/base/words"
)

const configHint = `Correct it. The form is {"mcpServers": {"NAME": {"command": "...", "args": []}}}.`

type object = map[string]json.RawMessage

// Read returns nothing for a file that is missing.
func Read(path string) ([]byte, error) {
	content, err := home.ReadWritten(path)
	if err != nil {
		return nil, api.Errorf(api.CodeBadConfig, "%v", err).WithHint("Make it one file that Tabwire may read.")
	}
	return content, nil
}

// ParseConfig fails only for a fault in the file as a whole. A fault in an entry is its spec's problem.
func ParseConfig(path string, content []byte) (map[string]Spec, error) {
	f := file{entries: object{}}
	var err error
	if f.text, err = schema.Written(content); f.text != nil {
		err = f.read()
	}
	if err != nil {
		return nil, api.Errorf(api.CodeBadConfig, "%s, %v", path, err).WithHint(configHint)
	}
	specs := map[string]Spec{}
	for name, raw := range f.entries {
		specs[name] = newSpec(name, raw, filepath.Dir(path))
		if problem := specs[name].Problem; problem != nil {
			problem.Hint += fmt.Sprintf(" It is on line %d.", f.lineOf(raw))
		}
	}
	return specs, nil
}

// file gathers the entries from wherever a client keeps them.
type file struct {
	text    []byte
	entries object
	hasList bool
}

func (f *file) lineOf(part []byte) int { return words.LineAt(f.text, bytes.Index(f.text, part)) }

func (f *file) fault(name, why string) error {
	return fmt.Errorf("line %d: %s %s", f.lineOf(fmt.Appendf(nil, "%q", name)), words.Quote(name), why)
}

func (f *file) read() error {
	var top object
	if json.Unmarshal(f.text, &top) != nil {
		return fmt.Errorf("line %d: an object belongs here", f.lineOf(bytes.TrimSpace(f.text)))
	} else if err := f.search(top); err != nil || f.hasList {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(top)) {
		if name != "$schema" && name != "inputs" {
			return f.fault(name, "is no list of servers, and the file has none")
		}
	}
	return nil
}

func (f *file) search(settings object) error {
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		var inner object
		isObject := json.Unmarshal(settings[name], &inner) == nil
		var err error
		switch key := folded(name); {
		case slices.Contains([]string{"mcpservers", "servers", "mcp.servers", "contextservers"}, key):
			if err = f.add(inner); !isObject {
				err = f.fault(name, "must be an object, with each server under its name")
			}
		case key == "mcp" && isObject:
			err = f.search(inner)
		case isEntry(inner):
			err = f.fault(name, `is outside "mcpServers"; check the braces`)
		case mayLimit(name, settings[name]):
			err = f.fault(name, `is not applied there; put "disabled" or "disabledTools" in the entry of each server that it is for`)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isEntry(o object) bool { return o["command"] != nil || o["url"] != nil || o["wasm"] != nil }

func (f *file) add(servers object) error {
	f.hasList = true
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		if f.entries[name] != nil {
			return f.fault(name, "is in two lists of servers; keep one")
		} else if servers[name][0] != '{' && mayLimit(name, servers[name]) {
			return f.fault(name, "is outside the entry of its server; check the braces")
		}
		f.entries[name] = servers[name]
	}
	return nil
}
