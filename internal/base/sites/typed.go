package sites

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
)

// Normalize reads rules as people type them. One entry may hold several. It refuses what a slip would turn into
// another rule, and a rule that no address could match.
func Normalize(entries ...string) (rules []string, err error) {
	count := 0
	for _, entry := range entries {
		listed, err := rulesIn(strings.ToLower(entry))
		if err != nil {
			return nil, err
		} else if count += len(listed); count > maxRules {
			return nil, api.Errorf(api.CodeBadRequest, "A list has at most %d sites.", maxRules).WithHint("One name covers its subdomains.")
		}
		for _, text := range listed {
			if !slices.Contains(rules, text) {
				rules = append(rules, text)
			}
		}
	}
	return rules, nil
}

func notASite(text, why string) *api.Error {
	return api.Errorf(api.CodeBadRequest, "%s is not a site: %s.", words.Quote(text), why).
		WithHint("Write it as example.com, localhost:3000 or https://shop.example.com, with commas between several.")
}

func rulesIn(entry string) (rules []string, err error) {
	for part := range strings.FieldsFuncSeq(entry, func(r rune) bool { return strings.ContainsRune(",;，、；\n", r) }) {
		typed := strings.Fields(part)
		if len(typed) > 1 && slices.ContainsFunc(typed, isFragment) {
			return nil, notASite(strings.TrimSpace(part), "it has a space in it")
		}
		rules = append(rules, typed...)
	}
	if len(rules) == 0 {
		return nil, notASite(entry, "it is blank")
	}
	for i, text := range rules {
		// The comma is the key beside the dot.
		if suffix, isICANN := publicsuffix.PublicSuffix(text); i > 0 && isICANN && suffix == text || i+1 < len(rules) && (text == Everywhere || text == "www") {
			return nil, notASite(entry, "a comma seems to stand for a dot").WithHint("Correct it, or give %s as an entry of its own.", words.Quote(text))
		}
		if rules[i], err = normalized(text); err != nil {
			return nil, err
		}
	}
	if len(rules) > 1 && slices.Contains(rules, Everywhere) {
		return nil, notASite(entry, "* stands for every site")
	}
	return rules, nil
}

// isFragment reports what may be a part of a name, when it stands beside a space.
func isFragment(text string) bool {
	r, why := parse(text)
	last := r.host[strings.LastIndex(r.host, ".")+1:]
	_, isICANN := publicsuffix.PublicSuffix("a." + last)
	hasEnding := isICANN || slices.Contains([]string{"test", "example", "localhost", "local", "internal", "lan"}, last)
	isWhole := hasEnding && !isSuffix(r.host) || isAddress(r.host) || r.host == "localhost"
	return text != localFiles && (why != "" || !isWhole || strings.HasPrefix(text, ".") || strings.HasSuffix(text, "."))
}

func isSuffix(host string) bool { return !hasOneOwner(host) && !isAddress(host) }

func isAddress(host string) bool {
	_, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return err == nil
}

func normalized(text string) (string, error) {
	if text == Everywhere || text == localFiles {
		return text, nil
	}
	r, why := parse(text)
	name, _ := idna.ToUnicode(r.host) // parse has checked it
	last := r.host[strings.LastIndex(r.host, ".")+1:]
	switch isASCII := isAddress(r.host) || strings.Contains(text, r.host); {
	case why != "":
	case strings.HasPrefix(r.host, "-"):
		why = "no name begins with a dash"
	case r.port == "0":
		why = "no site has the port 0"
	case r.isWildcard && isSuffix(r.host) && !strings.Contains(text, "*"):
		why = "a name is missing before the dot; for every site under it, write *." + r.host
	case r.isWildcard && isAddress(r.host):
		why = "an address has no subdomains"
	// Browsers read such a host as an address, and write it in one way only.
	case !isAddress(r.host) && regexp.MustCompile(`^(\d+|0x[\da-f]*)$`).MatchString(last):
		why = "an address is four numbers up to 255, without leading zeros"
	case !isASCII && strings.ContainsFunc(name, isForeignToNames):
		why = "it has a sign that no name has; type it again"
	case !isASCII && slices.ContainsFunc(strings.Split(name, "."), mixesAlphabets):
		why = "it mixes Latin letters with Cyrillic or Greek ones; type it again"
	}
	if why != "" {
		return "", notASite(text, why)
	}
	return r.String(), nil
}

func isForeignToNames(r rune) bool {
	return !unicode.In(r, unicode.L, unicode.M, unicode.Nd) && !strings.ContainsRune(".-_", r)
}

func mixesAlphabets(label string) bool {
	has := func(scripts ...*unicode.RangeTable) bool {
		return strings.ContainsFunc(label, func(r rune) bool { return unicode.In(r, scripts...) })
	}
	return has(unicode.Latin) && has(unicode.Cyrillic, unicode.Greek)
}
