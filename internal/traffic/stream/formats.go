package stream

import (
	"cmp"
	"encoding/json"
	"strings"
)

const (
	unfinished = "unfinished"
	malformed  = "malformed"
)

// lines ends a line at LF, CR or CRLF.
type lines struct {
	partial []byte
	afterCR bool
}

func (l *lines) split(text string, each func(line string)) {
	for text != "" {
		if l.afterCR {
			text, l.afterCR = strings.TrimPrefix(text, "\n"), false
		}
		at := strings.IndexAny(text, "\r\n")
		if at < 0 {
			l.partial = append(l.partial, text...)
			return
		}
		each(string(append(l.partial, text[:at]...)))
		l.partial, l.afterCR, text = l.partial[:0], text[at] == '\r', text[at+1:]
	}
}

// events are server-sent events, as the HTML standard defines them.
type events struct {
	lines
	name         string
	data         []string
	hasStrayText bool
}

func (e *events) push(text string, emit func(name, data string)) {
	e.split(text, func(line string) { e.take(line, emit) })
}

func (e *events) take(line string, emit func(name, data string)) {
	field, value, _ := strings.Cut(line, ":")
	switch value = strings.TrimPrefix(value, " "); {
	case line == "":
		if e.data != nil {
			emit(cmp.Or(e.name, Unnamed), strings.Join(e.data, "\n"))
		}
		e.name, e.data = "", nil
	case field == "data":
		e.data = append(e.data, value)
	case field == "event":
		e.name = value
	case field != "" && field != "id" && field != "retry":
		e.hasStrayText = true
	}
}

// A page that reads by the line has seen an event before the blank line that closes it.
func (e *events) end(isComplete bool, emit func(name, data string)) string {
	if len(e.partial) > 0 && !isComplete {
		return unfinished
	}
	e.push("\n\n\n", emit)
	if e.hasStrayText {
		return malformed
	}
	return ""
}

// jsonLines has a JSON value on each line.
type jsonLines struct{ lines }

func (j *jsonLines) push(text string, emit func(name, data string)) {
	j.split(text, func(line string) {
		if strings.TrimSpace(line) != "" {
			emit(Unnamed, line)
		}
	})
}

func (j *jsonLines) end(_ bool, emit func(name, data string)) string {
	if len(j.partial) > 0 && !json.Valid(j.partial) {
		return unfinished
	}
	j.push("\n", emit)
	return ""
}

// framed has a length before each JSON array. The arrays are found by their brackets, since masking
// a secret changes a length.
type framed struct {
	frame                             []byte
	depth                             int
	inString, isEscaped, hasStrayText bool
}

func (f *framed) push(text string, emit func(name, data string)) {
	for _, c := range []byte(text) {
		if f.depth == 0 && c != '[' {
			f.hasStrayText = f.hasStrayText || strings.IndexByte("0123456789 \r\n", c) < 0
			continue
		}
		switch f.frame = append(f.frame, c); {
		case f.isEscaped:
			f.isEscaped = false
		case c == '"':
			f.inString = !f.inString
		case f.inString:
			f.isEscaped = c == '\\'
		case c == '[':
			f.depth++
		case c == ']':
			if f.depth--; f.depth == 0 {
				emit(Unnamed, string(f.frame))
				f.frame = f.frame[:0]
			}
		}
	}
}

func (f *framed) end(bool, func(name, data string)) string {
	switch {
	case f.depth > 0:
		return unfinished
	case f.hasStrayText:
		return malformed
	}
	return ""
}
