package traffic

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/http/httpguts"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/sites"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/browser/wire"
)

var forms = sync.OnceValue(func() (patterns struct{ browsersOwn, override, form *regexp.Regexp }) {
	// The Fetch standard forbids these, and a browser would drop them without a word.
	patterns.browsersOwn = regexp.MustCompile(`^(accept-(charset|encoding)|access-control-.*|connection|content-length|cookie2?|date|dnt|expect|host|keep-alive|origin|referer|set-cookie|te|trailer|transfer-encoding|upgrade|user-agent|via|proxy-.*|sec-.*)$`)
	// Some servers let a header or parameter turn a GET into another method.
	patterns.override = regexp.MustCompile(`(?i)^[_.$ ]method$|method[-_]?override|http[-_]?method`)
	patterns.form = regexp.MustCompile(`^[\w.%\[\]-]+=[^\s&]*(&[\w.%\[\]-]+=[^\s&]*)*&?$`)
	return patterns
})

// draft checks a call's parameters, and completes them.
func draft(p api.TrafficRequestParams) (r wire.SiteRequest, err error) {
	r = wire.SiteRequest{Method: strings.ToUpper(strings.TrimSpace(p.Method)), Headers: map[string]string{}, Body: p.Body}
	if r.URL, err = sites.WebURL(p.URL); err != nil {
		return r, err
	}
	if r.Method == "" && r.Body != "" {
		r.Method = http.MethodPost
	}
	r.Method = cmp.Or(r.Method, http.MethodGet)
	switch address, _ := url.Parse(r.URL); {
	case address.User != nil:
		return r, api.Errorf(api.CodeBadRequest, "The URL has a user name.").WithHint("Leave it out. The tab's own login is used.")
	case !httpguts.ValidHeaderFieldName(r.Method) || slices.Contains([]string{"CONNECT", "TRACE", "TRACK"}, r.Method):
		return r, api.Errorf(api.CodeBadRequest, "A page cannot use the method %s.", words.Quote(p.Method)).WithHint("Use GET, POST, PUT, PATCH or DELETE.")
	case r.Body != "" && (r.Method == http.MethodGet || r.Method == http.MethodHead):
		return r, api.Errorf(api.CodeBadRequest, "A %s has no body.", r.Method).WithHint("Put the values in the URL, or use POST.")
	case len(r.Body) > maxBody:
		return r, api.Errorf(api.CodeTooLarge, "A request's body is at most %d MiB.", maxBody>>20).WithHint("Upload files through the page, with file.set.")
	}
	for name, value := range p.Headers {
		if name = strings.ToLower(name); forms().browsersOwn.MatchString(name) {
			return r, api.Errorf(api.CodeBadRequest, "Only the browser sets the header %s.", words.Quote(name)).WithHint("Leave it out.")
		}
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) || strings.ContainsFunc(value, func(c rune) bool { return c > 0xff }) {
			return r, api.Errorf(api.CodeBadRequest, "The header %s has a character that no header may.", words.Quote(name)).WithHint("Keep it to one line of Latin-1.")
		}
		r.Headers[name] = value
	}
	if _, isTyped := r.Headers["content-type"]; !isTyped && json.Valid([]byte(r.Body)) {
		r.Headers["content-type"] = "application/json"
	} else if !isTyped && forms().form.MatchString(r.Body) {
		r.Headers["content-type"] = "application/x-www-form-urlencoded"
	}
	return r, nil
}

func isRead(r wire.SiteRequest) bool {
	names := slices.Collect(maps.Keys(r.Headers))
	_, query, _ := strings.Cut(r.URL, "?")
	for pair := range strings.FieldsFuncSeq(query, func(c rune) bool { return c == '&' || c == ';' }) {
		name, _, _ := strings.Cut(pair, "=")
		decoded, _ := url.QueryUnescape(name) // a malformed one is tried as it is
		names = append(names, name, decoded)
	}
	return slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, r.Method) && !slices.ContainsFunc(names, forms().override.MatchString)
}
