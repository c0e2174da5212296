package reply

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
)

// Step words a call for the person, such as: Click “Add to cart”. names has the elements that the page has found, by ref or selector.
func Step(request api.Request, names map[string]string) string {
	c, isBuiltIn := api.Lookup(request.Command)
	if !isBuiltIn {
		return "Run " + quoted(request.Command)
	}
	var params map[string]any
	_ = json.Unmarshal(request.Params, &params) // the call itself tells what is wrong with them
	value := func(name string) string {
		switch name {
		case "target":
			return elementIn(params, names)
		case "text":
			if params["secret"] != nil {
				return "the secret " + listed(params["secret"], nil)
			}
		case "to":
			return elementIn(map[string]any{"ref": params["toRef"], "selector": params["toSelector"], "name": params["toName"], "x": params["toX"]}, names)
		}
		return listed(params[name], names)
	}
	summary, _, _ := strings.Cut(strings.TrimSuffix(c.Summary, "."), ". ")
	return regexp.MustCompile(`\[[^\]]*\]|\{\w+\}`).ReplaceAllStringFunc(cmp.Or(c.Step, summary), func(part string) string {
		before, rest, _ := strings.Cut(strings.Trim(part, "[]"), "{")
		name, after, _ := strings.Cut(rest, "}")
		if text := value(name); text != "" || part[0] == '{' {
			return before + cmp.Or(text, "…") + after
		}
		return ""
	})
}

func quoted(text string) string { return "“" + words.Visible(text) + "”" }

func listed(value any, names map[string]string) string {
	switch value := value.(type) {
	case nil:
		return ""
	case map[string]any:
		return elementIn(value, names)
	case []any:
		var items []string
		for _, item := range value {
			items = append(items, listed(item, names))
		}
		return strings.Join(items, ", ")
	}
	return quoted(fmt.Sprint(value))
}

func elementIn(target map[string]any, names map[string]string) string {
	text := func(key string) string {
		value, _ := target[key].(string)
		return value
	}
	within := ""
	if text("within") != "" {
		within = " of " + quoted(text("within"))
	}
	switch named := cmp.Or(text("name"), text("label"), names[strings.Trim(text("ref"), "[]@ ")], names[text("selector")]); {
	case named != "":
		return quoted(named) + within
	case target["x"] != nil:
		return "a point"
	case text("ref")+text("selector")+text("role") != "":
		return "an element" + within
	}
	return ""
}
