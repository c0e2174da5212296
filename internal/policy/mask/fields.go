package mask

import "reflect"

var byTag = map[string]func(string) string{"text": Text, "address": Address}

// Fields hides credentials in each field of the value that has a mask tag: "text" or "address". A map holds headers.
// What the value points to is changed in place.
func Fields[T any](value T) T {
	given := reflect.ValueOf(value)
	if !given.IsValid() {
		return value
	}
	masked := reflect.New(given.Type()).Elem()
	masked.Set(given)
	walk(masked, nil)
	return masked.Interface().(T)
}

func walk(value reflect.Value, hide func(string) string) {
	switch kind := value.Kind(); {
	case kind == reflect.Pointer:
		walk(value.Elem(), hide)
	case kind == reflect.Slice && value.Type().Elem().Kind() != reflect.Uint8:
		for i := range value.Len() {
			walk(value.Index(i), hide)
		}
	case kind == reflect.Struct:
		for field, inner := range value.Fields() {
			if field.IsExported() {
				walk(inner, byTag[field.Tag.Get("mask")])
			}
		}
	case hide == nil:
	case kind == reflect.Map:
		headers := value.Interface().(map[string]string)
		for name, text := range headers {
			headers[name] = hide(text)
			if IsSecretName(name) {
				headers[name] = Masked
			}
		}
	case kind == reflect.String:
		// Others may be reading what has nothing to hide.
		if text := hide(value.String()); text != value.String() {
			value.SetString(text)
		}
	}
}
