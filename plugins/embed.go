// Package plugins holds the source of the bundled plugins, and what a new plugin starts from.
// It is a part of the tabwire binary, and no API for other programs.
package plugins

import (
	"embed"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// Names are those of the bundled plugins, each of which is NAME.ts.
var Names = []string{"x", "wechat"}

// Source has those, with what they import.
//
//go:embed *.ts posting
var Source embed.FS

// Template is a first plugin of that name.
func Template(name string) string {
	source, _ := Source.ReadFile("template.ts") // it is embedded
	return strings.Replace(string(source), `"template"`, `"`+name+`"`, 1)
}

// WriteTypes puts the type declarations into a plugins folder, which it creates.
func WriteTypes(dir string) error {
	err := os.MkdirAll(dir, 0o700)
	for _, name := range []string{"tabwire.d.ts", "commands.gen.d.ts"} {
		content, _ := Source.ReadFile(name) // it is embedded
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	return err
}
