package endpoints

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestIDsAreTakenOutOfPaths(t *testing.T) {
	for path, want := range map[string]string{
		"/api/organizations/0b9c3f6e-5a1d-4c7b-8e2f-9d4a6b1c3e5f/messages": "/api/organizations/{id}/messages",
		"/v2/users/42/posts/2026-01-31":                                    "/v2/users/{id}/posts/{id}",
		"/c/c_5e8d2a7f41b90c36":                                            "/c/{id}",
		"/charges/ch_3MmlLrLkdIwHu7ix0snN0B15":                             "/charges/{id}",
		"/people/ada%40example.com":                                        "/people/{id}",
		"/oauth2callback/getUserById/v1beta2":                              "/oauth2callback/getUserById/v1beta2",
		"/_/BardChatUi/data/assistant.lamda.BardFrontendService/Stream":    "/_/BardChatUi/data/assistant.lamda.BardFrontendService/Stream",
		"/": "/",
	} {
		expect.Equal(t, Template(path), want)
	}
}

func responseShape(bodies ...string) string {
	e := At("GET", "https://a.example", &url.URL{Path: "/"})
	for _, body := range bodies {
		e.SawResponse(200, "application/json", body)
	}
	return string(e.Describe().Responses["200 application/json"])
}

func TestShapesAreMergedOverCalls(t *testing.T) {
	expect.Equal(t, responseShape(`{"a":1,"b":"x"}`, `{"a":1.5,"b":null,"c":[true]}`),
		`{"properties":{"a":{"type":"number"},"b":{"type":["null","string"]},"c":{"items":{"type":"boolean"},"type":"array"}},"required":["a","b"],"type":"object"}`)
	expect.Equal(t, responseShape(`{"1234":1,"ada@example.com":2}`), `{"additionalProperties":{"type":"integer"},"type":"object"}`)
	expect.Equal(t, responseShape(`)]}'`+"\n"+`{"kept":1,"cut":"abc`), `{"properties":{"cut":{},"kept":{"type":"integer"}},"type":"object"}`)
}

func TestAShapeStopsGrowing(t *testing.T) {
	var wide []string
	for i := range 5000 {
		name := strings.Map(func(digit rune) rune { return digit - '0' + 'g' }, fmt.Sprint(i))
		wide = append(wide, fmt.Sprintf(`{"%s":{"%[1]s":{"%[1]s":1}}}`, name))
	}
	for _, bodies := range [][]string{wide, {strings.Repeat("[", 5000)}} {
		if nodes := strings.Count(responseShape(bodies...), `"type"`); nodes == 0 || nodes > maxNodes {
			t.Errorf("a shape has %d nodes", nodes)
		}
	}
}

func FuzzWhatIsLearntIsStoredAndExported(f *testing.F) {
	f.Add("/a/1/{b}?q=1", "application/json", `{"a":[1,{"b":null}]}`)
	f.Add("/", "application/x-www-form-urlencoded", "a=1&b=%zz")
	f.Fuzz(func(t *testing.T, target, mediaType, body string) {
		address, err := url.ParseRequestURI(target)
		if err != nil {
			return
		}
		e := At("POST", "https://a.example", address)
		e.SawRequest("fetch", address, map[string]string{"content-type": mediaType}, body)
		e.SawResponse(200, MediaType(mediaType), body)
		e.SawEvent(api.StreamEvent{Event: "message", Data: body})
		stored, err := json.Marshal(e)
		expect.OK(t, err)
		var loaded Endpoint
		expect.OK(t, json.Unmarshal(stored, &loaded))
		for path := range OpenAPI(e.Origin, []*Endpoint{&loaded}).Paths {
			expect.Equal(t, strings.Count(path, "{"), strings.Count(e.Path, placeholder))
		}
	})
}
