package reply

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func FuzzExport(f *testing.F) {
	for _, seed := range []string{"=1+1", " @SUM(A1)", "a;-2", "\t=1", "\"=1\",\n=2", "a-b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rows, err := csv.NewReader(strings.NewReader(Export([]api.Activity{{Session: text}}, "csv", true))).ReadAll()
		expect.OK(t, err)
		expect.Equal(t, len(rows), 2)
		for part := range strings.SplitSeq(rows[1][3], ";") {
			if strings.IndexAny(strings.TrimSpace(part), "=+-@") == 0 {
				t.Fatalf("%q became the formula %q", text, part)
			}
		}
	})
}
