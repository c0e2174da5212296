// Package schema describes Go structs as flat JSON Schemas and decodes lenient JSON into them.
//
// It reads these struct tags beside json: doc, enum, min, max (a bound, or an array's length),
// empty ("ok": a required value may be empty; "no": an optional one may not; "list": it may only as an empty list),
// takes:"json" (a string may be sent as the JSON that it holds), type (for raw JSON) and mcp ("-" keeps a rarely
// used parameter out of the MCP tool list), or (the field that may stand in place of a required one), pair (the field
// that takes the value, where a list's item is written as name=value) and cli ("prompt": never on the command line).
// A field without omitempty or omitzero is required.
package schema

import (
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Schema describes one value. An empty Type means any JSON.
type Schema struct {
	Type     string
	Format   string
	Doc      string
	Enum     []string
	Min, Max *float64
	// Items describes an array's items or a map's values.
	Items  *Schema
	Fields []Field
	// Go is the type described, without pointers. It is nil after FromJSON.
	Go reflect.Type

	takesJSON bool
	// isOpen says that an object may have fields besides those that are described.
	isOpen bool
}

// Field is one property of an object.
type Field struct {
	Name     string
	Required bool
	*Schema
	// Or names the field that may stand in place of this one, which is then not Required.
	Or string
	// IsPrompted says that the value must not stand on a command line.
	IsPrompted bool
	isPaired   bool
	empty, mcp string
}

var cache sync.Map

// Of describes a type. The result is shared: do not change it.
func Of(t reflect.Type) *Schema {
	if known, ok := cache.Load(t); ok {
		return known.(*Schema)
	}
	s := describe(t)
	cache.Store(t, s)
	return s
}

func describe(t reflect.Type) *Schema {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	s := &Schema{Go: t, isOpen: t.Kind() != reflect.Struct}
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[json.RawMessage](), kind == reflect.Interface:
	case t == reflect.TypeFor[time.Time]():
		s.Type, s.Format = "string", "date-time"
	case t == reflect.TypeFor[[]byte]():
		s.Type, s.Format = "string", "byte"
	case kind == reflect.String:
		s.Type = "string"
	case kind == reflect.Bool:
		s.Type = "boolean"
	case kind == reflect.Float64:
		s.Type = "number"
	case kind == reflect.Int, kind == reflect.Int64:
		s.Type = "integer"
	case kind == reflect.Slice:
		s.Type, s.Items = "array", describe(t.Elem())
	case kind == reflect.Map:
		s.Type, s.Items = "object", describe(t.Elem())
	case kind == reflect.Struct:
		s.Type, s.Fields = "object", fieldsOf(t)
	default:
		panic("schema: cannot describe " + t.String())
	}
	return s
}

func fieldsOf(t reflect.Type) []Field {
	var fields []Field
	for f := range t.Fields() {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if f.Anonymous && name == "" {
			fields = append(fields, fieldsOf(f.Type)...)
			continue
		}
		if !f.IsExported() || name == "-" {
			continue
		}
		s := describe(f.Type)
		s.Doc, s.Min, s.Max = f.Tag.Get("doc"), bound(f.Tag.Get("min")), bound(f.Tag.Get("max"))
		s.takesJSON = f.Tag.Get("takes") == "json"
		if enum := f.Tag.Get("enum"); enum != "" {
			s.Enum = strings.Split(enum, ",")
		}
		if override := f.Tag.Get("type"); override != "" {
			s.Type = override
		}
		fields = append(fields, Field{
			Name: name, Required: options == "" && f.Tag.Get("or") == "", Schema: s,
			Or: f.Tag.Get("or"), IsPrompted: f.Tag.Get("cli") == "prompt", isPaired: f.Tag.Get("pair") != "",
			empty: f.Tag.Get("empty"), mcp: f.Tag.Get("mcp"),
		})
	}
	return fields
}

func bound(tag string) *float64 {
	if n, err := strconv.ParseFloat(tag, 64); err == nil {
		return &n
	}
	return nil
}

// Field finds a property by name.
func (s *Schema) Field(name string) (Field, bool) {
	for _, f := range s.Fields {
		if f.Name == name {
			return f, true
		}
	}
	return Field{}, false
}

// JSON is the complete JSON Schema.
func (s *Schema) JSON() map[string]any {
	out := s.outline(func(f Field) map[string]any { return f.JSON() }, (*Schema).JSON)
	if s.Doc != "" {
		out["description"] = s.Doc
	}
	if s.Format != "" {
		out["format"] = s.Format
	}
	if s.Min != nil {
		out["minimum"] = *s.Min
	}
	if s.Max != nil && s.Type == "array" {
		out["maxItems"] = *s.Max
	} else if s.Max != nil {
		out["maximum"] = *s.Max
	}
	return out
}

// Brief is the JSON Schema that an MCP tool list carries. Models read it on every turn, so it
// has no descriptions and no rarely used parameters.
func (s *Schema) Brief() map[string]any {
	out := s.outline(func(f Field) map[string]any {
		if f.mcp == "-" {
			return nil
		}
		return f.Brief()
	}, (*Schema).Brief)
	if s.Type == "object" && s.isOpen {
		out["additionalProperties"] = true
	}
	return out
}

func (s *Schema) outline(field func(Field) map[string]any, items func(*Schema) map[string]any) map[string]any {
	out := map[string]any{}
	if s.Type != "" {
		out["type"] = s.Type
	}
	if s.Enum != nil {
		out["enum"] = s.Enum
	}
	switch {
	case s.Type == "array":
		out["items"] = items(s.Items)
	case s.Type == "object" && s.Items != nil:
		out["additionalProperties"] = items(s.Items)
	case s.Type == "object":
		properties, required := map[string]any{}, []string(nil)
		for _, f := range s.Fields {
			if described := field(f); described != nil {
				properties[f.Name] = described
			}
			if f.Required {
				required = append(required, f.Name)
			}
		}
		out["properties"] = properties
		if required != nil {
			out["required"] = required
		}
	}
	return out
}
