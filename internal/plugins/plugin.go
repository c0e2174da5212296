package plugins

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/pipe"
	"github.com/tabwire/tabwire/internal/base/words"
)

// maxToolName is what model APIs accept.
const maxToolName = 64

// Reserved are the subcommands that are not in the catalog.
var Reserved = strings.Fields(`up serve mcp status stop install uninstall pair doctor package native-host keygen keys audit version
	help completion call plugin daemon top run`)

// code is a plugin's script or program.
type code interface {
	// execute returns soon after the context ends.
	execute(ctx context.Context, start pipe.Start, send sender) (json.RawMessage, error)
	// placeOf gives the file and line where a key, such as name, is declared.
	placeOf(key string) string
}

// sender runs a command as the plugin's caller. It returns false once the call has ended.
type sender func(api.Step) (api.Response, bool)

// plugin is one that has been loaded and checked.
type plugin struct {
	code
	file, name, version string
	commands            []*pluginCommand
}

type pluginCommand struct {
	api.PluginCommand
	key    string
	params *params
}

// open also returns the paths of the files that the plugin imports.
func (h *Host) open(file string, isBundled bool) (loaded *plugin, imports []string, err error) {
	var manifest pipe.Manifest
	loaded, log := &plugin{file: file}, newLogger(h.log, file)
	if endsIn(file, programEndings) {
		loaded.code, manifest, err = openProgram(h.ctx, h.dir, file, log)
	} else {
		var built bundle
		if built, err = build(h.dir, file, isBundled); err == nil {
			loaded.code, manifest, err = openScript(h.ctx, built, log)
		}
		imports = built.imports
	}
	if err == nil {
		err = loaded.declare(manifest)
	}
	return loaded, imports, err
}

// CheckName refuses a name that no plugin may have.
func CheckName(name string) error {
	isBuiltIn := slices.ContainsFunc(api.Commands(), func(c api.Command) bool { return c.Tool == name || strings.HasPrefix(c.Name+".", name+".") })
	if isBuiltIn || slices.Contains(Reserved, name) {
		return fmt.Errorf("the name %q is already one of Tabwire's own; choose another", name)
	}
	return checkSpelling(name)
}

func checkSpelling(name string) error {
	if !regexp.MustCompile(`^[A-Za-z][\w-]*$`).MatchString(name) {
		return fmt.Errorf("the name %s must be a letter, followed by letters, digits, - or _", words.Quote(name))
	}
	return nil
}

func (p *plugin) declare(manifest pipe.Manifest) error {
	p.name, p.version = manifest.Name, manifest.Version
	if err := CheckName(p.name); err != nil {
		return fmt.Errorf("%s: %w", p.placeOf("name"), err)
	}
	if len(manifest.Commands) == 0 {
		return fmt.Errorf("%s: the plugin has no commands", p.placeOf("commands"))
	}
	for _, key := range slices.Sorted(maps.Keys(manifest.Commands)) {
		c, err := newCommand(p.name, key, manifest.Commands[key])
		if err != nil {
			return fmt.Errorf("%s: %w", p.placeOf(key), err)
		}
		p.commands = append(p.commands, c)
	}
	return nil
}

func newCommand(pluginName, key string, declared pipe.Declared) (c *pluginCommand, err error) {
	c = &pluginCommand{key: key, PluginCommand: api.PluginCommand{Name: pluginName + "." + key, Tool: pluginName + "_" + key, Description: declared.Description}}
	if _, isBuiltIn := api.Lookup(c.Tool); isBuiltIn {
		return nil, fmt.Errorf("the tool name %q is already one of Tabwire's own; choose another", c.Tool)
	}
	if len(c.Tool) > maxToolName {
		return nil, fmt.Errorf("the name %s is over %d characters", words.Quote(c.Name), maxToolName)
	}
	c.params, c.Params, err = newParams(declared.Params)
	return c, cmp.Or(checkSpelling(key), err)
}

// claim enters the plugin's names, or says which of them another has.
func (p *plugin) claim(holders map[string]string) (clash string) {
	keys := map[string]string{p.name: "name"}
	for _, c := range p.commands {
		keys[c.Tool] = c.key
	}
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		if holder := holders[name]; holder != "" {
			return fmt.Sprintf("%s: the name %q is already taken by %s; choose another", p.placeOf(keys[name]), name, holder)
		}
	}
	for name := range keys {
		holders[name] = p.file
	}
	return ""
}
