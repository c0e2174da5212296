package plugins

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/schema"
	"github.com/tabwire/tabwire/internal/base/words"
)

// params checks a command's parameters: as leniently as the built-in ones, and then against all of its schema.
type params struct {
	outline *schema.Schema
	full    *jsonschema.Resolved
}

// newParams also returns the schema as callers are shown it.
func newParams(declared json.RawMessage) (*params, json.RawMessage, error) {
	object := map[string]any{}
	if len(declared) > 0 && json.Unmarshal(declared, &object) != nil || object["type"] != nil && object["type"] != "object" {
		return nil, nil, errors.New(`params must be a JSON Schema of the type "object"`)
	}
	if object == nil {
		object = map[string]any{}
	}
	object["type"] = "object"
	shown, _ := json.Marshal(object) // it came from JSON
	p := &params{outline: schema.FromJSON(shown)}
	if _, hasSession := p.outline.Field("session"); hasSession {
		return nil, nil, errors.New(`no parameter may be named "session", which MCP gives to every tool`)
	}
	var parsed jsonschema.Schema
	err := json.Unmarshal(shown, &parsed)
	if err == nil {
		p.full, err = parsed.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true})
	}
	if err != nil {
		return nil, nil, fmt.Errorf("params is not a valid JSON Schema: %w", err)
	}
	return p, shown, nil
}

func (p *params) check(given json.RawMessage) (json.RawMessage, error) {
	clean, err := p.outline.Clean(given)
	if err != nil {
		return nil, err
	}
	var object map[string]any
	if err = json.Unmarshal(clean, &object); err == nil {
		err = p.full.ApplyDefaults(&object)
	}
	if err == nil {
		err = p.full.Validate(object)
	}
	if err != nil {
		return nil, api.Errorf(api.CodeBadRequest, "The parameters do not fit: %s.", words.Clip(err.Error(), 300)).WithHint("Correct them and send the call again.")
	}
	return json.Marshal(object)
}
