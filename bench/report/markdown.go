package report

import (
	"fmt"
	"math"
	"strings"
)

// A table's first row is its header.
type table [][]string

// markdown is empty for a table with nothing under its header.
func (t table) markdown(title string) string {
	if len(t) < 2 {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "\n## %s\n\n", title)
	for i, cells := range t {
		for _, cell := range cells {
			fmt.Fprintf(&out, "| %s ", strings.ReplaceAll(cell, "|", `\|`))
		}
		out.WriteString("|\n")
		if i == 0 {
			out.WriteString(strings.Repeat("|---", len(cells)) + "|\n")
		}
	}
	return out.String()
}

// number keeps about three digits.
func number(value float64) string {
	switch {
	case value >= 100 || value == math.Trunc(value):
		return fmt.Sprintf("%.0f", value)
	case value >= 10:
		return fmt.Sprintf("%.1f", value)
	case value >= 0.1:
		return fmt.Sprintf("%.2f", value)
	}
	return fmt.Sprintf("%.3f", value)
}

func times(ratio float64) string { return number(ratio) + "×" }
