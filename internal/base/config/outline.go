package config

import (
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/tabwire/tabwire/internal/base/words"
)

// outline has each table and setting that a file names, by its path in small letters. An item of a list has its index there.
type outline map[string]mention

type mention struct {
	spelling        string
	line            int
	isTable, isTrue bool
}

// lineOf falls back on the table of a setting that is not in the file.
func (o outline) lineOf(path string) int {
	for o[path].line == 0 && strings.Contains(path, ".") {
		path = path[:strings.LastIndex(path, ".")]
	}
	return o[path].line
}

// readOutline refuses a name that is spelt in two ways. To TOML they are two names, and the decoder would keep only the last.
// It ends at a syntax error, which the decoder tells.
func readOutline(content []byte) (outline, error) {
	r := outliner{content: content, outline: outline{}}
	var parser unstable.Parser
	parser.Reset(content)
	items := map[string]int{}
	for table := ""; r.err == nil && parser.NextExpression(); {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			r.assignment(table, node)
			continue
		}
		if table = r.key("", node, mention{isTable: true}); node.Kind == unstable.ArrayTable {
			item := fmt.Sprint(table, ".", items[table])
			items[table]++
			r.outline[item], table = r.outline[table], item
		}
	}
	return r.outline, r.err
}

type outliner struct {
	content []byte
	outline outline
	err     error
}

func (r *outliner) key(path string, node *unstable.Node, m mention) string {
	for parts := node.Key(); parts.Next(); {
		m.spelling, m.line = string(parts.Node().Data), words.LineAt(r.content, int(parts.Node().Raw.Offset))
		path = strings.TrimPrefix(path+"."+strings.ToLower(m.spelling), ".")
		if first, isKnown := r.outline[path]; isKnown && first.spelling != m.spelling && r.err == nil {
			r.err = faultAt(m.line, "%s is %s of line %d again; keep one, with all that both have", words.Quote(m.spelling), words.Quote(first.spelling), first.line)
		}
		r.outline[path] = m
	}
	return path
}

func (r *outliner) assignment(table string, node *unstable.Node) {
	value := node.Value()
	r.value(r.key(table, node, mention{isTrue: value.Kind == unstable.Bool && string(value.Data) == "true"}), value)
}

func (r *outliner) value(path string, node *unstable.Node) {
	for i, children := 0, node.Children(); children.Next(); i++ {
		child, item := children.Node(), fmt.Sprint(path, ".", i)
		switch child.Kind {
		case unstable.KeyValue:
			r.assignment(path, child)
		case unstable.String:
			r.outline[item] = mention{line: words.LineAt(r.content, int(child.Raw.Offset))}
		default:
			r.value(item, child)
		}
	}
}
