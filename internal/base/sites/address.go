package sites

import (
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
)

const maxURL = 64 << 10

// ParseURL reads a URL as people type it. Only web pages, local files and about:blank pass:
// javascript: and data: URLs would run the caller's script, and the rest are the browser's own.
func ParseURL(typed string) (*url.URL, error) {
	text := strings.TrimSpace(typed)
	bad := func(why string) error {
		return api.Errorf(api.CodeBadRequest, "%s is not a URL: %s.", words.Quote(typed), why).WithHint("Write it as https://example.com/page or localhost:3000.")
	}
	if len(text) > maxURL {
		return nil, bad("it is over 64 KiB")
	}
	scheme, rest, hasColon := strings.Cut(text, ":")
	port := rest[:strings.IndexAny(rest+"/", "/?#")]
	_, notPort := strconv.ParseUint(port, 10, 32)
	switch scheme = strings.ToLower(scheme); {
	case scheme == "about" && strings.EqualFold(rest, "blank"):
		return &url.URL{Scheme: "about", Opaque: "blank"}, nil
	case hasColon && (scheme == "http" || scheme == "https" || scheme == "file"):
	case strings.HasPrefix(text, "/") || strings.HasPrefix(text, ".") || len(scheme) == 1 && strings.HasPrefix(rest, `\`):
		return nil, bad("it has no host; a local file is file:///path")
	case hasColon && notPort != nil && !strings.ContainsAny(scheme, "/[?# ") && (!strings.Contains(scheme, ".") || strings.HasPrefix(rest, "//")):
		return nil, api.Errorf(api.CodeForbidden, "Agents may not open %s URLs.", words.Quote(scheme+":")).WithHint("Use an http, https or file URL.")
	default:
		// Go is stricter about the host of a web address.
		text, scheme = "http://"+text, ""
	}
	parsed, err := url.Parse(escapeStrayPercents(text))
	switch {
	case err != nil:
		return nil, bad("it is malformed")
	case parsed.Scheme == "file":
		return parsed, nil
	case parsed.Hostname() == "" || strings.ContainsFunc(parsed.Host, unicode.IsSpace):
		return nil, bad("it has no host")
	}
	if _, err := strconv.ParseUint(parsed.Port(), 10, 16); err != nil && parsed.Port() != "" {
		return nil, bad("its port is over 65535")
	}
	if scheme == "" {
		parsed.Scheme = likelyScheme(parsed)
	}
	return parsed, nil
}

// Browsers accept "100%" in a path; Go does not.
func escapeStrayPercents(text string) string {
	parts := strings.Split(text, "%")
	for i, part := range parts[1:] {
		if _, err := strconv.ParseUint(part[:min(2, len(part))], 16, 8); err != nil || len(part) < 2 {
			parts[i+1] = "25" + part
		}
	}
	return strings.Join(parts, "%")
}

func likelyScheme(address *url.URL) string {
	host := strings.ToLower(address.Hostname())
	_, notIP := netip.ParseAddr(host)
	isLocal := notIP == nil || !strings.Contains(host, ".") || strings.HasSuffix(host, ".localhost") || strings.HasSuffix(host, ".local")
	if isLocal && address.Port() != "443" {
		return "http"
	}
	return "https"
}

// WebURL is ParseURL for commands that take only http and https.
func WebURL(typed string) (string, error) {
	parsed, err := ParseURL(typed)
	if err != nil {
		return "", err
	}
	if !strings.HasPrefix(parsed.Scheme, "http") {
		return "", api.Errorf(api.CodeBadRequest, "%s is not a web address.", words.Quote(typed)).WithHint("Give an http or https URL.")
	}
	return parsed.String(), nil
}
