// Command tabwire lets AI agents use a real browser.
package main

import (
	"os"

	"github.com/tabwire/tabwire/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
