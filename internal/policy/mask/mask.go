// Package mask hides credentials in text that is logged or shown to an agent.
package mask

import (
	"regexp"
	"strings"
	"sync"

	"github.com/tabwire/tabwire/internal/base/words"
)

// Masked stands in for a hidden value.
const Masked = "(masked)"

// SecretWords are the parts by which the name of a header or field says that it holds a secret.
// The expression means the same in JavaScript.
const SecretWords = `passw|passcode|pwd|secret|token|authorization|cookie|api[_-]?key|csrf|xsrf|session[_-]?(?:id|key)|sessid|card[_-]?n|cc[_-]?n|cv[cv]|\botp\b|\bjwt\b|signature|[_-]auth\b`

const secretName = `[\w.%\[\]-]*(?:` + SecretWords + `)[\w.%\[\]-]*`

// telltales are in every text that the patterns match. Looking for them first is a hundred times faster.
var telltales = strings.Fields("passw passcode pwd secret token auth cookie key csrf xsrf sess card cc cvc cvv otp jwt signature bearer basic eyj bby_ @")

// The patterns are compiled on first use, since every CLI call would pay for them at start-up.
var secrets = sync.OnceValue(func() (patterns struct{ name, value *regexp.Regexp }) {
	patterns.name = regexp.MustCompile(`(?i)^` + secretName + `$`)
	patterns.value = regexp.MustCompile(strings.Join([]string{
		`(?i)(\b(?:authorization|cookie): *)[^\r\n"']+`,
		`((?:^|[?&#;\s])` + secretName + `=)[^&#\s]+`,
		`("?` + secretName + `"?\s*:\s*")(?:[^"\\]|\\.)+`,
		`("` + secretName + `"\s*:\s*)\d+`,
		// JSON or GraphQL inside a string of JSON, and XML.
		`(` + secretName + `(?:\\+")?\s*:\s*\\+")(?:[^"\\]|\\+[^"\\])+`,
		`(<(?:\w+:)?` + secretName + `(?:\s[^<>]*)?>)[^<]+`,
		`(name="` + secretName + `"\r\n\r\n)[^\r]+`,
		// In a log line, a word after the name is a sentence, and one with a digit is a value.
		`(\b(?:bearer +|basic +|` + secretName + `:? +))(?:[\w.~+/=-]{7,}\d[\w.~+/=-]*|[\w.~+/=-]*\d[\w.~+/=-]{7,}|[\w.~+/=-]{20,})`,
		`(://[^/\s:@]+:)[^/\s@]+(@)`,
		`(?-i:\beyJ[\w-]+\.[\w-]+\.[\w-]*|bby_[0-9a-f]{8,})`,
	}, "|"))
	return patterns
})

// IsSecretName reports whether a header or field with this name holds a credential.
func IsSecretName(name string) bool {
	return secrets().name.MatchString(name) && !strings.HasPrefix(strings.ToLower(name), "access-control")
}

// Text hides credentials by their names and forms, in URLs, form and JSON bodies and log lines.
func Text(text string) string {
	if !mayHoldSecret(text) {
		return text
	}
	return secrets().value.ReplaceAllString(text, "${1}${2}${3}${4}${5}${6}${7}${8}${9}"+Masked+"${10}")
}

var passwordsInAddresses = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)([?&#][\w.%\[\]-]*(?:passw(?:or)?d|passcode)(?:\d|\]|%5D)?=)[^&#\s"]+|(://[^/\s:@]+:)[^/\s@]+(@)`)
})

// Address hides only passwords, since an agent may need an address's tokens to open it again.
func Address(text string) string {
	if !strings.ContainsAny(text, "=@") {
		return text
	}
	return passwordsInAddresses().ReplaceAllString(text, "${1}${2}"+Masked+"${3}")
}

// Excerpt is the start of a text that may be huge, with its credentials hidden.
func Excerpt(text string, limit int) string {
	return words.Clip(Text(words.Clip(text, 4*limit)), limit)
}
