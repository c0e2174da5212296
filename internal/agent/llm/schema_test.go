package llm

import (
	"testing"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestSchemasAreMadeAcceptable(t *testing.T) {
	const empty = `{"properties":{},"type":"object"}`
	const sound = `{"type":"object","properties":{"z":{"default":{"type":"array"}},"items":{"maximum":12345678901234567890}}}`
	for written, want := range map[string]string{
		sound: sound, ``: empty, `true`: empty, `{"type":"string","enum":["a"]}`: empty, `{"type":["object"],"properties":null,"required":null}`: empty,
		`{"properties":{"a":{"type":["array","null"],"required":true},"b":{"type":"any"},"c":null}}`:                                 `{"properties":{"a":{"items":{},"type":["array","null"]},"b":{},"c":{}},"type":"object"}`,
		`{"properties":{"a":{"items":[{"type":"array"}]}}}`:                                                                          `{"properties":{"a":{"items":{"anyOf":[{"items":{},"type":"array"}]}}},"type":"object"}`,
		`{"oneOf":[{"properties":{"k":{"const":1},"a":{}},"required":["k","a"]},{"properties":{"k":{"const":2}},"required":["k"]}]}`: `{"properties":{"a":{},"k":{"anyOf":[{"const":1},{"const":2}]}},"required":["k"],"type":"object"}`,
		`{"allOf":[{"$ref":"#/$defs/a"}],"$defs":{"a":{"$ref":"#/$defs/a","properties":{"x":{}},"required":["x"]}}}`:                 `{"$defs":{"a":{"$ref":"#/$defs/a","properties":{"x":{}},"required":["x"]}},"properties":{"x":{}},"required":["x"],"type":"object"}`,
	} {
		expect.Equal(t, string(sendableSchema([]byte(written))), want)
		r := asking()
		r.Tools = []Tool{{Name: "tool", Schema: []byte(written)}}
		expectAccepted(t, Anthropic, r)
		expectAccepted(t, OpenAI, r)
	}
}
