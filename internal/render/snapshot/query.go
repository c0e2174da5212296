package snapshot

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"
)

// query is a description of an element, taken apart.
type query struct {
	words   []string
	terms   []term
	roles   []string
	ordinal int
}

type term struct {
	word     string
	synonyms []string
	// isWhere says that the word follows "in", "for" or the like.
	isWhere bool
}

const (
	last     = -1
	maxTerms = 20
)

var (
	fieldRoles = []string{"textbox", "searchbox", "combobox", "spinbutton"}
	roleWords  = map[string][]string{
		"button": {"button", "clickable"}, "icon": {"button", "clickable", "img"}, "link": {"link"}, "tab": {"tab"},
		"field": fieldRoles, "input": fieldRoles, "textbox": fieldRoles, "textarea": fieldRoles, "editor": {"textbox"}, "bar": fieldRoles,
		"box": {"textbox", "searchbox", "combobox", "checkbox"}, "checkbox": {"checkbox", "switch"}, "toggle": {"switch", "checkbox", "button"},
		"switch": {"switch"}, "radio": {"radio"}, "dropdown": {"combobox", "listbox"}, "combobox": {"combobox"}, "option": {"option", "radio"},
		"slider": {"slider"}, "heading": {"heading"}, "image": {"img"}, "picture": {"img"}, "dialog": {"dialog", "alertdialog"},
		"table": {"table", "grid"}, "searchbox": {"searchbox"}, "spinbutton": {"spinbutton"}, "listbox": {"listbox"}, "menuitem": {"menuitem"},
		"treeitem": {"treeitem"}, "iframe": {"iframe"}, "canvas": {"canvas"},
		"form": {"form"}, "row": {"row", "listitem"},
	}
	ordinals   = map[string]int{"first": 1, "1st": 1, "second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "fifth": 5, "last": last}
	whereWords = []string{"in", "for", "of", "beside", "near", "under", "inside", "on"}
	stopWords  = []string{"the", "a", "an", "to", "s", "that", "with", "and", "is", "named", "labelled", "labeled", "called", "all"}
	synonyms   = [][]string{
		{"delete", "remove", "trash", "destroy", "discard"}, {"login", "signin", "logon"}, {"logout", "signout"},
		{"signup", "register", "join"}, {"close", "dismiss", "×"}, {"edit", "change", "rename", "modify", "pencil"},
		{"add", "create", "new", "plus"}, {"cart", "basket", "bag"}, {"search", "find", "query", "filter"},
		{"settings", "preferences", "options", "gear"}, {"submit", "send", "save", "confirm"}, {"next", "continue", "forward"},
		{"previous", "prev", "back"}, {"email", "mail"}, {"phone", "tel", "telephone", "mobile"}, {"zip", "postcode", "postal"},
		{"username", "user"}, {"accept", "agree", "allow"}, {"footer", "contentinfo"}, {"header", "banner"}, {"nav", "navigation", "menu"},
	}
)

func parseQuery(description string) query {
	q := query{words: split(description)}
	isWhere := false
	for at, word := range q.words {
		roles := roleWords[word]
		if roles == nil {
			roles = roleWords[strings.TrimSuffix(word, "s")]
		}
		// "Sign in" and "log on" are names, not places.
		isParticle := at > 0 && slices.Contains([]string{"sign", "log", "check", "zoom", "opt"}, q.words[at-1])
		switch {
		case slices.Contains(whereWords, word) && !isParticle:
			isWhere = true
		case roles != nil && q.roles == nil && !isWhere:
			q.roles = roles
		case roles != nil && isWhere, slices.Contains(stopWords, word):
		case ordinals[word] != 0 && (at+1 == len(q.words) || q.words[at+1] != "name"):
			q.ordinal = ordinals[word]
		case len(q.terms) < maxTerms:
			q.terms = append(q.terms, newTerm(word, isWhere))
		}
	}
	// What is left may be the very name, as in "All" or "Last".
	if len(q.terms) == 0 && q.roles == nil || len(q.words) == 1 {
		q.terms = nil
		for _, word := range q.words[:min(len(q.words), maxTerms)] {
			q.terms = append(q.terms, newTerm(word, false))
		}
	}
	return q
}

func newTerm(word string, isWhere bool) term {
	t := term{word: word, isWhere: isWhere}
	for _, group := range synonyms {
		if slices.Contains(group, word) {
			t.synonyms = append(t.synonyms, group...)
		}
	}
	return t
}

// match says how well the term matches any of the words, from 0 to 1.
func (t term) match(text []string) (best float64) {
	isNumber := t.word[0] >= '0' && t.word[0] <= '9'
	for at, word := range text {
		joined := ""
		if at+1 < len(text) && len(word) <= 5 {
			joined = word + text[at+1]
		}
		switch {
		case word == t.word || joined == t.word:
			return 1
		case isNumber:
		case len(t.word) >= 3 && strings.HasPrefix(word, t.word), len(word) >= 4 && len(t.word)-len(word) <= 3 && strings.HasPrefix(t.word, word):
			best = max(best, 0.75)
		case slices.Contains(t.synonyms, word) || slices.Contains(t.synonyms, joined):
			best = max(best, 0.6)
		case len(t.word) >= 4 && strings.Contains(word, t.word):
			best = max(best, 0.5)
		case isTypo(t.word, word):
			best = max(best, 0.4)
		}
	}
	return best
}

func isTypo(a, b string) bool {
	return len(a) >= 5 && len(b) >= 5 && a[0] == b[0] && levenshtein.ComputeDistance(a, b) <= min(len(a), len(b), 6)/3
}

// split cuts text into lower-case words without accents. In scripts without spaces each character is one.
func split(text string) (found []string) {
	var word []rune
	end := func() {
		if len(word) > 0 {
			found, word = append(found, string(word)), word[:0]
		}
	}
	for _, r := range norm.NFD.String(text) {
		switch {
		case r >= 0x300 && r <= 0x36f, r >= 0xad && unicode.Is(unicode.Cf, r):
		case r == '×' || r > 0xe00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
			end()
			found = append(found, string(r))
		case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r):
			word = append(word, unicode.ToLower(r))
		default:
			end()
		}
	}
	end()
	return found
}
