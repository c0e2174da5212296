package mcpjson

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const secret = "plum-orchard-7"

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
	specs, err := ParseConfig(filepath.Join(folder, "mcp.json"), []byte(pasted))
	expect.OK(t, err)
	expect.Equal(t, specs["local"], Spec{
		Transport: "stdio", Program: filepath.Join(folder, "bin", "server"), Cwd: home, Mounts: map[string]Mount{},
		Args: []string{home + "/notes", "8080", "aa", "b", "${OWN}", "a~$b${"}, Env: map[string]string{"OWN": "true"},
	})
	expect.Equal(t, specs["remote"].Transport, "http")
	expect.Equal(t, specs["remote"].Headers, map[string]string{"X-Key": "a"})
	expect.Equal(t, specs["module"].Mounts, map[string]Mount{"/in": {filepath.Join(folder, "data"), true}})

	_, err = ParseConfig("mcp.json", []byte("\xff\xfe{\x00}\x00"))
	expect.OK(t, err)
}

func TestBrokenFiles(t *testing.T) {
	for content, part := range map[string]string{
		"{\n\"mcpServers\": []}":        "line 2",
		"[]":                            "line 1",
		"{\n\n\"a\": " + secret + "\n}": "line 3",
		"{\"a\": \"C:\\Users\"}":        "backslash",
		strings.Repeat("[", 100_000):    "line 1",
	} {
		_, err := ParseConfig("mcp.json", []byte(content))
		expect.Failure(t, err, api.CodeBadConfig, part)
		expect.Lacks(t, err.Error(), secret)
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
		expect.Failure(t, newSpec("a", []byte(entry), "").Problem, api.CodeBadConfig, part)
	}
}

func FuzzConfig(f *testing.F) {
	for _, seed := range []string{pasted, "", "null", "\xff\xfe{\x00}\x00", `{"servers":{"a":{"url":"http://u:p@a.test?k=${A:-~}"},"":null}}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		specs, err := ParseConfig("mcp.json", content)
		if err != nil {
			expect.Failure(t, err, api.CodeBadConfig, "line ")
		}
		again, _ := ParseConfig("mcp.json", content)
		for name, s := range specs {
			if s.Problem == nil && s.IsRemote() != (s.URL != nil) {
				t.Fatalf("%q cannot be started: %+v", name, s)
			}
			if s.Problem == nil && !reflect.DeepEqual(s, again[name]) {
				t.Fatalf("%q would restart though it is unchanged", name)
			}
		}
	})
}
