package schema

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
)

// Decode checks JSON against the struct that into points to, and fills it. Models and shells send
// numbers, booleans, arrays and objects as strings, so those are accepted. Errors are bad_request.
func Decode(data []byte, into any) error {
	clean, err := Of(reflect.TypeOf(into)).Clean(data)
	if err != nil {
		return err
	}
	return json.Unmarshal(clean, into)
}

// Clean checks JSON as Decode does, and returns it with each value in its proper type.
func (s *Schema) Clean(data []byte) (json.RawMessage, error) {
	var value any = map[string]any{}
	text, err := words.AsUTF8(data)
	if text = bytes.TrimSpace(text); len(text) > 0 && string(text) != "null" {
		value, err = parse(text)
	}
	if err != nil {
		return nil, api.Errorf(api.CodeBadRequest, "This is not valid JSON: %v.", err).
			WithHint("Send one JSON object, with names and strings in double quotes.")
	}
	if value, err = s.coerce(value, ""); err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

// maxNesting is far above what a batch in a batch needs.
const maxNesting = 100

func isTooDeep(data []byte) bool {
	depth, inString := 0, false
	for at := 0; at < len(data) && depth <= maxNesting; at++ {
		switch c := data[at]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			at++
		case inString:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		}
	}
	return depth > maxNesting
}

func parse(data []byte) (value any, err error) {
	if isTooDeep(data) {
		return nil, fmt.Errorf("it is nested more than %d deep", maxNesting)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	if _, err := decoder.Token(); err != io.EOF {
		return nil, errors.New("text follows the value")
	}
	return value, nil
}

func (s *Schema) coerce(value any, path string) (any, error) {
	switch s.Type {
	case "string":
		return s.coerceString(value, path)
	case "integer", "number":
		return s.coerceNumber(value, path)
	case "boolean":
		switch strings.ToLower(strings.TrimSpace(fmt.Sprint(value))) {
		case "true", "1", "yes":
			return true, nil
		case "false", "0", "no":
			return false, nil
		}
		return nil, mismatch(path, "true or false", value)
	case "array":
		return s.coerceArray(value, path)
	case "object":
		return s.coerceObject(value, path)
	}
	return value, nil
}

func (s *Schema) coerceString(value any, path string) (any, error) {
	text, isString := value.(string)
	if !isString {
		// A field's value may be a list, as for a multiple select.
		_, isObject := value.(map[string]any)
		_, isList := value.([]any)
		if value == nil || !s.takesJSON && (isObject || isList && !strings.HasSuffix(path, "value")) {
			return nil, mismatch(path, "a string", value)
		}
		encoded, _ := json.Marshal(value) // it was parsed from JSON
		text = string(encoded)
	}
	if s.Format == "byte" {
		if _, err := base64.StdEncoding.DecodeString(text); err != nil {
			return nil, mismatch(path, "base64", value)
		}
	}
	if s.Enum == nil || text == "" {
		return text, nil
	}
	for _, choice := range s.Enum {
		if strings.EqualFold(choice, text) {
			return choice, nil
		}
	}
	return nil, mismatch(path, "one of "+strings.Join(s.Enum, ", "), value)
}

func (s *Schema) coerceNumber(value any, path string) (any, error) {
	n, err := strconv.ParseFloat(strings.TrimSpace(fmt.Sprint(value)), 64)
	switch {
	case err != nil || math.IsNaN(n) || math.Abs(n) > 1<<53:
		return nil, mismatch(path, "a number", value)
	case s.Type == "integer" && n != math.Trunc(n):
		return nil, mismatch(path, "a whole number", value)
	case s.Min != nil && n < *s.Min:
		return nil, mismatch(path, fmt.Sprintf("at least %.0f", *s.Min), value)
	case s.Max != nil && n > *s.Max:
		return nil, mismatch(path, fmt.Sprintf("at most %.0f", *s.Max), value)
	case s.Type == "integer":
		return int64(n), nil
	}
	return n, nil
}

func (s *Schema) coerceArray(value any, path string) (any, error) {
	items, isList := unquoted(value).([]any)
	if !isList {
		items = []any{value}
	}
	items = s.Items.fromPairs(items, isList)
	if s.Max != nil && float64(len(items)) > *s.Max {
		return nil, api.Errorf(api.CodeBadRequest, "%s has %d items; the limit is %.0f.", path, len(items), *s.Max).
			WithHint("Split the work over several calls.")
	}
	for i, item := range items {
		var err error
		if items[i], err = s.Items.coerce(item, fmt.Sprintf("%s[%d]", path, i)); err != nil {
			return nil, err
		}
	}
	return items, nil
}

// TakesPairs reports whether a list of such items may be written as name=value.
func (s *Schema) TakesPairs() bool {
	return slices.ContainsFunc(s.Fields, func(f Field) bool { return f.isPaired })
}

// fromPairs takes "who=Ada" for an item with a name and a value, and {"who": "Ada"} for a list of them.
func (s *Schema) fromPairs(items []any, isList bool) []any {
	at := slices.IndexFunc(s.Fields, func(f Field) bool { return f.isPaired })
	if at < 0 {
		return items
	}
	whole, valueName := []any{}, s.Fields[at].Name
	for _, item := range items {
		text, _ := unquoted(item).(string)
		pairs, isObject := unquoted(item).(map[string]any)
		if name, value, isPair := strings.Cut(text, "="); isPair {
			pairs = map[string]any{name: value}
		} else if isList || !isObject || pairs["name"] != nil && pairs[valueName] != nil {
			whole = append(whole, item)
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(pairs)) {
			whole = append(whole, map[string]any{"name": name, valueName: pairs[name]})
		}
	}
	return whole
}

func (s *Schema) coerceObject(value any, path string) (any, error) {
	object, ok := unquoted(value).(map[string]any)
	if !ok {
		return nil, mismatch(path, "a JSON object", value)
	}
	if path != "" {
		path += "."
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		field, known := s.Field(name)
		if !known && s.isOpen {
			continue
		} else if !known {
			return nil, s.unknown(path, name)
		}
		if field.refuses(object[name]) {
			return nil, Blank(path + name)
		}
		if isUntyped := field.Type == "" && field.Go == nil; !isUntyped && (object[name] == nil || object[name] == "" && field.Type != "string") {
			delete(object, name)
			continue
		}
		var err error
		if object[name], err = field.coerce(object[name], path+name); err != nil {
			return nil, err
		}
	}
	for _, f := range s.Fields {
		given, present := object[f.Name]
		list, isList := given.([]any)
		if empty := given == "" || isList && len(list) == 0; f.Required && (!present || empty && f.empty != "ok") {
			return nil, api.Errorf(api.CodeBadRequest, "%s%s is required.", path, f.Name).WithHint("%s", s.usage())
		}
		if other, _ := object[f.Or].(string); f.Or != "" && (other == "" && !present || other != "" && present && given != "") {
			return nil, api.Errorf(api.CodeBadRequest, "%s%s is required, or %s in its place.", path, f.Name, f.Or).WithHint("Give one of them. %s", s.usage())
		}
	}
	return object, nil
}

// IsLimit reports whether leaving the field out allows more than any value does.
func (f Field) IsLimit() bool { return f.empty == "no" || f.empty == "list" }

// refuses reports a blank in place of a limit. Taken as left out, it would give the default, which is wider.
func (f Field) refuses(value any) bool {
	if !f.IsLimit() {
		return false
	}
	text, isText := value.(string)
	list, isList := unquoted(value).([]any)
	return isText && strings.TrimSpace(text) == "" || isList && len(list) == 0 && f.empty == "no"
}

// Blank is the refusal of a value that a script's unset variable has left blank.
func Blank(name string) *api.Error {
	return api.Errorf(api.CodeBadRequest, "%s is blank.", name).WithHint("Give it a value, or leave it out for the default. Is a variable unset?")
}

// unquoted opens JSON that was sent inside a string.
func unquoted(value any) any {
	if text, ok := value.(string); ok {
		if inner, err := parse([]byte(text)); err == nil {
			return inner
		}
	}
	return value
}

func (s *Schema) names() []string {
	names := make([]string, len(s.Fields))
	for i, f := range s.Fields {
		names[i] = f.Name
	}
	return names
}

func (s *Schema) usage() string {
	if len(s.Fields) == 0 {
		return "It takes no parameters."
	}
	return "The parameters are " + strings.Join(s.names(), ", ") + "."
}

func (s *Schema) unknown(path, name string) error {
	message := fmt.Sprintf("Unknown parameter %s.", words.Quote(path+name))
	if nearest := words.Nearest(name, s.names()); nearest != "" {
		message += fmt.Sprintf(" Did you mean %q?", nearest)
	}
	return api.Errorf(api.CodeBadRequest, "%s", message).WithHint("%s", s.usage())
}

func mismatch(path, wanted string, value any) error {
	if path == "" {
		path = "The input"
	}
	got, _ := json.Marshal(value) // it was parsed from JSON
	if text, isText := value.(string); isText && strings.IndexAny(strings.TrimSpace(text), "[{") == 0 {
		if _, err := Written([]byte(text)); err != nil {
			return api.Errorf(api.CodeBadRequest, "%s is not valid JSON: %v.", path, err).WithHint("Correct it and send the call again.")
		}
	}
	return api.Errorf(api.CodeBadRequest, "%s must be %s, not %s.", path, wanted, words.Clip(string(got), 60)).
		WithHint("Correct it and send the call again.")
}
