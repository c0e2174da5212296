package install

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/internal/base/home"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

// The record is only read and saved here: acting on it would touch whatever paths it names.
func FuzzRecord(f *testing.F) {
	f.Add(`{"browsers":[{"name":"edge","family":"chromium","extension":"/e"}],"files":["/f"],"folders":[],"registryKeys":["k"]}`)
	f.Add(`{"files":7}`)
	f.Add("null")
	f.Add("")
	dir := home.Dir(f.TempDir())
	f.Fuzz(func(t *testing.T, content string) {
		expect.OK(t, os.WriteFile(recordPath(dir), []byte(content), 0o600))
		record, err := Installed(dir)
		if err != nil {
			expect.Equal(t, strings.Contains(err.Error(), "is damaged; delete it"), true)
			return
		}
		expect.Equal(t, json.Valid([]byte(content)), true)
		expect.OK(t, record.save(dir))
		again, err := Installed(dir)
		expect.OK(t, err)
		if len(record.Keys) == 0 {
			record.Keys = nil // an empty list is not saved
		}
		expect.Equal(t, again, record)
	})
}
