package routines

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
)

const (
	inputName = `[\pL_][\pL\pM\pN_ -]{0,39}`
	// braces stands for two.
	braces = "{{{{"
)

var placeholders = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{\{\{|\{\{ *` + inputName + `\}\}`) })

// isCode reports a parameter in which a value stands as a quoted string, so that it stays text.
func isCode(param string) bool {
	return param == "expression" || param == "selector" || param == "toSelector"
}

// isKeyword reports a parameter whose values are Tabwire's own words.
func isKeyword(param string) bool {
	return slices.Contains([]string{"role", "key", "modifiers", "button", "format", "state", "caret", "waitUntil", "secret"}, param)
}

// eachText replaces every string of a step's parameters. holder is the object that has it under that name.
func eachText(holder object, edit func(holder object, param, text string) (string, error)) error {
	var visit func(holder object, param string, value any) (any, error)
	visit = func(holder object, param string, value any) (_ any, err error) {
		switch value := value.(type) {
		case string:
			return edit(holder, param, value)
		case object:
			err = eachText(value, edit)
		case []any:
			for i := 0; i < len(value) && err == nil; i++ {
				value[i], err = visit(holder, param, value[i])
			}
		}
		return value, err
	}
	for _, param := range slices.Sorted(maps.Keys(holder)) {
		edited, err := visit(holder, param, holder[param])
		if err != nil {
			return err
		}
		holder[param] = edited
	}
	return nil
}

func checkInputs(inputs []api.RoutineInput) error {
	for i, input := range inputs {
		if !regexp.MustCompile("^"+inputName+"$").MatchString(input.Name) || strings.HasSuffix(input.Name, " ") {
			return api.Errorf(api.CodeBadRequest, "%s cannot name an input.", words.Quote(input.Name)).WithHint("Use up to 40 letters, digits, spaces, _ and -, and begin with a letter.")
		}
		if slices.ContainsFunc(inputs[:i], func(other api.RoutineInput) bool { return strings.EqualFold(other.Name, input.Name) }) {
			return api.Errorf(api.CodeBadRequest, "Two inputs are named %q.", input.Name).WithHint("Give each a name of its own.")
		}
	}
	return nil
}

// generalize puts each input's placeholder where a text has its example.
func generalize(param, text string, inputs []api.RoutineInput) string {
	type spelling struct{ text, name string }
	var spellings []spelling
	for _, input := range inputs {
		forms := []string{input.Example}
		if param == "url" {
			forms = append(forms, url.QueryEscape(input.Example), url.PathEscape(input.Example), escaped(input.Example))
		} else if isCode(param) {
			forms = []string{`"` + input.Example + `"`, "'" + input.Example + "'", words.JSON(input.Example)}
		}
		for _, form := range forms {
			if input.Example != "" && !isKeyword(param) {
				spellings = append(spellings, spelling{form, input.Name})
			}
		}
	}
	slices.SortStableFunc(spellings, func(a, b spelling) int { return len(b.text) - len(a.text) })
	// In code, an example counts only as a whole string, and not as one within another.
	literals := regexp.MustCompile("(?s)\"(?:[^\"\\\\]|\\\\.)*\"|'(?:[^'\\\\]|\\\\.)*'|`[^`]*`").FindAllStringIndex(text, -1)
	var out strings.Builder
	for at := 0; at < len(text); {
		found := slices.IndexFunc(spellings, func(s spelling) bool {
			// A number in a host's address is no input.
			isInHost := param == "url" && at < hostEnd(text) && (at > 0 || len(s.text) < hostEnd(text))
			return strings.HasPrefix(text[at:], s.text) && isSeam(text, at) && isSeam(text, at+len(s.text)) && !isInHost &&
				(!isCode(param) || slices.ContainsFunc(literals, func(span []int) bool { return span[0] == at && span[1] == at+len(s.text) }))
		})
		switch {
		case found >= 0:
			out.WriteString("{{" + spellings[found].name + "}}")
			at += len(spellings[found].text)
		case strings.HasPrefix(text[at:], "{{"):
			out.WriteString(braces)
			at += 2
		default:
			out.WriteByte(text[at])
			at++
		}
	}
	return out.String()
}

// isSeam reports whether no word or number goes on across that place.
func isSeam(text string, at int) bool {
	if at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	inWord := func(r rune) bool {
		return unicode.In(r, unicode.L, unicode.N, unicode.M) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
	}
	// In 12.50, neither 12 nor 50 stands alone.
	inNumber := func(three string) bool {
		return len(three) == 3 && strings.Trim(three[:1]+three[2:], "0123456789") == "" && strings.ContainsAny(three[1:2], ".,:")
	}
	isEscape := at >= 3 && text[at-3] == '%'
	return (!inWord(before) || !inWord(after) || isEscape) && !inNumber(text[max(at-1, 0):min(at+2, len(text))]) && !inNumber(text[max(at-2, 0):min(at+1, len(text))])
}

func hostEnd(address string) int {
	start := 0
	if scheme, _, hasScheme := strings.Cut(address, "://"); hasScheme && !strings.ContainsAny(scheme, "/?#") {
		start = len(scheme) + 3
	}
	return start + strings.IndexAny(address[start:]+"/", "/?#")
}

func escaped(value string) string { return strings.ReplaceAll(url.QueryEscape(value), "+", "%20") }

// filler puts one run's values in place of the placeholders.
type filler struct {
	inputs []api.RoutineInput
	values map[string]api.InputValue
	used   map[string]bool
}

// fillerOf has values that fit a parameter of any type, for checking a routine.
func fillerOf(inputs []api.RoutineInput) *filler {
	f := &filler{inputs, map[string]api.InputValue{}, map[string]bool{}}
	for _, input := range inputs {
		f.values[input.Name] = api.InputValue{Value: "1"}
	}
	return f
}

func (f *filler) names() string {
	var names []string
	for _, input := range f.inputs {
		if names = append(names, input.Name); input.Example != "" {
			names[len(names)-1] += " (such as " + words.Quote(input.Example) + ")"
		}
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

func (f *filler) nameLike(typed string) string {
	for _, input := range f.inputs {
		if strings.EqualFold(input.Name, strings.TrimSpace(typed)) {
			return input.Name
		}
	}
	return ""
}

func fillerWith(inputs []api.RoutineInput, given []api.InputValue) (*filler, error) {
	f := &filler{inputs, map[string]api.InputValue{}, map[string]bool{}}
	for _, one := range given {
		name := f.nameLike(one.Name)
		if _, isTwice := f.values[name]; name == "" {
			return nil, api.Errorf(api.CodeBadRequest, "The routine has no input %s.", words.Quote(one.Name)).WithHint("Its inputs: %s.", f.names())
		} else if isTwice {
			return nil, api.Errorf(api.CodeBadRequest, "The input %q is given twice.", name).WithHint("Give it once.")
		}
		f.values[name] = one
	}
	return f, nil
}

func (f *filler) valueOf(placeholder string) (string, api.InputValue, error) {
	typed := strings.Trim(placeholder, "{ }")
	name := f.nameLike(typed)
	value, isGiven := f.values[name]
	if f.used[name] = true; name == "" {
		return "", value, api.Errorf(api.CodeBadRequest, "There is no input %s.", words.Quote(typed)).WithHint("Add it to inputs. For two braces, write %s.", braces)
	} else if !isGiven {
		return "", value, api.Errorf(api.CodeBadRequest, "The input %q has no value.", name).WithHint("Its inputs: %s.", f.names())
	}
	return name, value, nil
}

func (f *filler) text(param, template string) (string, error) {
	var out strings.Builder
	end := 0
	for _, span := range placeholders().FindAllStringIndex(template, -1) {
		out.WriteString(template[end:span[0]])
		if end = span[1]; template[span[0]:end] == braces {
			out.WriteString("{{")
			continue
		}
		name, given, err := f.valueOf(template[span[0]:end])
		value := given.Value
		switch {
		case err != nil:
			return "", err
		case given.Secret != "":
			return "", api.Errorf(api.CodeBadRequest, "The input %q is not all that is typed into a field, so it cannot be a secret.", name).WithHint("Give it a value.")
		// Without it, a target would be any element, and an address another page.
		case strings.TrimSpace(value) == "" && param != "text" && param != "value":
			return "", api.Errorf(api.CodeBadRequest, "The input %q is blank.", name).WithHint("It names an element or a page, so it needs a value. Is a variable unset?")
		case isCode(param):
			value = words.JSON(value)
		case param == "url" && span[0] > 0:
			if value, err = f.inAddress(name, value, strings.ContainsAny(out.String(), "?")); err != nil {
				return "", err
			}
		}
		out.WriteString(value)
	}
	return out.String() + template[end:], nil
}

// inAddress keeps a value within its part of the address. It has slashes of its own only if its example had.
func (f *filler) inAddress(name, value string, isInQuery bool) (string, error) {
	if !isInQuery && slices.ContainsFunc(strings.Split(value, "/"), func(part string) bool { return part == "." || part == ".." }) {
		return "", api.Errorf(api.CodeBadRequest, "The input %q would lead out of its part of the address.", name).WithHint("Leave the dots out.")
	}
	if !isInQuery && slices.ContainsFunc(f.inputs, func(input api.RoutineInput) bool { return input.Name == name && strings.Contains(input.Example, "/") }) {
		return strings.ReplaceAll(escaped(value), "%2F", "/"), nil
	}
	return escaped(value), nil
}

func (f *filler) params(step api.RoutineStep) (json.RawMessage, error) {
	params := objectOf(step.Params)
	c, _ := api.Lookup(step.Command)
	err := eachText(params, func(holder object, param, template string) (string, error) {
		if isTyped := c.Is(api.TypesText) && (param == "text" || param == "value"); isTyped && template != "" && template != braces && placeholders().FindString(template) == template {
			if _, given, _ := f.valueOf(template); given.Secret != "" { // text tells what is wrong with it
				holder["secret"] = given.Secret
				return "", nil
			}
		}
		return f.text(param, template)
	})
	if err != nil {
		return nil, err
	}
	return json.Marshal(params)
}
