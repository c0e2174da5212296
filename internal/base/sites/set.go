package sites

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
)

// Set is a regular expression over subjects such as https://example.com:443. The extension tests
// addresses against the same one, so the two cannot disagree on what a rule means. "" holds no site.
type Set string

// Covering is the set of the sites that normalized rules name.
func Covering(rules ...string) Set { return setOf(rules, false) }

// barring is Covering for a deny list: each rule holds for every scheme and subdomain.
func barring(rules ...string) Set { return setOf(rules, true) }

func setOf(rules []string, bars bool) Set {
	var patterns []string
	for _, text := range rules {
		if text == Everywhere {
			return ".*"
		} else if text == localFiles {
			patterns = append(patterns, localFiles+":")
		} else if parsed, why := parse(text); why == "" {
			patterns = append(patterns, parsed.pattern(bars))
		}
	}
	if patterns == nil {
		return ""
	}
	return Set("^(" + strings.Join(patterns, "|") + ")$")
}

// compiled holds the expressions. It is emptied now and then, since callers can bring lists of their own.
var (
	compiled     sync.Map
	compilations atomic.Int64
)

const maxCompiled = 1000

// Has reports whether the address is on one of the set's sites.
func (s Set) Has(address string) bool {
	if s == "" {
		return false
	}
	expression, isKnown := compiled.Load(s)
	if !isKnown {
		if compilations.Add(1)%maxCompiled == 0 {
			compiled.Clear()
		}
		expression, _ = compiled.LoadOrStore(s, regexp.MustCompile(string(s)))
	}
	scheme, host, port := split(address)
	return expression.(*regexp.Regexp).MatchString(scheme + "://" + host + ":" + cmp.Or(port, defaultPorts[scheme]))
}

func split(address string) (scheme, host, port string) {
	scheme, rest, _ := strings.Cut(strings.TrimPrefix(address, "blob:"), "://")
	if scheme = strings.ToLower(scheme); defaultPorts[scheme] == "" {
		return scheme, "", ""
	}
	// Browsers accept hosts and paths that net/url does not, and an address without a site would be on no list.
	host = strings.ToLower(rest[:strings.IndexAny(rest+"/", `/\?#`)])
	host = host[strings.LastIndex(host, "@")+1:]
	if at := strings.LastIndex(host, ":"); at > strings.LastIndex(host, "]") {
		host, port = host[:at], strings.TrimLeft(host[at+1:], "0")
	}
	return scheme, cmp.Or(canonicalHost(host), host), port
}

// Origin is the address without its path and query, which can hold secrets. It is empty for one without a site.
func Origin(address string) string {
	scheme, host, port := split(address)
	if host == "" && scheme != "file" {
		return ""
	}
	return rule{scheme: scheme, host: host, port: port}.String()
}

// Limits are where a caller may go, and where it is trusted to act unasked.
type Limits struct {
	// Allow holds the sets that a site must be in: each of them.
	Allow   []Set
	Deny    []Set
	Trusted Set
	// Lists are what Allow and Deny were made from.
	Lists []Lists
}

// Lists are the rules of one narrowing.
type Lists struct {
	Allow []string `json:"allow,omitempty"`
	Deny  []string `json:"deny,omitempty"`
}

// NarrowedChecking is Narrowed for rules from outside. One that it cannot read must not be passed over.
func (l Limits) NarrowedChecking(lists Lists) (Limits, error) {
	allow, allowErr := Normalize(lists.Allow...)
	deny, denyErr := Normalize(lists.Deny...)
	return l.Narrowed(allow, deny), cmp.Or(allowErr, denyErr)
}

// Narrowed adds an allow and a deny list. An empty one limits nothing.
func (l Limits) Narrowed(allow, deny []string) Limits {
	if len(allow)+len(deny) > 0 {
		l.Lists = append([]Lists{{allow, deny}}, l.Lists...)
	}
	if len(allow) > 0 {
		l.Allow = append([]Set{Covering(allow...)}, l.Allow...)
	}
	if len(deny) > 0 {
		l.Deny = append([]Set{barring(deny...)}, l.Deny...)
	}
	return l
}

// Permit reports whether the caller may use the address. One without a site, such as about:blank, is on no list.
func (l Limits) Permit(address string) bool {
	if len(l.Allow)+len(l.Deny) == 0 || Origin(address) == "" {
		return true
	}
	for _, set := range l.Allow {
		if !set.Has(address) {
			return false
		}
	}
	for _, set := range l.Deny {
		if set.Has(address) {
			return false
		}
	}
	return true
}

// Distrusted returns the origin of a web address outside the trusted sites, and else "".
func (l Limits) Distrusted(address string) string {
	if origin := Origin(address); origin != localFiles && !l.Trusted.Has(origin) {
		return origin
	}
	return ""
}
