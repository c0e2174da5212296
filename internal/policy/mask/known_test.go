package mask

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestKnownSecretsAreHiddenInEverySpellingAndWordsOnlyAsValues(t *testing.T) {
	known := Known{}.With(`p@ss w/"7"`, "admin", "123")
	for text, want := range map[string]string{
		`a?x=p%40ss+w%2F%227%22&y=p%40ss%20w%2F%227%22`: `a?x=(masked)&y=(masked)`,
		`{"a":"p@ss w/\"7\""}`:                          `{"a":"(masked)"}`,
		`/admin/x?admin=admin, administrator (admin).`:  `/admin/x?admin=(masked), administrator ((masked)).`,
		"123":      Masked,
		"room 123": "room 123",
	} {
		expect.Equal(t, known.Hide(text), want)
	}
	hidden := known.HideInJSON(json.RawMessage(`{"admin": [123, "admin", 1234, true]}`))
	expect.Equal(t, string(hidden), `{"admin": ["(masked)", "(masked)", 1234, true]}`)
}

func TestAnAddressLosesOnlyItsPassword(t *testing.T) {
	tabs := Fields(api.TabListResult{Tabs: []api.Tab{{URL: "https://ada:pw@a.test/?user%5Bpassword%5D=x1&token=t&password_hint=dog"}}})
	expect.Equal(t, tabs.Tabs[0].URL, "https://ada:(masked)@a.test/?user%5Bpassword%5D=(masked)&token=t&password_hint=dog")
}

func FuzzHideInJSON(f *testing.F) {
	f.Add(`a"b\1`, "before ", " after")
	f.Fuzz(func(t *testing.T, secret, before, after string) {
		encoded, _ := json.Marshal(map[string]any{"exact": secret, "within": before + secret + after, "n": -1.5e3})
		var decoded map[string]any
		expect.OK(t, json.Unmarshal(Known{}.With(secret).HideInJSON(encoded), &decoded))
		if secret != "" && strings.ToValidUTF8(secret, "") == secret {
			expect.Equal(t, decoded["exact"], any(Masked))
		}
	})
}
