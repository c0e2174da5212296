package plugins

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	rendering "github.com/yuin/goldmark/renderer/html"
	"go.yaml.in/yaml/v3"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// markdownToHTML passes raw HTML on, as CommonMark does.
func markdownToHTML(text string) (string, error) {
	var out strings.Builder
	converter := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.CJK), goldmark.WithRendererOptions(rendering.WithUnsafe()))
	err := converter.Convert([]byte(text), &out)
	return out.String(), err
}

// frontMatter gives each plain value as it was typed, so that a title such as 1.10 stays text.
func frontMatter(text string) (map[string]any, error) {
	head := regexp.MustCompile(`(?s)^---[ \t]*\n\s*[\w#][^\n]*:.*?\n(?:---|\.\.\.)[ \t]*(?:\n|$)`).FindString(text)
	var nodes map[string]yaml.Node
	err := yaml.Unmarshal([]byte(head), &nodes)
	fields := map[string]string{}
	for name, node := range nodes {
		if node.Tag != "!!null" {
			fields[name] = strings.TrimSpace(node.Value)
		}
	}
	return map[string]any{"fields": fields, "rest": text[len(head):]}, err
}

// element is a node as scripts get it. A child is a string or an element.
type element struct {
	Tag      string            `json:"tag"`
	Attrs    map[string]string `json:"attrs"`
	Children []any             `json:"children"`
}

// treeOf parses markup as a browser would the content of a body, and returns its nodes as JSON.
func treeOf(markup string) []byte {
	nodes, err := html.ParseFragment(strings.NewReader(markup), &html.Node{Type: html.ElementNode, Data: "body", DataAtom: atom.Body})
	if err != nil {
		panic(err) // it is nested too deep, which fails the call
	}
	root := &html.Node{}
	for _, node := range nodes {
		root.AppendChild(node)
	}
	encoded, _ := json.Marshal(childrenOf(root)) // it holds only strings
	return encoded
}

func childrenOf(parent *html.Node) []any {
	children := []any{}
	for node := range parent.ChildNodes() {
		switch node.Type {
		case html.TextNode:
			children = append(children, node.Data)
		case html.ElementNode:
			attrs := map[string]string{}
			for _, attr := range node.Attr {
				attrs[attr.Key] = attr.Val
			}
			children = append(children, element{node.Data, attrs, childrenOf(node)})
		}
	}
	return children
}
