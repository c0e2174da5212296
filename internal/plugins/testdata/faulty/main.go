package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/tabwire/tabwire/plugin"
)

type params struct {
	Fault string `json:"fault"`
}

var missing map[string]int

func run(c *plugin.Context, p params) (json.RawMessage, error) {
	switch fmt.Println("last words"); p.Fault {
	case "exit":
		os.Exit(3)
	case "panic":
		missing["a"] = 1
	}
	return c.Send(p.Fault, p)
}

func main() {
	plugin.Serve(plugin.Plugin{Name: "faulty", Commands: map[string]plugin.Command{"go": plugin.Define("", run)}})
}
