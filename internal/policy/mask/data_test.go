package mask

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

var dataCases = map[string]string{
	`{"accessToken":"abcdefghijklmnop","name":"Ada"}`: `{"accessToken":"*","name":"Ada"}`,
	`{"password":"short"}`:                            `{"password":"*"}`,
	`["{\"csrf\":\"abc\"}"]`:                          `["{\"csrf\":\"*\"}"]`,
	`/login?api_key=abcdefghijklmnop&q=1`:             `/login?api_key=*&q=1`,
	`{"id":"eyJhbGciOi.eyJzdWIi.c2ln"}`:               `{"id":"*"}`,
	`{"log":"no \"password\":","pwd":"a"}`:            `{"log":"no \"password\":","pwd":"*"}`,
	`{"token":"Hello","max_tokens":4096}`:             `{"token":"Hello","max_tokens":4096}`,
	`{"nextPageToken":"abcdefghijklmnop"}`:            `{"nextPageToken":"abcdefghijklmnop"}`,
	`{"text":"Your password: choose it well."}`:       `{"text":"Your password: choose it well."}`,
}

func TestDataHidesCredentialsAndLeavesTheRest(t *testing.T) {
	for text, want := range dataCases {
		expect.Equal(t, Data(text), strings.ReplaceAll(want, "*", Masked))
	}
}

func FuzzDataKeepsJSONValid(f *testing.F) {
	for text := range dataCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		quoted, _ := json.Marshal([]string{text})
		for _, text := range []string{text, string(quoted)} {
			if masked := Data(text); json.Valid([]byte(text)) && !json.Valid([]byte(masked)) {
				t.Fatalf("%s became %s", text, masked)
			}
		}
	})
}
