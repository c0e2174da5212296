// Package api declares Tabwire's commands, their parameters and results, and its error codes.
// REST, OpenAPI, the MCP tools, the CLI and the command reference all derive from it.
//
// Later releases add commands and struct fields, so write struct literals with field names.
package api

import (
	"reflect"
	"slices"
	"strings"
)

// Scope is a right that a key can hold.
type Scope string

// The scopes. Each command needs one; ScopeFiles is needed in addition for local paths.
const (
	ScopeRead        Scope = "read"
	ScopeAct         Scope = "act"
	ScopeEvaluate    Scope = "evaluate"
	ScopeCookies     Scope = "cookies"
	ScopeClipboard   Scope = "clipboard"
	ScopeDownloads   Scope = "downloads"
	ScopeHistory     Scope = "history"
	ScopeBookmarks   Scope = "bookmarks"
	ScopeFiles       Scope = "files"
	ScopeAgents      Scope = "agents"
	ScopeNative      Scope = "native"
	ScopeTraffic     Scope = "traffic"
	ScopeCredentials Scope = "credentials"
	ScopeAdmin       Scope = "admin"
)

// Command describes one command.
type Command struct {
	Name string
	// Tool is the MCP tool's name. REST accepts it in place of Name.
	Tool string
	// Group selects the tool in `tabwire mcp --tools`. GroupDefault is offered unasked.
	Group   string
	Summary string
	// Scope is empty for a command whose steps are each checked instead.
	Scope Scope
	// ReadOnly says that the command changes nothing in the browser.
	ReadOnly bool
	// Args lists the parameters that the CLI takes by position.
	Args []string
	// Params and Result are struct types.
	Params, Result reflect.Type
}

// GroupDefault is the group of the MCP tools that are offered by default.
const GroupDefault = "default"

// Def is a command together with its parameter and result types.
type Def[P, R any] struct{ Command }

var declared []Command

func declare[P, R any](c Command) Def[P, R] {
	c.Params, c.Result = reflect.TypeFor[P](), reflect.TypeFor[R]()
	if c.Tool == "" {
		c.Tool = strings.ReplaceAll(c.Name, ".", "_")
	}
	if c.Group == "" {
		c.Group = GroupDefault
	}
	declared = append(declared, c)
	return Def[P, R]{c}
}

// Commands returns the built-in commands, sorted by name.
func Commands() []Command {
	return slices.SortedFunc(slices.Values(declared), func(a, b Command) int { return strings.Compare(a.Name, b.Name) })
}

// Lookup finds a built-in command by its name or its tool name.
func Lookup(name string) (Command, bool) {
	for _, c := range declared {
		if c.Name == name || c.Tool == name {
			return c, true
		}
	}
	return Command{}, false
}
