package mcphost

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/expect"
)

const pasted = "\ufeff" + `{
	// From an editor.
	"inputs": [],
	"servers": {
		"local": {
			"command": "bin/server", "cwd": "~", "autoApprove": [],
			"args": ["~/notes", 8080, "${MCPHOST_A}${env:MCPHOST_A}", "${MCPHOST_UNSET:-b}", "${OWN}", "a~$b${"],
			"env": {"OWN": true,},
		},
	},
	"mcpServers": {
		"remote": {"type": "streamable-http", "url": "https://example.test/sse", "headers": {"X-Key": "${MCPHOST_A}"}},
		"module": {"wasm": "m.wasm", "dirs": {"/in/": "data:ro"}}
	}
} // end`

func TestPastedConfig(t *testing.T) {
	t.Setenv("MCPHOST_A", "a")
	home, err := os.UserHomeDir()
	expect.OK(t, err)
	folder := t.TempDir()
	specs, err := parseConfig(filepath.Join(folder, "mcp.json"), []byte(pasted))
	expect.OK(t, err)
	expect.Equal(t, specs["local"], spec{
		transport: "stdio", program: filepath.Join(folder, "bin", "server"), cwd: home, mounts: map[string]mount{},
		args: []string{home + "/notes", "8080", "aa", "b", "${OWN}", "a~$b${"}, env: map[string]string{"OWN": "true"},
	})
	expect.Equal(t, specs["remote"].transport, "http")
	expect.Equal(t, specs["remote"].headers, map[string]string{"X-Key": "a"})
	expect.Equal(t, specs["module"].mounts, map[string]mount{"/in": {filepath.Join(folder, "data"), true}})

	_, err = parseConfig("mcp.json", []byte("\xff\xfe{\x00}\x00"))
	expect.OK(t, err)
}

func TestBrokenFiles(t *testing.T) {
	for content, part := range map[string]string{
		"{\n\"mcpServers\": []}":         "line 2",
		"[]":                             "line 1",
		"{\n\n\"a\": " + licence + "\n}": "line 3",
		"{\"a\": \"C:\\Users\"}":         "backslash",
		strings.Repeat("[", 100_000):     "line 1",
	} {
		_, err := parseConfig("mcp.json", []byte(content))
		expect.Failure(t, err, api.CodeBadConfig, part)
		lacks(t, err.Error(), licence)
	}
}

func TestBadEntries(t *testing.T) {
	for entry, part := range map[string]string{
		`3`:                               "the entry cannot",
		`{}`:                              "exactly one",
		`{"command": "a", "url": "b"}`:    "exactly one",
		`{"url": "ftp://a"}`:              "http://",
		`{"url": "a", "type": "ws"}`:      `"ws"`,
		`{"command": "${MCPHOST_UNSET}"}`: "MCPHOST_UNSET",
		`{"command": "${input:key}"}`:     "editor",

		`{"command": "a", "env": {"A": {}}}`:               "env cannot",
		`{"command": "a", "env": {"A=": "b"}}`:             "env has",
		`{"command": "a", "dirs": {"/a": "b"}}`:            "only a wasm",
		`{"wasm": "a", "dirs": {"/a": ":ro"}}`:             "host folder",
		`{"url": "http://a.test", "headers": {"A": "\n"}}`: "header",
	} {
		expect.Failure(t, newSpec("a", []byte(entry), "").problem, api.CodeBadConfig, part)
	}
}

func FuzzConfig(f *testing.F) {
	for _, seed := range []string{pasted, "", "null", "\xff\xfe{\x00}\x00", `{"servers":{"a":{"url":"http://u:p@a.test?k=${A:-~}"},"":null}}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		specs, err := parseConfig("mcp.json", content)
		if err != nil {
			expect.Failure(t, err, api.CodeBadConfig, "line ")
		}
		again, _ := parseConfig("mcp.json", content)
		for name, s := range specs {
			if s.problem == nil && s.isRemote() != (s.url != nil) {
				t.Fatalf("%q cannot be started: %+v", name, s)
			}
			if s.problem == nil && !reflect.DeepEqual(s, again[name]) {
				t.Fatalf("%q would restart though it is unchanged", name)
			}
		}
	})
}
