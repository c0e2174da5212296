// Package config reads config.toml.
package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
)

// Config is the owner's settings.
type Config struct {
	Safety  Safety `toml:"safety"`
	Browser struct {
		Name     string   `toml:"name"`
		Path     string   `toml:"path"`
		Headless bool     `toml:"headless"`
		Args     []string `toml:"args"`
	} `toml:"browser"`
	Server struct {
		Hosts []string `toml:"hosts"`
		// WebSocket is false to have the extension reach the daemon only through the native host.
		WebSocket bool `toml:"websocket"`
	} `toml:"server"`
	Native struct {
		// Allow is nil for this system's clipboard and paste helpers.
		Allow []string `toml:"allow"`
	} `toml:"native"`
	// Features are for web pages. The settings page overrides them.
	Features struct {
		BrowserInteraction bool `toml:"browserInteraction"`
		Screenshots        bool `toml:"screenshots"`
	} `toml:"features"`
	Providers []Provider `toml:"providers"`
	Fleet     Fleet      `toml:"fleet"`

	// Ignored lists the unknown keys under [features], which other hosts of the same API have.
	Ignored []string `toml:"-"`
}

// Load reads the file. A missing one gives the defaults.
func Load(path string) (Config, error) {
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Config{}, broken(path, 0, err.Error())
	}
	return parse(path, content)
}

func parse(path string, content []byte) (Config, error) {
	config := Config{Safety: Safety{Confirm: Ask, Evaluate: true, TrustedSites: []string{"localhost", "127.0.0.1", "[::1]"}}}
	config.Server.WebSocket = true
	content = words.AsUTF8(content)
	err := toml.NewDecoder(bytes.NewReader(content)).DisallowUnknownFields().Decode(&config)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		if err = config.sortOut(path, unknown.Errors); err != nil {
			return config, err
		}
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		// Text that was copied from a web page has them, and they cannot be seen.
		if lines := strings.Split(string(content), "\n"); line > 0 && line <= len(lines) && strings.Contains(lines[line-1], "\u00a0") {
			return config, broken(path, line, "it has a no-break space; type its spaces again")
		}
		return config, broken(path, line, explain(syntax))
	}
	if err != nil {
		return config, broken(path, 0, strings.TrimPrefix(err.Error(), "toml: "))
	}
	if err := config.checkProviders(path); err != nil {
		return config, err
	}
	if why := cmp.Or(config.Safety.normalize(), config.Fleet.normalize()); why != "" {
		return config, broken(path, 0, why)
	}
	return config, nil
}

// sortOut refuses unknown settings: a misspelt "evaluate = false" must not pass for a safeguard.
func (c *Config) sortOut(path string, unknown []toml.DecodeError) error {
	for _, entry := range unknown {
		name := strings.ToLower(strings.Join(entry.Key(), "."))
		if strings.HasPrefix(name, "features.") {
			c.Ignored = append(c.Ignored, name)
			continue
		}
		line, _ := entry.Position()
		names, _ := settings()
		return broken(path, line, fmt.Sprintf("there is no setting %s; did you mean %q?", words.Quote(name), words.Nearest(name, names)))
	}
	return nil
}

func explain(err *toml.DecodeError) string {
	_, kinds := settings()
	name := strings.ToLower(strings.Join(err.Key(), "."))
	if kind, known := kinds[name]; known && strings.Contains(err.Error(), "cannot") {
		forms := map[reflect.Kind]string{
			reflect.Bool: "true or false, without quotes", reflect.String: "text in quotes", reflect.Int: "a whole number", reflect.Map: "a table of texts in quotes", reflect.Slice: `a list such as ["a", "b"]`,
		}
		return name + " must be " + forms[kind]
	}
	return strings.TrimPrefix(err.Error(), "toml: ")
}

func settings() (names []string, kinds map[string]reflect.Kind) {
	kinds = map[string]reflect.Kind{}
	for section := range reflect.TypeFor[Config]().Fields() {
		table := section.Type
		if table.Kind() == reflect.Slice {
			table = table.Elem()
		}
		if table.Kind() != reflect.Struct {
			continue
		}
		for field := range table.Fields() {
			name := strings.ToLower(section.Tag.Get("toml") + "." + field.Tag.Get("toml"))
			names, kinds[name] = append(names, name), field.Type.Kind()
		}
	}
	return names, kinds
}

func broken(path string, line int, why string) error {
	if line > 0 {
		path = fmt.Sprintf("%s, line %d", path, line)
	}
	return api.Errorf(api.CodeBadConfig, "%s: %s", path, why).
		WithHint("Correct the file, or move it away to use the defaults. A Windows path needs 'single quotes'.")
}
