package routines

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/schema"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/browser"
)

type object = map[string]any

func objectOf(params json.RawMessage) object {
	var decoded object
	decoder := json.NewDecoder(bytes.NewReader(params))
	if decoder.UseNumber(); decoder.Decode(&decoded) != nil || decoded == nil {
		return object{}
	}
	return decoded
}

// slot is a place in a step's parameters that names an element.
type slot struct {
	in object
	// names has the parameter for each part of a target that the slot has.
	names map[string]string
}

var (
	ownTarget   = map[string]string{"ref": "ref", "selector": "selector", "role": "role", "name": "name", "within": "within", "x": "x", "y": "y"}
	destination = map[string]string{"ref": "toRef", "selector": "toSelector", "name": "toName", "within": "toWithin", "x": "toX", "y": "toY"}
	formField   = map[string]string{"ref": "ref", "selector": "selector", "name": "label", "within": "within"}
)

func slotsOf(command string, params object) (slots []slot) {
	c, isBuiltIn := api.Lookup(command)
	has := func(name string) bool {
		_, isThere := schema.Of(c.Params).Field(name)
		return isThere
	}
	if !isBuiltIn {
		return nil
	} else if has("ref") {
		own := slot{params, map[string]string{}}
		for part := range ownTarget {
			// Beside dx, x and y are a position to scroll to.
			if has(part) && (len(part) > 1 || !has("dx")) {
				own.names[part] = part
			}
		}
		slots = append(slots, own)
	}
	if has("toRef") {
		slots = append(slots, slot{params, destination})
	}
	fields, _ := params["fields"].([]any)
	for _, field := range fields {
		if field, isObject := field.(object); isObject {
			slots = append(slots, slot{field, formField})
		}
	}
	return slots
}

func (s slot) get(part string) string {
	text, _ := s.in[s.names[part]].(string)
	return text
}

func (s slot) isEmpty() bool {
	return s.get("ref")+s.get("selector")+s.get("role")+s.get("name") == "" && s.in[s.names["x"]] == nil
}

// ledTo reports whether this is the target that the page was given.
func (s slot) ledTo(found browser.Found) bool {
	digits := func(ref string) string { return strings.TrimLeft(strings.Trim(ref, "[]@ "), "eE0") }
	given := found.Given
	x, isPoint := s.in[s.names["x"]].(json.Number)
	at, _ := x.Float64() // the call has decoded it
	return digits(s.get("ref")) == digits(given.Ref) && s.get("selector") == given.Selector && s.get("name") == given.Name &&
		s.get("within") == given.Within && isPoint == (given.X != nil) && (!isPoint || at == *given.X)
}

// makeLasting names the element as it will be found on another day. isInput reports a text that has an input's example.
func (s slot) makeLasting(all []browser.Found, isInput func(string) bool) (places api.Places, err error) {
	at := slices.IndexFunc(all, s.ledTo)
	if s.isEmpty() || at < 0 && s.get("ref") == "" {
		return places, nil
	}
	if at < 0 || all[at].IsLost {
		what := "its element"
		if at >= 0 && all[at].Role != "" {
			what = strings.TrimSuffix("its "+all[at].Role+" "+words.Quote(all[at].Name), ` ""`)
		}
		return places, api.Errorf(api.CodeBadRequest, "Only its place tells %s from others, and a routine does not guess.", what).
			WithHint("Save the actions after it with steps. Or do the job again, and name that element with a selector that matches no other.")
	}
	found := all[at]
	target := map[string]string{"role": found.Role, "name": found.Name, "within": found.Within}
	if found.Lasting != "" && !isInput(found.Name) {
		target["name"] = found.Lasting
	}
	if found.Selector == "" && (target["name"] != found.Name || isInput(found.Name)) {
		places.NameAt = found.NameAt
	}
	// The row is the one that the input names, whatever else it said.
	if named := slices.DeleteFunc(slices.Clone(found.Row), func(text string) bool { return !isInput(text) }); len(named) > 0 && found.Within != "" {
		target["within"] = slices.MinFunc(named, func(a, b string) int { return len(a) - len(b) })
	}
	if at := slices.Index(found.Row, target["within"]); at >= 0 && at < len(found.RowAt) {
		places.WithinAt = found.RowAt[at]
	}
	if given := s.get("within"); given != "" && found.Within == "" && len(found.Row) == 0 {
		target["within"] = given
	}
	if _, takesRole := s.names["role"]; found.Selector != "" || found.Name == "" && !takesRole {
		target = map[string]string{"selector": cmp.Or(found.Selector, "[role="+found.Role+"]"), "within": target["within"]}
	}
	for part, name := range s.names {
		if delete(s.in, name); target[part] != "" {
			s.in[name] = target[part]
		}
	}
	return places, nil
}
