package snapshot

import (
	"strconv"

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
		table.Data, table.DataAtom = "div", atom.Div
		for part := range table.Descendants() {
			if part.DataAtom == atom.Tr || part.DataAtom == atom.Td || part.DataAtom == atom.Th {
				part.Data, part.DataAtom = "div", atom.Div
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
	for _, attribute := range cell.Attr {
		if attribute.Key == name {
			span, _ := strconv.Atoi(attribute.Val) // what is no number counts as 1
			return int64(min(max(span, 1), 2*maxPadding))
		}
	}
	return 1
}
