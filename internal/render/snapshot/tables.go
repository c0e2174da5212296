package snapshot

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxPadding is how many empty cells may be added to a page's tables.
const maxPadding = 200_000

// flattenSparseTables turns tables into plain blocks if they need too much padding. Markdown writes
// out a table's whole grid, so one cell with huge spans could take all the memory there is.
func flattenSparseTables(root *html.Node) {
	room := int64(maxPadding)
	for table := range root.Descendants() {
		if table.DataAtom != atom.Table {
			continue
		}
		if padding := paddingOf(table); padding <= room {
			room -= padding
			continue
		}
		toBlocks(table)
	}
}

// toBlocks turns a table's own rows and cells into plain blocks.
func toBlocks(part *html.Node) {
	isCell := part.DataAtom == atom.Td || part.DataAtom == atom.Th
	part.Data, part.DataAtom = "div", atom.Div
	for child := range part.ChildNodes() {
		if !isCell && child.Type == html.ElementNode {
			toBlocks(child)
		}
	}
}

// maxCellBlocks is the most blocks in a cell of data. One with more lays out a page.
const maxCellBlocks = 12

var blocks = []atom.Atom{
	atom.Div, atom.P, atom.Br, atom.Hr, atom.Ul, atom.Ol, atom.Li, atom.Dl, atom.Dt, atom.Dd, atom.Pre, atom.Blockquote, atom.Figure, atom.Figcaption,
	atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Section, atom.Header, atom.Footer, atom.Nav, atom.Aside, atom.Article,
}

func isData(cell *html.Node) bool {
	count := 0
	for node := range cell.Descendants() {
		if node.Type == html.TextNode && strings.TrimSpace(node.Data) != "" && slices.Contains(blocks, node.Parent.DataAtom) {
			count++
		}
		if node.DataAtom == atom.Table || count > maxCellBlocks {
			return false
		}
	}
	return true
}

// inlineCells puts each cell's text on one line, which is all that a Markdown table has.
func inlineCells(root *html.Node) {
	for cell := range root.Descendants() {
		if cell.DataAtom != atom.Td && cell.DataAtom != atom.Th {
			continue
		}
		if !isData(cell) {
			for table := range cell.Ancestors() {
				if table.DataAtom == atom.Table {
					toBlocks(table)
					break
				}
			}
			continue
		}
		for _, node := range slices.Collect(cell.Descendants()) {
			if node.Type == html.TextNode {
				node.Data = strings.ReplaceAll(node.Data, "\n", " ")
			} else if slices.Contains(blocks, node.DataAtom) {
				node.Data, node.DataAtom = "span", atom.Span
				node.Parent.InsertBefore(&html.Node{Type: html.TextNode, Data: " "}, node)
				node.AppendChild(&html.Node{Type: html.TextNode, Data: " "})
			}
		}
	}
}

// paddingOf is how many more cells a table's grid has than its markup.
func paddingOf(table *html.Node) int64 {
	var row, covered, width, height, cells int64
	freedAt := map[int64]int64{}
	for node := range table.Descendants() {
		switch node.DataAtom {
		case atom.Tr:
			row++
			covered, height = covered-freedAt[row], max(height, row)
		case atom.Td, atom.Th:
			columns, rows := spanOf(node, "colspan"), spanOf(node, "rowspan")
			freedAt[row+rows] += columns
			covered, cells = covered+columns, cells+1
			width, height = max(width, covered), max(height, row+rows-1)
		}
	}
	return width*height - cells
}

func spanOf(cell *html.Node, name string) int64 {
	span, _ := strconv.Atoi(attribute(cell, name)) // what is no number counts as 1
	return int64(min(max(span, 1), 2*maxPadding))
}

func attribute(node *html.Node, name string) string {
	for _, attribute := range node.Attr {
		if attribute.Key == name {
			return attribute.Val
		}
	}
	return ""
}
