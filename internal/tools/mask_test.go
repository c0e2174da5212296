package tools

import (
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/expect"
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
		maskRequest(&request)
		expect.Equal(t, [2]string{request.RequestBody, request.ResponseBody}, [2]string{want, want})
	}
	request := api.NetworkRequest{
		URL:             "https://example.test/cb?state=1#access_token=abc",
		RequestHeaders:  map[string]string{"Authorization": "Bearer abc", "Referer": "https://example.test/?api_key=abc"},
		ResponseHeaders: map[string]string{"set-cookie": "a=b", "Access-Control-Allow-Credentials": "true"},
	}
	maskRequest(&request)
	expect.Equal(t, request, api.NetworkRequest{
		URL:             "https://example.test/cb?state=1#access_token=(masked)",
		RequestHeaders:  map[string]string{"Authorization": masked, "Referer": "https://example.test/?api_key=(masked)"},
		ResponseHeaders: map[string]string{"set-cookie": masked, "Access-Control-Allow-Credentials": "true"},
	})
}
