package main

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/schema"
)

const referenceIntro = `<!-- Generated from the api package by "go generate ./...". -->
# Commands

Each command is a CLI subcommand, a REST call and an MCP tool. [Connecting an agent](connect.md) shows the three forms, and
[Pages](pages.md) explains snapshots, refs and effects. On the command line a parameter is a flag in kebab case
(` + "`--max-tokens`" + `). Required parameters are bold.
`

// shared are the groups of fields that many commands embed. Each is listed once.
var shared = []struct {
	name string
	of   reflect.Type
}{
	{"Target", reflect.TypeFor[api.Target]()},
	{"Page", reflect.TypeFor[api.Page]()},
	{"Action", reflect.TypeFor[api.ActionResult]()},
	{"Effects", reflect.TypeFor[api.Effects]()},
}

func reference() string {
	var out strings.Builder
	out.WriteString(referenceIntro)
	out.WriteString("\n| Command | MCP tool | MCP group | Scope |\n|---|---|---|---|\n")
	for _, c := range api.Commands() {
		scope := string(c.Scope)
		if scope == "" {
			scope = "each step's"
		}
		fmt.Fprintf(&out, "| [%s](#%s) | `%s` | %s | %s |\n", c.Name, strings.ReplaceAll(c.Name, ".", ""), c.Tool, c.Group, scope)
	}
	out.WriteString("\n## Shared fields\n")
	for _, group := range shared {
		fmt.Fprintf(&out, "\n### %s\n%s", group.name, fieldTable("Field", group.of))
	}
	for _, c := range api.Commands() {
		usage := strings.ReplaceAll(c.Name, ".", " ")
		for _, arg := range c.Args {
			usage += " " + strings.ToUpper(arg)
		}
		fmt.Fprintf(&out, "\n## %s\n\n%s `tabwire %s`\n%s%s", c.Name, c.Summary, usage, fieldTable("Parameter", c.Params), fieldTable("Result", c.Result))
	}
	return out.String()
}

func fieldTable(heading string, t reflect.Type) string {
	var rows, links string
	listed := map[string]bool{}
	for _, group := range shared {
		embedded, ok := t.FieldByName(group.of.Name())
		fields := schema.Of(group.of).Fields
		if !ok || !embedded.Anonymous || listed[fields[0].Name] {
			continue
		}
		for _, f := range fields {
			listed[f.Name] = true
		}
		links += fmt.Sprintf("| [%s](#%s) fields | | |\n", group.name, strings.ToLower(group.name))
	}
	for _, f := range schema.Of(t).Fields {
		if listed[f.Name] {
			continue
		}
		name := "`" + f.Name + "`"
		if (f.Required || f.Or != "") && heading == "Parameter" {
			name = "**" + name + "**"
		}
		rows += fmt.Sprintf("| %s | %s | %s |\n", name, typeName(f.Schema), f.Doc)
	}
	if rows+links == "" {
		return ""
	}
	return "\n| " + heading + " | Type | |\n|---|---|---|\n" + rows + links
}

func typeName(s *schema.Schema) string {
	switch {
	case s.Enum != nil:
		return strings.Join(s.Enum, ", ")
	case s.Type == "":
		return "any"
	case s.Type == "array" && s.Max != nil:
		return fmt.Sprintf("up to %.0f of %s", *s.Max, typeName(s.Items))
	case s.Type == "array":
		return "list of " + typeName(s.Items)
	case s.Min != nil && s.Max != nil:
		return fmt.Sprintf("%s, %.0f to %.0f", s.Type, *s.Min, *s.Max)
	case s.Fields != nil:
		names := make([]string, len(s.Fields))
		for i, f := range s.Fields {
			names[i] = f.Name
		}
		return "{" + strings.Join(names, ", ") + "}"
	}
	return s.Type
}
