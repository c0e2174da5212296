// Package sites reads the rules by which people name sites, and says which addresses they cover.
package sites

import (
	"cmp"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

const (
	// Everywhere is the rule for all sites.
	Everywhere = "*"
	localFiles = "file://"
	maxRules   = 1000
	maxHost    = 253
)

var defaultPorts = map[string]string{"http": "80", "https": "443"}

type rule struct {
	scheme, host, port string
	// isWildcard says that the host was written with "*." before it.
	isWildcard bool
}

func parse(text string) (r rule, why string) {
	if scheme, rest, hasScheme := strings.Cut(text, "://"); hasScheme {
		r.scheme, text = scheme, rest
		if defaultPorts[scheme] == "" {
			return r, "its scheme is not http or https"
		}
	}
	text = strings.TrimSuffix(strings.TrimSuffix(text, "/*"), "/")
	// Dropping a path would allow more than was meant.
	if strings.ContainsAny(text, "/?#") {
		return r, "a rule cannot hold a path or a range"
	}
	if address, err := netip.ParseAddr(text); err == nil && address.Is6() {
		text = "[" + text + "]"
	}
	if at := strings.LastIndex(text, ":"); at > strings.LastIndex(text, "]") {
		port, err := strconv.ParseUint(text[at+1:], 10, 16)
		if err != nil {
			return r, "its port is not a number up to 65535"
		}
		text, r.port = text[:at], strconv.FormatUint(port, 10)
	}
	if rest, found := strings.CutPrefix(strings.TrimPrefix(text, "*"), "."); found {
		text, r.isWildcard = rest, true
	}
	if r.host = canonicalHost(text); r.host == "" {
		return r, "its host is malformed"
	}
	return r, ""
}

// canonicalHost writes a host as browsers do, or is empty for what is none.
func canonicalHost(host string) string {
	if inner, isBracketed := strings.CutPrefix(host, "["); isBracketed {
		address, err := netip.ParseAddr(strings.TrimSuffix(inner, "]"))
		if err != nil || !address.Is6() || address.Is4In6() || address.Zone() != "" {
			return ""
		}
		return "[" + address.String() + "]"
	}
	isForeign := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && !strings.ContainsRune(".-_", r)
	}
	if strings.ContainsFunc(host, isForeign) {
		host, _ = idna.New(idna.MapForLookup(), idna.StrictDomainName(false)).ToASCII(host) // what is left of an error is refused below
	}
	host = strings.TrimSuffix(host, ".")
	if len(host) > maxHost || strings.ContainsFunc(host, isForeign) || slices.Contains(strings.Split(host, "."), "") {
		return ""
	}
	return host
}

func (r rule) String() string {
	text := r.host
	if r.isWildcard {
		text = "*." + text
	}
	if r.scheme != "" {
		text = r.scheme + "://" + text
	}
	if r.port != "" && r.port != defaultPorts[r.scheme] {
		text += ":" + r.port
	}
	return text
}

// pattern matches the subjects that the rule covers. One that bars sites errs wide, and any other narrow.
func (r rule) pattern(bars bool) string {
	scheme, port := "https?", cmp.Or(r.port, `\d+`)
	if r.scheme != "" && !bars {
		scheme, port = r.scheme, cmp.Or(r.port, defaultPorts[r.scheme])
	}
	host := regexp.QuoteMeta(r.host)
	if r.isWildcard || bars || r.scheme == "" && hasOneOwner(r.host) {
		host = `([^/]*\.)?` + host
	}
	// The same machine answers to its address in this form.
	if address, err := netip.ParseAddr(r.host); err == nil && bars {
		b := address.As4()
		host = fmt.Sprintf(`(%s|\[::ffff:%x:%x\])`, host, int(b[0])<<8|int(b[1]), int(b[2])<<8|int(b[3]))
	}
	return scheme + "://" + host + ":" + port
}

// Anyone can have a name under com, github.io or localhost.
func hasOneOwner(host string) bool {
	suffix, _ := publicsuffix.PublicSuffix(host)
	return suffix != host
}
