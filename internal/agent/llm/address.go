package llm

import (
	"net/url"
	"slices"
	"strings"
)

// address puts the path after the base URL, which may lack its version or have an endpoint's path already.
func (e Endpoint) address(path string) (*url.URL, error) {
	if e.Format != Anthropic && e.Format != OpenAI {
		return nil, &failure{fault: Rejected, what: "has a format that is neither anthropic nor openai", said: string(e.Format)}
	}
	address, err := url.Parse(strings.TrimSpace(e.BaseURL))
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, &failure{fault: Rejected, what: "needs a base URL that starts with http:// or https:// and a host"}
	}
	base := strings.TrimSuffix(strings.TrimRight(address.Path, "/"), "/"+e.Format.dialect().path)
	// Others who speak OpenAI's format have versions of their own, as in /api/paas/v4 and /v1beta/openai.
	hasVersion := strings.HasSuffix(base, "/v1") || e.Format == OpenAI && slices.ContainsFunc(strings.Split(base, "/"), isVersion)
	if !hasVersion {
		base += "/v1"
	}
	address.Path = base + "/" + path
	if e.Format == Anthropic && path == modelsPath {
		// A page has 20 otherwise.
		query := address.Query()
		query.Set("limit", "1000")
		address.RawQuery = query.Encode()
	}
	return address, nil
}

func isVersion(segment string) bool {
	return len(segment) > 1 && segment[0] == 'v' && '0' <= segment[1] && segment[1] <= '9'
}

// name stands for the provider in messages. The rest of the URL may hold secrets.
func (e Endpoint) name() string {
	if address, err := url.Parse(strings.TrimSpace(e.BaseURL)); err == nil && address.Host != "" {
		return "the provider at " + address.Host
	}
	return "the provider"
}
