// Package markdown renders what a model has written, for the person to read.
package markdown

import (
	"reflect"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"

	"github.com/tabwire/tabwire/internal/base/words"
)

// HTML keeps any HTML in the text as text, where the library would leave it out.
func HTML(text string) string {
	without := func(all []util.PrioritizedValue, unwanted any) []util.PrioritizedValue {
		return slices.DeleteFunc(all, func(one util.PrioritizedValue) bool { return reflect.TypeOf(one.Value) == reflect.TypeOf(unwanted) })
	}
	converter := goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
			parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
			parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		)),
		goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.Linkify),
		goldmark.WithRendererOptions(html.WithHardWraps()),
	)
	var out strings.Builder
	_ = converter.Convert([]byte(words.Visible(text)), &out) // only writing can fail
	return out.String()
}
