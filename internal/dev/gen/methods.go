package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/api"
)

const methodsHead = "// Code generated from api by `go generate ./...`. DO NOT EDIT.\n" + `
import type { Arguments, Method, Result } from "./call.js";
import type { Commands } from "./commands.gen.js";

export abstract class Methods {
  abstract send<Name extends string>(command: Name, ...rest: Arguments<Name>): Promise<Result<Name>>;

  #method<Name extends keyof Commands>(command: Name): Method<Name> {
    return (...rest) => this.send(command, ...rest);
  }

`

// clientMethods is the base class of the TypeScript client, with a method for each command.
func clientMethods() string {
	families := map[string][]api.Command{}
	for _, c := range api.Commands() {
		family, _, _ := strings.Cut(c.Name, ".")
		families[family] = append(families[family], c)
	}
	var out strings.Builder
	for _, family := range slices.Sorted(maps.Keys(families)) {
		out.WriteString(familyField(family, families[family]))
	}
	return methodsHead + out.String() + "}\n"
}

// familyField is a method, an object of methods or, for a name such as query, both.
func familyField(family string, commands []api.Command) string {
	var doc, own, verbs string
	for _, c := range commands {
		method := fmt.Sprintf("this.#method(%q)", c.Name)
		if _, verb, isNested := strings.Cut(c.Name, "."); isNested {
			verbs += fmt.Sprintf("  %s    %s: %s,\n", comment(c.Summary), verb, method)
		} else {
			doc, own = comment(c.Summary), method
		}
	}
	value := "{\n" + verbs + "  }"
	if verbs == "" {
		value = own
	} else if own != "" {
		value = fmt.Sprintf("Object.assign(%s, %s)", own, value)
	}
	return fmt.Sprintf("%s  readonly %s = %s;\n", doc, family, value)
}
