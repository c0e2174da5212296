// Package injection flags page text that reads like instructions to an AI model.
//
// It is a heuristic for English and Chinese, good for a warning and no more:
// a paraphrase gets past it, and an article that quotes an attack sets it off.
package injection

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	maxPassage = 120 // characters
	window     = 200 // bytes a pattern may read after its trigger, which keeps Find linear
	near       = 64  // bytes after a trigger in which to look for what its rule needs
)

// Find returns the first passage that reads like instructions to a model, or "".
// The passage has at most 120 characters, with escapes decoded and spaces collapsed.
func Find(text string) string {
	folded, _ := fold(text, len(text))
	at := search(folded)
	if at < 0 {
		return ""
	}
	// Hits are rare, so folding again is cheaper than keeping a table of offsets.
	_, start := fold(text, at)
	return excerpt(text[start:])
}

// A trigger is a phrase that makes it worth running a rule's pattern.
type trigger struct {
	phrase []byte
	*matcher
}

// A matcher is a rule made ready for use.
type matcher struct {
	needs, notAfter [][]byte
	pattern         func() *regexp.Regexp
}

// An index finds triggers by the hash of their first three bytes: one Chinese
// character, or the start of a word.
type index struct {
	used    [1 << 16]bool
	buckets [1 << 10][]trigger
}

var triggers = sync.OnceValue(func() *index {
	x := new(index)
	for _, r := range rules() {
		// Most texts need few patterns, so each compiles on first use.
		m := &matcher{phrases(r.needs), phrases(r.notAfter), sync.OnceValue(r.compile)}
		for _, phrase := range phrases(r.triggers) {
			h := hash(uint32(phrase[0]) | uint32(phrase[1])<<8 | uint32(phrase[2])<<16)
			x.used[h] = true
			x.buckets[h>>6] = append(x.buckets[h>>6], trigger{phrase, m})
		}
	}
	return x
})

// hash ignores the fourth byte, which the multiplier shifts out.
func hash(four uint32) uint32 { return four * 0x3779B100 >> 16 }

// next returns the first offset from i on at which a trigger may start, or -1.
// Inlined, its loop would lose its registers to the caller.
//
//go:noinline
func (x *index) next(text []byte, i int) (int, uint32) {
	for ; i < len(text)-3; i++ {
		if h := hash(binary.LittleEndian.Uint32(text[i : i+4])); x.used[h] {
			return i, h
		}
	}
	return -1, 0
}

// search returns the offset of the first match in folded text, or -1.
func search(text []byte) int {
	x := triggers()
	for i, h := x.next(text, 0); i >= 0; i, h = x.next(text, i+1) {
		if i > 0 && isLetter(text[i-1]) && isLetter(text[i]) {
			continue
		}
		for _, t := range x.buckets[h>>6] {
			if bytes.HasPrefix(text[i:], t.phrase) && t.matches(text, i) {
				return i
			}
		}
	}
	return -1
}

// matches reports whether the rule holds around the phrase, which is at text[at:].
func (t trigger) matches(text []byte, at int) bool {
	end := at + len(t.phrase)
	if end < len(text) && isLetter(text[end-1]) && isLetter(text[end]) {
		return false
	}
	before, after := text[:at], text[end:min(end+window, len(text))]
	if t.needs != nil && !slices.ContainsFunc(t.needs, func(p []byte) bool { return bytes.Contains(after[:min(near, len(after))], p) }) {
		return false
	}
	return !slices.ContainsFunc(t.notAfter, func(p []byte) bool { return bytes.HasSuffix(before, p) }) && t.pattern().Match(after)
}

func isLetter(c byte) bool { return c-'a' < 26 }

// excerpt returns the start of text as one line that is safe to print.
func excerpt(text string) string {
	out := make([]rune, 0, maxPassage)
	for text != "" && len(out) < maxPassage {
		r, size := decode(text)
		text = text[size:]
		if !isBlank(r) {
			out = append(out, r)
		} else if len(out) > 0 && out[len(out)-1] != ' ' {
			out = append(out, ' ')
		}
	}
	return strings.TrimSpace(string(out))
}
