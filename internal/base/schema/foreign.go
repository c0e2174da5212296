package schema

import (
	"encoding/json"
	"maps"
	"slices"
)

// FromJSON takes from a JSON Schema what is needed to convert values and to make flags. What it
// leaves out, such as unions and patterns, is for a full validator.
func FromJSON(data json.RawMessage) *Schema {
	var given struct {
		Type, Description           string
		Enum, Required              []string
		Items, AdditionalProperties json.RawMessage
		Properties                  map[string]json.RawMessage
		PatternProperties           map[string]any
	}
	_ = json.Unmarshal(data, &given) // a keyword in another form is left out, and the rest is kept
	s := &Schema{Type: given.Type, Doc: given.Description}
	switch given.Type {
	case "string":
		s.Enum = given.Enum
	case "array":
		s.Items = FromJSON(given.Items)
	case "object":
		// A name that is not listed is most likely mistyped, so others must be allowed in so many words.
		others := string(given.AdditionalProperties)
		s.isOpen = others != "false" && (others != "" || given.Properties == nil) || given.PatternProperties != nil
		for _, name := range slices.Sorted(maps.Keys(given.Properties)) {
			s.Fields = append(s.Fields, Field{Name: name, Required: slices.Contains(given.Required, name), Schema: FromJSON(given.Properties[name]), empty: "ok"})
		}
	}
	return s
}
