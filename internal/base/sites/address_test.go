package sites

import (
	"slices"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

var typedURLs = map[string]string{
	"example.com":                  "https://example.com",
	" example.com/a?b=c:d#e\n":     "https://example.com/a?b=c:d#e",
	"example.com:8443":             "https://example.com:8443",
	"HTTP://example.com/a b":       "http://example.com/a%20b",
	"example.com/100%":             "https://example.com/100%25",
	"example.com/a%2Fb%zz":         "https://example.com/a%2Fb%25zz",
	"https://ada:pw@example.com/":  "https://ada:pw@example.com/",
	"example.com/?to=http://b.com": "https://example.com/?to=http://b.com",
	"localhost":                    "http://localhost",
	"localhost:3000/a":             "http://localhost:3000/a",
	"localhost:3000?a":             "http://localhost:3000?a",
	"localhost#:~:text=a":          "http://localhost#:~:text=a",
	"localhost:443":                "https://localhost:443",
	"app.localhost":                "http://app.localhost",
	"printer.LOCAL":                "http://printer.LOCAL",
	"127.0.0.1:8080":               "http://127.0.0.1:8080",
	"[::1]:8080/a":                 "http://[::1]:8080/a",
	"About:Blank":                  "about:blank",
	"file:///srv/a b.html":         "file:///srv/a%20b.html",
}

func TestParseURLCompletesWhatPeopleType(t *testing.T) {
	for typed, want := range typedURLs {
		t.Run(typed, func(t *testing.T) {
			got, err := ParseURL(typed)
			expect.OK(t, err)
			expect.Equal(t, got.String(), want)
		})
	}
}

func TestParseURLRefusesScriptsBrowserPagesAndNonsense(t *testing.T) {
	for code, inputs := range map[api.Code][]string{
		api.CodeForbidden: {
			"javascript:alert(1)", " JavaScript:alert(1)", "java\tscript:alert(1)", "data:text/html,a", "blob:https://example.com/a",
			"chrome://settings", "chrome-extension://a/b.html", "view-source:https://example.com", "about:config", "ftp://example.com",
			"com.example.app://open",
		},
		api.CodeBadRequest: {
			"", "/srv/a.html", "./a.html", `C:\pages\a.html`, "two words", "https://", "http:example.com", "localhost:70000", "example.com:port",
			"http://[::1", "example.com/\x00", "example.com/" + strings.Repeat("a", maxURL),
		},
	} {
		for _, typed := range inputs {
			t.Run(typed[:min(len(typed), 40)], func(t *testing.T) {
				_, err := ParseURL(typed)
				expect.Failure(t, err, code)
			})
		}
	}
}

func TestWebURLTakesOnlyTheWeb(t *testing.T) {
	got, err := WebURL("example.com")
	expect.OK(t, err)
	expect.Equal(t, got, "https://example.com")
	for _, typed := range []string{"about:blank", "file:///srv/a.html"} {
		_, err := WebURL(typed)
		expect.Failure(t, err, api.CodeBadRequest, "not a web address")
	}
}

func FuzzParseURL(f *testing.F) {
	for typed := range typedURLs {
		f.Add(typed)
	}
	f.Add("javascript:1")
	f.Add("0.::")
	f.Fuzz(func(t *testing.T, typed string) {
		parsed, err := ParseURL(typed)
		if err != nil {
			expect.Equal(t, slices.Contains([]api.Code{api.CodeBadRequest, api.CodeForbidden}, api.AsError(err).Code), true)
			return
		}
		// The browser gets the text, so that is what must be harmless, and mean what was checked.
		text := parsed.String()
		isWeb := strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
		if !isWeb && text != "about:blank" && !strings.HasPrefix(text, "file:") {
			t.Fatalf("%q passed as %q", typed, text)
		}
		if isWeb && len(text) <= maxURL {
			again, err := ParseURL(text)
			expect.OK(t, err)
			expect.Equal(t, []string{again.Host, again.Path}, []string{parsed.Host, parsed.Path})
		}
	})
}
