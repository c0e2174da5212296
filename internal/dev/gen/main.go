// Command gen writes the files that derive from Go declarations.
package main

import (
	"log"
	"os"
)

//go:generate go run .

// outputs maps a path, relative to this folder, to its content.
func outputs() map[string]string {
	return map[string]string{
		"../../../extension/base/wire.gen.ts":         wireTypes(),
		"../../../sdk/typescript/src/commands.gen.ts": commandTypes(),
		"../../../plugins/commands.gen.d.ts":          commandTypes(),
		"../../../sdk/typescript/src/methods.gen.ts":  clientMethods(),
		"../../../docs/commands.md":                   reference(),
	}
}

func main() {
	for path, content := range outputs() {
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
