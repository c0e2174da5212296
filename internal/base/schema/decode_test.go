package schema

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

type sample struct {
	Selector string          `json:"selector,omitempty"`
	TabID    int             `json:"tabId,omitempty" min:"1" max:"99"`
	X        *float64        `json:"x,omitempty"`
	Clear    bool            `json:"clear,omitempty"`
	Button   string          `json:"button,omitempty" enum:"left,right"`
	Attrs    []string        `json:"attrs,omitempty" max:"2"`
	Data     []byte          `json:"data,omitempty"`
	Fields   []sampleField   `json:"fields,omitempty"`
	Params   json.RawMessage `json:"params,omitempty" type:"object"`
}

type sampleField struct {
	Label string `json:"label"`
	Value string `json:"value" empty:"ok"`
}

func TestDecodeAcceptsWhatModelsAndShellsSend(t *testing.T) {
	for input, want := range map[string]sample{
		``:                               {},
		` null `:                         {},
		"\ufeff{\"tabId\": 7}\r\n":       {TabID: 7},
		`"{\"tabId\": 7}"`:               {TabID: 7},
		`{"tabId": " 7 "}`:               {TabID: 7},
		`{"tabId": 7.0}`:                 {TabID: 7},
		`{"tabId": "", "x": null}`:       {},
		`{"x": "0"}`:                     {X: new(0.0)},
		`{"x": "-1.5e1"}`:                {X: new(-15.0)},
		`{"clear": "True"}`:              {Clear: true},
		`{"clear": 1}`:                   {Clear: true},
		`{"clear": "no"}`:                {},
		`{"button": "RIGHT"}`:            {Button: "right"},
		`{"selector": 1.50}`:             {Selector: "1.50"},
		`{"selector": 9007199254740993}`: {Selector: "9007199254740993"},
		`{"attrs": "href"}`:              {Attrs: []string{"href"}},
		`{"attrs": "[data-x]"}`:          {Attrs: []string{"[data-x]"}},
		`{"attrs": "[\"a\", 2]"}`:        {Attrs: []string{"a", "2"}},
		`{"data": "aGk="}`:               {Data: []byte("hi")},
		`{"params": "{\"a\": 1}"}`:       {Params: json.RawMessage(`{"a":1}`)},

		`{"fields": {"label": "a", "value": ""}}`:              {Fields: []sampleField{{"a", ""}}},
		`{"fields": [{"label": "a", "value": true}]}`:          {Fields: []sampleField{{"a", "true"}}},
		`{"fields": [{"label": "a", "value": ["x", "y"]}]}`:    {Fields: []sampleField{{"a", `["x","y"]`}}},
		`{"fields": ["{\"label\": \"a\", \"value\": \"b\"}"]}`: {Fields: []sampleField{{"a", "b"}}},
	} {
		t.Run(input, func(t *testing.T) {
			var got sample
			expect.OK(t, Decode([]byte(input), &got))
			expect.Equal(t, got, want)
		})
	}
}

func TestDecodeSaysWhatIsWrong(t *testing.T) {
	for input, want := range map[string]string{
		`{tabId: 1}`:                   "not valid JSON",
		`{} {}`:                        "text follows",
		`[1]`:                          "The input must be a JSON object",
		`{"selecter": "a"}`:            `Did you mean "selector"?`,
		`{"tab_id": 1}`:                `Did you mean "tabId"?`,
		`{"TABID": 1}`:                 `Did you mean "tabId"?`,
		`{"cssSelector": "a"}`:         `Did you mean "selector"?`,
		`{"fields": [{"lable": "a"}]}`: `"fields[0].lable". Did you mean "label"?`,
		`{"fields": [{"label": "a"}]}`: "fields[0].value is required",
		`{"fields": [{"label": ""}]}`:  "fields[0].label is required",
		`{"tabId": 1.5}`:               "tabId must be a whole number",
		`{"tabId": 0}`:                 "at least 1",
		`{"tabId": 100}`:               "at most 99",
		`{"x": "NaN"}`:                 "x must be a number",
		`{"x": 1e300}`:                 "x must be a number",
		`{"clear": "maybe"}`:           "true or false",
		`{"button": "middle"}`:         "one of left, right",
		`{"selector": ["a"]}`:          "selector must be a string",
		`{"attrs": [null]}`:            "attrs[0] must be a string",
		`{"attrs": ["a", "b", "c"]}`:   "the limit is 2",
		`{"data": "not base64"}`:       "data must be base64",
		`{"params": 3}`:                "params must be a JSON object",
	} {
		t.Run(input, func(t *testing.T) {
			expect.Failure(t, Decode([]byte(input), new(sample)), api.CodeBadRequest, want)
		})
	}
}

func TestDecodeDoesNotEchoLongInput(t *testing.T) {
	long := strings.Repeat("x", 10_000)
	for _, input := range []string{`{"` + long + `": 1}`, `{"tabId": "` + long + `"}`} {
		if err := Decode([]byte(input), new(sample)); err == nil || len(err.Error()) > 500 {
			t.Errorf("want a short error, got: %.600v", err)
		}
	}
}

// checkDecoding wants input to be refused as the caller's mistake, or else to survive a second
// decoding, which a door that rewrites parameters causes.
func checkDecoding(t *testing.T, command api.Command, input []byte) {
	t.Helper()
	first, second := reflect.New(command.Params).Interface(), reflect.New(command.Params).Interface()
	if err := Decode(input, first); err != nil {
		expect.Failure(t, err, api.CodeBadRequest)
		return
	}
	encoded, err := json.Marshal(first)
	expect.OK(t, err)
	if err := Decode(encoded, second); err != nil {
		t.Fatalf("%s took %s, but not its own form of it, %s: %v", command.Name, input, encoded, err)
	}
	again, err := json.Marshal(second)
	expect.OK(t, err)
	expect.Equal(t, string(again), string(encoded))
}

func TestEveryParameterCopesWithEveryKindOfValue(t *testing.T) {
	for _, command := range api.Commands() {
		for _, field := range Of(command.Params).Fields {
			for _, value := range []string{`null`, `""`, `"a"`, `0`, `-1`, `500`, `1.5`, `true`, `[]`, `[1]`, `[{}]`, `{}`, `{"a": [1]}`} {
				checkDecoding(t, command, []byte(`{"`+field.Name+`": `+value+`}`))
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"ref": "e1", "text": 5, "submit": "yes", "timeout": "1e3"}`)
	f.Add(`{"steps": "[{\"command\": \"click\", \"params\": {\"x\": 1, \"y\": 2}}]"}`)
	f.Add(`{"fields": [{"label": "a", "value": ["b"]}]}`)
	f.Add(`{"selector": "input", "files": {"name": "a", "data": "aGk="}}`)
	f.Add(`{"url": "a.test", "cookie": {"name": "a", "value": "", "sameSite": "LAX"}}`)
	commands := api.Commands()
	f.Fuzz(func(t *testing.T, input string) {
		for _, command := range commands {
			checkDecoding(t, command, []byte(input))
		}
	})
}
