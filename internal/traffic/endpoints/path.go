package endpoints

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

const (
	placeholder = "{id}"
	maxSegments = 30
	maxSegment  = 80
	// minRandom is the length from which letters mixed with digits are taken for an id.
	minRandom = 8
)

var idForms = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(` + strings.Join([]string{
		`[\d.,:_-]*\d[\d.,:_-]*`,
		`.*[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}.*`,
		`([a-z]+[_-])?[0-9a-f]{16,}`,
		`[a-z]+[_-]\d{3,}`,
		// An address, a handle, or text that someone typed.
		`.*[@%].*`,
	}, "|") + `)$`)
})

// isID reports whether a part of a path, or a key of an object, stands for one thing among many.
func isID(text string) bool {
	if len(text) > maxSegment || idForms().MatchString(text) {
		return true
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("-_.:~=", r) }) {
		if len(word) >= minRandom && isRandom(word) {
			return true
		}
	}
	return false
}

// isRandom tells a1b2c3d4 from oauth2callback, and xKqPzRtVbNm from getUserById, by how short their runs are.
func isRandom(word string) bool {
	digitRuns, digits, capitals, last := 0, 0, 0, ' '
	for _, r := range word {
		if unicode.IsDigit(r) {
			digits++
			if !unicode.IsDigit(last) {
				digitRuns++
			}
		} else if unicode.IsUpper(r) && !unicode.IsUpper(last) {
			capitals++
		}
		last = r
	}
	return digits >= 4 || digitRuns >= 3 || digitRuns == 2 && len(word) < 6*digitRuns || (capitals+digitRuns)*3 > len(word)
}

// Template replaces the ids in a path.
func Template(escapedPath string) string {
	segments := strings.SplitN(strings.TrimPrefix(escapedPath, "/"), "/", maxSegments)
	for i, segment := range segments {
		// In /items/12.json and /items/12:archive, only the first part is the id.
		stem, suffix := segment, ""
		if at := strings.LastIndexAny(segment, ".:"); at > 0 && isWord(segment[at+1:]) && !strings.ContainsAny(segment, "@%") {
			stem, suffix = segment[:at], segment[at:]
		}
		if isID(stem) || strings.Contains(segment, "/") {
			segments[i] = placeholder + suffix
		} else if len(segment) > maxSegment {
			segments[i] = placeholder
		}
	}
	return "/" + strings.Join(segments, "/")
}

func isWord(text string) bool {
	return text != "" && len(text) <= 20 && !isID(text) && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}
