package llmtest

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestWhatProvidersRefuseIsRefused(t *testing.T) {
	const (
		messages, chat = "/v1/messages", "/v1/chat/completions"

		user    = `{"role":"user","content":"Go."}`
		toolUse = `{"role":"assistant","content":[{"type":"tool_use","id":"1","name":"a","input":{}}]}`
		result  = `{"role":"user","content":[{"type":"tool_result","tool_use_id":"1"}]}`
		call    = `{"role":"assistant","tool_calls":[{"id":"1","type":"function","function":{"name":"a","arguments":"{}"}}]}`
		output  = `{"role":"tool","tool_call_id":"1","content":"ok"}`
	)
	valid := map[string]string{
		messages: `{"model":"stand-in","max_tokens":9,"tools":[{"name":"a","input_schema":{"type":"object"}},{"name":"b","input_schema":{"type":"object"}}],"messages":[` + user + "," + toolUse + "," + result + `]}`,
		chat:     `{"model":"stand-in","tools":[{"type":"function","function":{"name":"b","parameters":{"type":"object","properties":{}}}}],"messages":[` + user + "," + call + "," + output + `]}`,
	}
	for _, c := range []struct{ path, old, changed, want string }{
		{messages, "", "", `"end_turn"`},
		{messages, `"max_tokens":9,`, "", "max_tokens: Field required"},
		{messages, `"b"`, `"a"`, "must be unique"},
		{messages, `"b"`, `"b.c"`, "should match pattern"},
		{messages, `"object"`, `"object","anyOf":[{}]`, "top level"},
		{messages, "Go.", " ", "non-whitespace"},
		{messages, `"input":{}`, `"input":"{}"`, "valid dictionary"},
		{messages, result, user, "without `tool_result`"},
		{messages, toolUse + ",", "", "unexpected `tool_use_id`"},
		{chat, "", "", `"stop"`},
		{chat, `"b"`, `"b c d"`, "unique name"},
		{chat, `,"properties":{}`, "", "missing properties"},
		{chat, `"properties":{}`, `"properties":{"x":{"type":"array"}}`, "missing items"},
		{chat, output, user, "must be followed"},
		{chat, call + ",", "", "must be a response"},
		{chat, `"ok"`, `[{"type":"image_url","image_url":{"url":"data:"}}]`, "only allowed"},
		{chat, `"model"`, `"extra":1,"model"`, "unknown field"},
	} {
		request := httptest.NewRequest(http.MethodPost, c.path, strings.NewReader(strings.Replace(valid[c.path], c.old, c.changed, 1)))
		request.Header = http.Header{"Content-Type": {"application/json"}, "Anthropic-Version": {"2023-06-01"}}
		response := httptest.NewRecorder()
		new(Server).ServeHTTP(response, request)
		if (response.Code == http.StatusBadRequest) != (c.old != "") || !strings.Contains(response.Body.String(), c.want) {
			t.Errorf("%s with %s for %s: want %q, got %d %s", c.path, c.changed, c.old, c.want, response.Code, response.Body)
		}
	}
}
