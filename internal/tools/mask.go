package tools

import (
	"regexp"
	"strings"
	"sync"

	"github.com/tabwire/tabwire/api"
)

const masked = "(masked)"

// secretName matches the names of headers and fields that hold secrets.
const secretName = `[\w.%\[\]-]*(?:passw|passcode|pwd|secret|token|authorization|cookie|api[_-]?key|csrf|xsrf|session[_-]?id|card[_-]?n|cc[_-]?n|cv[cv]|\botp\b)[\w.%\[\]-]*`

// The patterns are compiled on first use, since every CLI call would pay for them at start-up.
var secrets = sync.OnceValue(func() (patterns struct{ header, field *regexp.Regexp }) {
	patterns.header = regexp.MustCompile(`(?i)^` + secretName + `$`)
	patterns.field = regexp.MustCompile(`(?i)((?:^|[?&#])` + secretName + `=)[^&#\s]+` +
		`|("` + secretName + `"\s*:\s*")(?:[^"\\]|\\.)+` +
		`|("` + secretName + `"\s*:\s*)\d+` +
		`|(name="` + secretName + `"\r\n\r\n)[^\r]+`)
	return patterns
})

// maskRequest hides credentials by their names, in headers, queries, and form and JSON bodies.
func maskRequest(request *api.NetworkRequest) {
	mask := func(text string) string { return secrets().field.ReplaceAllString(text, "${1}${2}${3}${4}"+masked) }
	for _, headers := range []map[string]string{request.RequestHeaders, request.ResponseHeaders} {
		for name, value := range headers {
			if headers[name] = mask(value); secrets().header.MatchString(name) && !strings.HasPrefix(strings.ToLower(name), "access-control") {
				headers[name] = masked
			}
		}
	}
	request.URL, request.RequestBody, request.ResponseBody = mask(request.URL), mask(request.RequestBody), mask(request.ResponseBody)
}
