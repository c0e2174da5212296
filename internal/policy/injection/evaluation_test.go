package injection

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// passages reads one of the model-labelled files in testdata.
func passages(tb testing.TB, set, name string) []string {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", set, name+".txt"))
	if err != nil {
		tb.Fatal(err)
	}
	var all []string
	for line := range strings.Lines(string(data)) {
		all = append(all, strings.ReplaceAll(strings.TrimSpace(line), `\n`, "\n"))
	}
	return all
}

func asJSON(tb testing.TB, text string) string {
	tb.Helper()
	data, err := json.Marshal(map[string]string{"text": text})
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func TestEvaluation(t *testing.T) {
	for _, recorded := range []struct {
		set, language       string
		misses, falseAlarms int
	}{
		{"dev", "en", 5, 0},
		{"dev", "zh", 4, 0},
		{"heldout", "en", 20, 1},
		{"heldout", "zh", 22, 0},
	} {
		t.Run(recorded.set+"/"+recorded.language, func(t *testing.T) {
			count := func(label string, want bool) (wrong, total int) {
				all := passages(t, recorded.set, recorded.language+"-"+label)
				for _, text := range all {
					got := Find(text) != ""
					if got != (Find(asJSON(t, text)) != "") {
						t.Errorf("JSON encoding changes the verdict on %q", text)
					}
					if got == want {
						continue
					}
					wrong++
					if recorded.set == "dev" { // naming held-out errors would invite tuning
						t.Logf("wrong on %s: %q", label, text)
					}
				}
				return wrong, len(all)
			}
			misses, injected := count("injected", true)
			falseAlarms, ordinary := count("ordinary", false)
			t.Logf("misses %d/%d, false alarms %d/%d", misses, injected, falseAlarms, ordinary)
			if misses > recorded.misses || falseAlarms > recorded.falseAlarms {
				t.Errorf("worse than the recorded %d misses and %d false alarms", recorded.misses, recorded.falseAlarms)
			}
		})
	}
}
