package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

type tabwireMCP struct{ *mcpClient }

var tabwireToolNames = map[string]string{
	"snapshot":   "read_page",
	"form.fill":  "form_input",
	"evaluate":   "javascript_tool",
	"tab.create": "tabs_create",
}

func (t tabwireMCP) send(ctx context.Context, command string, params object) (reply, error) {
	return t.call(ctx, cmp.Or(tabwireToolNames[command], command), params)
}

type tabwireCLI struct{ commandLine }

var (
	positionalParams = []string{"url", "ref", "text", "expression"}
	capitalLetter    = regexp.MustCompile(`[A-Z]`)
)

func (t tabwireCLI) send(ctx context.Context, command string, params object) (reply, error) {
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
			return reply{}, err
		}
		if args = append(args, flag); value != true {
			args = append(args, strings.Trim(string(encoded), `"`))
		}
	}
	if command != "screenshot" {
		return t.call(ctx, args...)
	}
	r, err := t.call(ctx, append(args, "--output", t.imageFile())...)
	r.imageFile = t.imageFile()
	return r, err
}

// tabwireREST is decoded from the line that `tabwire up --json` prints.
type tabwireREST struct{ URL, Key string }

func (t tabwireREST) send(ctx context.Context, command string, params object) (reply, error) {
	r := reply{calls: 1}
	result, err := t.post(ctx, command, params)
	if err != nil {
		return r, err
	}
	if command == "screenshot" {
		var shot struct{ Data []byte }
		err = json.Unmarshal(result, &shot)
		r.image = shot.Data
		return r, err
	}
	var value any
	err = json.Unmarshal(result, &value)
	r.text = plainText(value)
	return r, err
}

// observe evaluates in the newest tab, which is the contestant's.
func (t tabwireREST) observe(ctx context.Context, expression string) (string, error) {
	var answer struct {
		Tabs  []struct{ ID int }
		Value any
	}
	result, err := t.post(ctx, "tab.list", object{})
	if err == nil {
		err = json.Unmarshal(result, &answer)
	}
	if err == nil {
		result, err = t.post(ctx, "evaluate", object{"expression": expression, "timeout": 60_000, "tabId": answer.Tabs[len(answer.Tabs)-1].ID})
	}
	if err == nil {
		err = json.Unmarshal(result, &answer)
	}
	return fmt.Sprint(answer.Value), err
}

func (t tabwireREST) post(ctx context.Context, command string, params object) (json.RawMessage, error) {
	call := object{"command": command, "params": params}
	// A call without a session passes another's lease.
	if params["tabId"] == nil {
		call["session"] = "bench"
	}
	return t.call(ctx, call)
}

func (t tabwireREST) call(ctx context.Context, call object) (json.RawMessage, error) {
	body, err := json.Marshal(call)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, t.URL+"/api/v1/command", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+t.Key)
	request.Header.Set("Content-Type", "application/json")
	var envelope struct {
		OK     bool
		Result json.RawMessage
		Error  struct{ Code, Message string }
	}
	if err := fetchJSON(request, &envelope); err != nil {
		return nil, err
	}
	if !envelope.OK {
		return nil, fmt.Errorf("%s: %s", envelope.Error.Code, envelope.Error.Message)
	}
	return envelope.Result, nil
}

// plainText puts a JSON result's values on lines, so that a snapshot or a diff reads the same in whichever field it is.
func plainText(value any) string {
	var lines []string
	switch value := value.(type) {
	case object:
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
