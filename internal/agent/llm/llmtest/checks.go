package llmtest

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// strictly refuses unknown fields, as both providers do.
func strictly(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// content is a list of parts, or a string that stands for one of text.
type content[Part any] struct {
	parts    []Part
	isString bool
}

func (c *content[Part]) UnmarshalJSON(data []byte) error {
	if c.isString = data[0] == '"'; c.isString {
		data = slices.Concat([]byte(`[{"type":"text","text":`), data, []byte(`}]`))
	}
	return strictly(data, &c.parts)
}

func isName(name string, longest int) bool {
	return name != "" && len(name) <= longest && strings.Trim(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") == ""
}

func isObject(text []byte) bool {
	return json.Valid(text) && bytes.HasPrefix(bytes.TrimSpace(text), []byte("{"))
}

func checkRange(name string, value *float64, highest float64) error {
	if value != nil && (*value < 0 || *value > highest) {
		return fmt.Errorf("%s: range: 0..%v", name, highest)
	}
	return nil
}

func checkImage(mediaType, encoded string) error {
	data, err := base64.StdEncoding.DecodeString(encoded)
	switch found := http.DetectContentType(data); {
	case !slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, mediaType):
		return errors.New("media_type: Input should be 'image/jpeg', 'image/png', 'image/gif' or 'image/webp'")
	case err != nil || len(data) == 0:
		return errors.New("invalid base64 data")
	case strings.HasPrefix(found, "image/") && found != mediaType:
		return fmt.Errorf("image does not match the provided media type %s", mediaType)
	}
	return nil
}

// checkSchema applies OpenAI's further rules if isOpenAI.
func checkSchema(root object, isOpenAI bool) error {
	forbidden := []string{"oneOf", "allOf", "anyOf"}
	if isOpenAI {
		forbidden = append(forbidden, "enum", "not")
	}
	switch {
	case root["type"] != "object":
		return errors.New("schema must have type 'object'")
	case slices.ContainsFunc(forbidden, func(keyword string) bool { return root[keyword] != nil }):
		return fmt.Errorf("schema does not support %s at the top level", strings.Join(forbidden, ", "))
	case isOpenAI && root["properties"] == nil:
		return errors.New("object schema missing properties")
	}
	return checkSubschema(root, isOpenAI)
}

func checkSubschema(value any, isOpenAI bool) error {
	if _, ok := value.(bool); ok {
		return nil
	}
	schema, ok := value.(object)
	if !ok {
		return fmt.Errorf("%v is not of type 'object', 'boolean'", value)
	}
	var children []any
	for keyword, value := range schema {
		members, isMap := value.(object)
		items, isList := value.([]any)
		isValid := true
		switch keyword {
		case "type":
			if !isList {
				items = []any{value}
			}
			for _, name := range items {
				isValid = isValid && slices.Contains([]any{"object", "array", "string", "number", "integer", "boolean", "null"}, name)
				if isOpenAI && name == "array" && schema["items"] == nil {
					return errors.New("array schema missing items")
				}
			}
		case "properties", "$defs", "definitions":
			isValid = isMap
			for _, member := range members {
				children = append(children, member)
			}
		case "anyOf", "oneOf", "allOf":
			isValid, children = len(items) > 0, append(children, items...)
		case "items", "additionalProperties":
			children = append(children, value)
		case "required", "enum":
			isValid = isList
		case "description":
			_, isValid = value.(string)
		case "exclusiveMinimum", "exclusiveMaximum":
			_, isValid = value.(float64)
		}
		if !isValid {
			return fmt.Errorf("%v is not a valid %s under JSON Schema draft 2020-12", value, keyword)
		}
	}
	for _, child := range children {
		if err := checkSubschema(child, isOpenAI); err != nil {
			return err
		}
	}
	return nil
}

// ledger follows which calls await their results.
type ledger struct{ used, open []string }

func (l *ledger) call(id string) (isNew bool) {
	isNew = !slices.Contains(l.used, id)
	l.used, l.open = append(l.used, id), append(l.open, id)
	return isNew
}

func (l *ledger) settle(id string) (wasOpen bool) {
	at := slices.Index(l.open, id)
	if at >= 0 {
		l.open = slices.Delete(l.open, at, at+1)
	}
	return at >= 0
}
