package main

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/schema"
)

// commandTypes are the TypeScript types of every command, for the client and for plugins.
func commandTypes() string {
	found := interfaces{}
	for _, root := range []any{api.Response{}, api.Status{}, api.Event{}} {
		found.typeOf(schema.Of(reflect.TypeOf(root)))
	}
	var out strings.Builder
	out.WriteString("// Code generated from api by `go generate ./...`. DO NOT EDIT.\n\nexport interface Commands {\n")
	for _, c := range api.Commands() {
		fmt.Fprintf(&out, "%s  %q: { params: %s; result: %s };\n", comment(c.Summary), c.Name, found.typeOf(schema.Of(c.Params)), found.typeOf(schema.Of(c.Result)))
	}
	return out.String() + "}\n" + found.String()
}
