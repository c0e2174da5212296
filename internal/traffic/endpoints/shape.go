package endpoints

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/internal/traffic/stream"
)

const (
	maxDepth  = 16
	maxNodes  = 1000
	maxFields = 200
	// maxItems is how many items of one array are looked at.
	maxItems = 100
)

// shape is what the values in one place have had in common. It holds no value, and is stored as it is.
type shape struct {
	Types []string `json:"types,omitempty"`
	// Seen counts the values, and Objects those that were whole objects. A field that was seen as often is required.
	Seen    int               `json:"seen"`
	Objects int               `json:"objects,omitempty"`
	Fields  map[string]*shape `json:"fields,omitempty"`
	// Others are the values under keys that are ids.
	Others *shape `json:"others,omitempty"`
	Items  *shape `json:"items,omitempty"`
}

func (s *shape) size() int {
	if s == nil {
		return 0
	}
	size := 1 + s.Others.size() + s.Items.size()
	for _, field := range s.Fields {
		size += field.size()
	}
	return size
}

func (s *shape) saw(kind string) {
	s.Seen++
	if !slices.Contains(s.Types, kind) {
		s.Types = append(s.Types, kind)
	}
}

// learn takes in a body. Of JSON that breaks off, it keeps what came before.
func (s *shape) learn(mediaType, body string) {
	learner := learner{room: maxNodes - s.size()}
	body = strings.TrimSpace(strings.TrimPrefix(body, stream.Guard))
	switch {
	case body == "":
	case strings.HasPrefix(body, "{") || strings.HasPrefix(body, "[") && body != "[DONE]" || strings.HasSuffix(mediaType, "json"):
		learner.Decoder = json.NewDecoder(strings.NewReader(body))
		learner.UseNumber()
		learner.value(s, 0)
	case mediaType == "application/x-www-form-urlencoded" || mediaType == "multipart/form-data":
		form, _ := url.ParseQuery(body) // it gives the fields that are well formed
		s.saw("object")
		s.Objects++
		for _, name := range slices.Sorted(maps.Keys(form)) {
			if field := learner.fieldOf(s, name); field != nil {
				field.saw("string")
			}
		}
	default:
		s.saw("string")
	}
}

type learner struct {
	*json.Decoder
	room int
}

// grow returns the shape in that place, which is new if there is room for one.
func (l *learner) grow(place **shape) *shape {
	if *place == nil && l.room > 0 {
		*place = &shape{}
		l.room--
	}
	return *place
}

func (l *learner) fieldOf(s *shape, name string) *shape {
	field := s.Fields[name]
	if field == nil && (len(s.Fields) == maxFields || isID(name) && !strings.HasPrefix(name, "@") || len(name) > maxSegment) {
		return l.grow(&s.Others)
	}
	if l.grow(&field) != nil {
		s.Fields = with(s.Fields, name, field)
	}
	return field
}

// value reads one value into s, or past it if s is nil. It reports whether the value was whole.
func (l *learner) value(s *shape, depth int) bool {
	if s == nil || depth > maxDepth {
		return l.Decode(new(json.RawMessage)) == nil
	}
	token, err := l.Token()
	switch token := token.(type) {
	case json.Delim:
		return l.container(s, token == '{', depth)
	case string:
		s.saw("string")
	case bool:
		s.saw("boolean")
	case json.Number:
		if strings.ContainsAny(string(token), ".eE") {
			s.saw("number")
		} else {
			s.saw("integer")
		}
	default:
		if err == nil {
			s.saw("null")
		}
	}
	return err == nil
}

func (l *learner) container(s *shape, isObject bool, depth int) bool {
	if isObject {
		s.saw("object")
	} else {
		s.saw("array")
	}
	for count := 0; l.More(); count++ {
		var inner *shape
		if isObject {
			key, err := l.Token()
			name, isName := key.(string)
			if err != nil || !isName {
				return false
			}
			inner = l.fieldOf(s, name)
		} else if count < maxItems {
			inner = l.grow(&s.Items)
		}
		if !l.value(inner, depth+1) {
			return false
		}
	}
	_, err := l.Token()
	if isObject && err == nil {
		s.Objects++
	}
	return err == nil
}

// schema is the shape as a JSON Schema.
func (s *shape) schema() object {
	schema := object{}
	types := slices.Sorted(slices.Values(s.Types))
	if slices.Contains(types, "number") {
		types = slices.DeleteFunc(types, func(kind string) bool { return kind == "integer" })
	}
	if len(types) == 1 {
		schema["type"] = types[0]
	} else if len(types) > 1 {
		schema["type"] = types
	}
	properties, required := object{}, []string{}
	for _, name := range slices.Sorted(maps.Keys(s.Fields)) {
		properties[name] = s.Fields[name].schema()
		if s.Objects > 0 && s.Fields[name].Seen >= s.Objects {
			required = append(required, name)
		}
	}
	if len(properties) > 0 {
		schema["properties"] = properties
	}
	if len(required) > 0 {
		schema["required"] = required
	}
	if s.Others != nil {
		schema["additionalProperties"] = s.Others.schema()
	}
	if s.Items != nil {
		schema["items"] = s.Items.schema()
	}
	return schema
}

// with sets a key in a map that may be nil.
func with[V any](m map[string]V, key string, value V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[key] = value
	return m
}
