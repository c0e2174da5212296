package access

import (
	"encoding/base64"
	"encoding/hex"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/publicsuffix"
)

const (
	// Of each key's latest replies, so many bytes and so many replies are kept, for maxReaders keys.
	maxReplies = 300
	maxRead    = 2 << 20
	maxReaders = 32

	// Shorter pieces are in any page by chance.
	minCode, minWord, minPhrase, minIdeographs = 5, 6, 8, 3
)

// Readings remembers what each key has lately read on which site, to tell when an address carries that elsewhere.
type Readings struct {
	mu sync.Mutex
	// readers has the one that has read last at its end.
	readers []*reader
}

type reader struct {
	key   string
	texts []reading
	size  int
}

type reading struct{ origin, text string }

// Note records a reply that draws on that origin.
func (r *Readings) Note(p Principal, origin, text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	own := &reader{key: p.Name}
	if at := r.indexOf(p); at >= 0 {
		own = r.readers[at]
		r.readers = slices.Delete(r.readers, at, at+1)
	}
	r.readers = append(r.readers[max(len(r.readers)+1-maxReaders, 0):], own)
	read := reading{origin, text[:min(len(text), maxRead/2)]}
	if slices.Contains(own.texts[max(len(own.texts)-4, 0):], read) {
		return
	}
	own.texts, own.size = append(own.texts, read), own.size+len(read.text)
	for own.size > maxRead || len(own.texts) > maxReplies {
		own.size -= len(own.texts[0].text)
		own.texts[0] = reading{}
		own.texts = own.texts[1:]
	}
}

func (r *Readings) indexOf(p Principal) int {
	return slices.IndexFunc(r.readers, func(one *reader) bool { return one.key == p.Name })
}

// CarriedBy gives the origins of other sites whose text is in the address. One that a page has shown carries nothing.
func (r *Readings) CarriedBy(p Principal, address *url.URL) (origins []string) {
	pieces := piecesOf(address)
	var texts []reading
	r.mu.Lock()
	if at := r.indexOf(p); at >= 0 && len(pieces) > 0 {
		texts = slices.Clone(r.readers[at].texts)
	}
	r.mu.Unlock()
	isOwn := func(read reading) bool { return isSameSite(read.origin, address) }
	if !slices.ContainsFunc(texts, func(read reading) bool { return !isOwn(read) }) || isShown(address, texts) {
		return nil
	}
	bySite := map[string]*strings.Builder{"": {}}
	for _, read := range texts {
		if isOwn(read) {
			read.origin = ""
		}
		if bySite[read.origin] == nil {
			bySite[read.origin] = new(strings.Builder)
		}
		bySite[read.origin].WriteString(" " + strings.Join(wordsIn(escapes.Replace(read.text)), " ") + " ")
	}
	// The site learns nothing from its own words.
	pieces = slices.DeleteFunc(pieces, func(piece string) bool { return strings.Contains(bySite[""].String(), piece) })
	for origin, text := range bySite {
		if slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(text.String(), piece) }) {
			origins = append(origins, origin)
		}
	}
	slices.Sort(origins)
	return origins
}

// escapes are those of a reply's JSON, and of a snapshot in it.
var escapes = strings.NewReplacer(`\\n`, " ", `\n`, " ", `\t`, " ")

func isSameSite(origin string, address *url.URL) bool {
	read, err := url.Parse(origin)
	return err == nil && siteOf(read) == siteOf(address)
}

func siteOf(address *url.URL) string {
	host := strings.ToLower(address.Hostname())
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil && net.ParseIP(host) == nil {
		return site
	}
	return strings.ToLower(address.Host)
}

func isShown(address *url.URL, texts []reading) bool {
	written := strings.TrimSuffix(strings.TrimPrefix(address.String(), address.Scheme+"://"), "/")
	whole, err := regexp.Compile(regexp.QuoteMeta(written) + `/?[.,]?(?:[^\w/?&=%#.,+-]|$)`)
	return err == nil && slices.ContainsFunc(texts, func(read reading) bool { return strings.Contains(read.text, written) && whole.MatchString(read.text) })
}

// piecesOf lists what would tell of a text, if it were in both that and the address.
func piecesOf(address *url.URL) (pieces []string) {
	add := func(part string, isValue bool) {
		for _, text := range append(decodings(part), part) {
			words := wordsIn(text)
			for at, word := range words {
				// A name such as html5 is no code.
				length := utf8.RuneCountInString(word)
				digits := length - utf8.RuneCountInString(strings.Join(strings.FieldsFunc(word, unicode.IsDigit), ""))
				switch {
				case strings.ContainsFunc(word, isIdeograph) && length >= minIdeographs:
					pieces = append(pieces, word)
				case digits > 1 && length >= minCode, isValue && length >= minWord:
					pieces = append(pieces, " "+word+" ")
				case at > 0 && len(words[at-1])+len(word) >= minPhrase:
					pieces = append(pieces, " "+words[at-1]+" "+word+" ")
				}
			}
		}
	}
	if subdomains, isBelow := strings.CutSuffix(strings.ToLower(address.Hostname()), "."+siteOf(address)); isBelow {
		add(subdomains, false)
	}
	for segment := range strings.SplitSeq(address.Path, "/") {
		add(segment, false)
	}
	for pair := range strings.FieldsFuncSeq(address.RawQuery+"&"+address.EscapedFragment()+"&"+address.User.String(), func(r rune) bool { return r == '&' }) {
		name, value, hasValue := strings.Cut(pair, "=")
		add(unescaped(name), !hasValue)
		add(unescaped(value), true)
	}
	return pieces
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// decodings are what the text says as base64 or hex, where that is text too.
func decodings(text string) (texts []string) {
	bare := strings.NewReplacer("-", "+", "_", "/").Replace(strings.TrimRight(text, "="))
	fromBase64, _ := base64.RawStdEncoding.DecodeString(bare) // what it has read by then is judged below
	fromHex, _ := hex.DecodeString(text)
	for _, decoded := range [][]byte{fromBase64, fromHex} {
		if len(decoded) >= minCode && utf8.Valid(decoded) {
			texts = append(texts, string(decoded))
		}
	}
	return texts
}

func wordsIn(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func isIdeograph(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
