package reply

import (
	"encoding/csv"
	"regexp"
	"slices"
	"strings"
)

// CSV writes a table for a spreadsheet. A signed number stays one, and nothing else can be taken for a formula.
func CSV(columns []string, rows [][]string) string {
	var out strings.Builder
	writer := csv.NewWriter(&out)
	isNumber := regexp.MustCompile(`^[-+]?[$€£¥]?\d[\d.,]*( ?[%$€£¥])?$`).MatchString
	for _, row := range slices.Insert(slices.Clone(rows), 0, columns) {
		cells := slices.Clone(row)
		for i, text := range cells {
			if !isNumber(text) {
				cells[i] = cell(text)
			}
		}
		// A line with nothing on it would be no row.
		if writer.Flush(); len(cells) == 1 && cells[0] == "" {
			out.WriteString("\"\"\n")
		} else {
			_ = writer.Write(cells) // a Builder takes all
		}
	}
	writer.Flush()
	return strings.TrimSuffix(out.String(), "\n")
}

// MarkdownTable writes a table in which each cell stays text.
func MarkdownTable(columns []string, rows [][]string) string {
	escape := strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", `\<`, "[", `\[`, "`", "\\`", "*", `\*`, "_", `\_`, "~", `\~`, "&", `\&`)
	var lines []string
	for _, row := range slices.Concat([][]string{columns, slices.Repeat([]string{"---"}, len(columns))}, rows) {
		line := "|"
		for _, text := range row {
			line += " " + escape.Replace(text) + " |"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
