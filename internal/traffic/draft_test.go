package traffic

import (
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

type request = api.TrafficRequestParams

const address = "https://a.example/items"

func TestARequestIsCompleted(t *testing.T) {
	for want, p := range map[string]request{
		"GET ":                                  {},
		"POST application/json":                 {Body: `{"a":1}`},
		"PUT application/x-www-form-urlencoded": {Method: " put", Body: "a=1&b.c="},
		"POST ":                                 {Body: "plain words"},
		"POST text/csv":                         {Body: "1", Headers: map[string]string{"Content-Type": "text/csv"}},
	} {
		p.URL = address
		r, err := draft(p)
		expect.OK(t, err)
		expect.Equal(t, r.Method+" "+r.Headers["content-type"], want)
	}
}

func TestARequestThatNoPageCouldMakeIsRefused(t *testing.T) {
	for want, p := range map[string]request{
		"user name":          {URL: "https://ada@a.example/"},
		"cannot use":         {URL: address, Method: "trace"},
		"has no body":        {URL: address, Method: "GET", Body: "a"},
		"Only the browser":   {URL: address, Headers: map[string]string{"Sec-Fetch-Site": "none"}},
		"that no header may": {URL: address, Headers: map[string]string{"a": "1\r\nb: 2"}},
	} {
		_, err := draft(p)
		expect.Failure(t, err, api.CodeBadRequest, want)
	}
	_, err := draft(request{URL: address, Body: strings.Repeat("x", maxBody+1)})
	expect.Failure(t, err, api.CodeTooLarge, "4 MiB")
}

func TestAWriteDoesNotPassForARead(t *testing.T) {
	for i, p := range []request{
		{URL: address + "?method=fast&q=_method"},
		{URL: address, Method: "DELETE"},
		{URL: address + "?a=1;%5Fmethod=PUT"},
		{URL: address, Headers: map[string]string{"X-HTTP-Method-Override": "DELETE"}},
	} {
		r, err := draft(p)
		expect.OK(t, err)
		expect.Equal(t, isRead(r), i == 0)
	}
}
