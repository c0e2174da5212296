package mask

import (
	"strings"
	"testing"
	"unicode"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestCredentialsAreMaskedByName(t *testing.T) {
	for body, want := range map[string]string{
		`user=ada&password=hunter2&next=%2F`:        `user=ada&password=(masked)&next=%2F`,
		`{"user":"ada","accessToken":"a\"b","n":1}`: `{"user":"ada","accessToken":"(masked)","n":1}`,
		`{"cvv": 123}`: `{"cvv": (masked)}`,
		"name=\"user[passwd]\"\r\n\r\nhunter2\r\n--x":  "name=\"user[passwd]\"\r\n\r\n(masked)\r\n--x",
		`{"note":"the password is in the other file"}`: `{"note":"the password is in the other file"}`,
	} {
		request := api.NetworkRequest{RequestBody: body, ResponseBody: body}
		request = Fields(request)
		expect.Equal(t, [2]string{request.RequestBody, request.ResponseBody}, [2]string{want, want})
	}
	request := api.NetworkRequest{
		URL:             "https://example.test/cb?state=1#access_token=abc",
		RequestHeaders:  map[string]string{"Authorization": "Bearer abc", "Referer": "https://example.test/?api_key=abc"},
		ResponseHeaders: map[string]string{"set-cookie": "a=b", "Access-Control-Allow-Credentials": "true"},
	}
	request = Fields(request)
	expect.Equal(t, request, api.NetworkRequest{
		URL:             "https://example.test/cb?state=1#access_token=(masked)",
		RequestHeaders:  map[string]string{"Authorization": Masked, "Referer": "https://example.test/?api_key=(masked)"},
		ResponseHeaders: map[string]string{"set-cookie": Masked, "Access-Control-Allow-Credentials": "true"},
	})
}

func TestLogLinesLoseTheirCredentialsAndKeepTheirSense(t *testing.T) {
	for line, want := range map[string]string{
		`sending Authorization: Bearer abc`:             `sending Authorization: (masked)`,
		`Cookie: a=1; b=2`:                              `Cookie: (masked)`,
		`using bearer sk-live-4eC39HqLyjWDarjtT1zdp7dc`: `using bearer (masked)`,
		`state {token: "abc", n: 1}`:                    `state {token: "(masked)", n: 1}`,
		`refresh token 9f8e7d6c5b4a`:                    `refresh token (masked)`,
		`got eyJhbGciOiJIUzI1NiJ9.eyJhIjoxfQ.c2ln back`: `got (masked) back`,
		`GET https://ada:hunter2@example.test/a`:        `GET https://ada:(masked)@example.test/a`,
		`key bby_0123456789abcdef0123456789abcdef`:      `key (masked)`,
		`Unexpected token u in JSON at position 0`:      `Unexpected token u in JSON at position 0`,
		`Invalid password: too short`:                   `Invalid password: too short`,
		`Basic authentication failed`:                   `Basic authentication failed`,
	} {
		expect.Equal(t, Text(line), want)
	}
}

func FuzzText(f *testing.F) {
	f.Add("a?session_id=1&cvv=2 x-auth: \"3\"")
	f.Fuzz(func(t *testing.T, text string) {
		isASCII := !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
		if isASCII && secrets().value.MatchString(text) && !strings.Contains(Text(text), Masked) {
			t.Fatalf("no telltale is in %q", text)
		}
	})
}

func TestCredentialsInNestedAndXMLBodiesAreMasked(t *testing.T) {
	for body, want := range map[string]string{
		`{"query":"mutation{login(user:\"ada\",password:\"s3cret\")}"}`: `{"query":"mutation{login(user:\"ada\",password:\"(masked)\")}"}`,
		`{"s":"{\"password\":\"s3cret\",\"n\":1}"}`:                     `{"s":"{\"password\":\"(masked)\",\"n\":1}"}`,
		`<u>ada</u><w:Password Type="text">s3cret</w:Password>`:         `<u>ada</u><w:Password Type="text">(masked)</w:Password>`,
	} {
		if got := Text(body); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
