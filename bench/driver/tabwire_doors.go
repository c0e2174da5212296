package driver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/bench/arena"
)

type tabwireMCP struct{ *arena.MCPClient }

var tabwireToolNames = map[string]string{
	"snapshot":   "read_page",
	"form.fill":  "form_input",
	"evaluate":   "javascript_tool",
	"tab.create": "tabs_create",
}

func (t tabwireMCP) send(ctx context.Context, command string, params arena.Object) (arena.Reply, error) {
	return t.Call(ctx, cmp.Or(tabwireToolNames[command], command), params)
}

type tabwireCLI struct{ arena.CommandLine }

var (
	positionalParams = []string{"url", "ref", "text", "expression"}
	capitalLetter    = regexp.MustCompile(`[A-Z]`)
)

func (t tabwireCLI) send(ctx context.Context, command string, params arena.Object) (arena.Reply, error) {
	args := strings.Split(command, ".")
	for _, name := range positionalParams {
		if value, given := params[name].(string); given {
			args = append(args, value)
			delete(params, name)
		}
	}
	for name, value := range params {
		flag := "--" + strings.ToLower(capitalLetter.ReplaceAllString(name, "-$0"))
		encoded, err := json.Marshal(value)
		if err != nil {
			return arena.Reply{}, err
		}
		if args = append(args, flag); value != true {
			args = append(args, strings.Trim(string(encoded), `"`))
		}
	}
	if command != "screenshot" {
		return t.Call(ctx, args...)
	}
	r, err := t.Call(ctx, append(args, "--output", t.ImageFile())...)
	r.ImageFile = t.ImageFile()
	return r, err
}

type tabwireREST struct{ arena.RESTClient }

func (t tabwireREST) send(ctx context.Context, command string, params arena.Object) (arena.Reply, error) {
	r := arena.Reply{Calls: 1}
	result, err := t.Post(ctx, command, params)
	if err != nil {
		return r, err
	}
	if command == "screenshot" {
		var shot struct{ Data []byte }
		err = json.Unmarshal(result, &shot)
		r.Image = shot.Data
		return r, err
	}
	var value any
	err = json.Unmarshal(result, &value)
	r.Text = plainText(value)
	return r, err
}

// observe evaluates in the newest tab, which is the contestant's.
func (t tabwireREST) observe(ctx context.Context, expression string) (string, error) {
	var answer struct {
		Tabs  []struct{ ID int }
		Value any
	}
	result, err := t.Post(ctx, "tab.list", arena.Object{})
	if err == nil {
		err = json.Unmarshal(result, &answer)
	}
	if err == nil {
		result, err = t.Post(ctx, "evaluate", arena.Object{"expression": expression, "timeout": 60_000, "tabId": answer.Tabs[len(answer.Tabs)-1].ID})
	}
	if err == nil {
		err = json.Unmarshal(result, &answer)
	}
	return fmt.Sprint(answer.Value), err
}

// plainText puts a JSON result's values on lines, so that a snapshot or a diff reads the same in whichever field it is.
func plainText(value any) string {
	var lines []string
	switch value := value.(type) {
	case arena.Object:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			lines = append(lines, plainText(value[key]))
		}
	case []any:
		for _, item := range value {
			lines = append(lines, plainText(item))
		}
	default:
		return fmt.Sprint(value)
	}
	return strings.Join(lines, "\n")
}
