package schema

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/tabwire/tabwire/internal/base/words"
)

// Written reads JSON that a person has written, with any comments and trailing commas, and gives standard JSON with the
// same lines. A blank text gives nothing. An error begins with its line, and quotes no value, which may be a secret.
func Written(content []byte) ([]byte, error) {
	text, err := words.AsUTF8(content)
	if err != nil || len(bytes.TrimSpace(text)) == 0 {
		return nil, err
	} else if isTooDeep(text) {
		return nil, fmt.Errorf("line 1: it is nested more than %d deep", maxNesting)
	}
	// The parser wants a last comment to end its line.
	if bytes.LastIndex(text, []byte("//")) > bytes.LastIndexByte(text, '\n') {
		text = append(text, '\n')
	}
	root, err := hujson.Parse(text)
	if err != nil {
		return nil, syntaxFault(text, err)
	}
	for value := range root.All() {
		object, isObject := value.Value.(*hujson.Object)
		if !isObject {
			continue
		}
		// A decoder would keep the second, and the first may be a limit.
		lines := map[string]int{}
		for _, member := range object.Members {
			name, at := member.Name.Value.(hujson.Literal).String(), member.Name.StartOffset
			if first, isTwin := lines[name]; isTwin {
				return nil, fmt.Errorf("line %d: %s is also on line %d; keep one", words.LineAt(text, at), words.Quote(name), words.LineAt(text, first))
			}
			lines[name] = at
		}
	}
	root.Standardize()
	return root.Pack(), nil
}

func syntaxFault(text []byte, err error) error {
	var line, column int
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column) // each of its errors begins so
	_, why, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ": ")
	switch {
	case strings.HasPrefix(why, "invalid literal"), strings.Contains(why, "object name"):
		why = "a name or text must be in double quotes, on one line, with each backslash doubled"
	case strings.Contains(why, "unexpected EOF"):
		why = "the text ends before each quote and bracket is closed"
	case strings.Contains(why, "expecting ','"):
		why = "a comma or a closing bracket is missing before this"
	}
	return fmt.Errorf("line %d, column %d: %s", line, column, cmp.Or(words.Lookalike(text, line), why))
}
