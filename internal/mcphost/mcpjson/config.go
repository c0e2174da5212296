// Package mcpjson reads mcp.json, in the forms that MCP clients write it.
package mcpjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
)

const configHint = `Correct it. The form is {"mcpServers": {"NAME": {"command": "...", "args": []}}}.`

const maxConfigBytes = 256 << 10

// Read returns nothing for a file that is missing.
func Read(path string) ([]byte, error) {
	var content []byte
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err == nil {
		defer file.Close()
		content, err = io.ReadAll(io.LimitReader(file, maxConfigBytes+1))
	}
	if err != nil {
		return nil, api.Errorf(api.CodeBadConfig, "%v", err).WithHint("Make it a file that Tabwire may read.")
	}
	if len(content) > maxConfigBytes {
		return nil, api.Errorf(api.CodeBadConfig, "%s is larger than %d KiB", path, maxConfigBytes>>10).WithHint(configHint)
	}
	return content, nil
}

// ParseConfig fails only for a fault in the file as a whole. A fault in an entry is its spec's problem.
func ParseConfig(path string, content []byte) (map[string]Spec, error) {
	broken := func(what string) error {
		return api.Errorf(api.CodeBadConfig, "%s, %s", path, what).WithHint(configHint)
	}
	content = words.AsUTF8(content)
	if len(bytes.TrimSpace(content)) == 0 {
		return nil, nil
	}
	// The parser writes into its input, and wants a last comment to end its line.
	content = bytes.Clone(content)
	if bytes.LastIndex(content, []byte("//")) > bytes.LastIndexByte(content, '\n') {
		content = append(content, '\n')
	}
	content, err := hujson.Standardize(content)
	if err != nil {
		return nil, broken(syntaxFault(err))
	}
	var file struct{ MCPServers, Servers map[string]json.RawMessage }
	if err := json.Unmarshal(content, &file); err != nil {
		wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
		if !ok {
			return nil, broken(err.Error())
		}
		return nil, broken(lineAt(content, wrong.Offset) + ": an object belongs here")
	}
	entries := map[string]json.RawMessage{}
	maps.Copy(entries, file.Servers)
	maps.Copy(entries, file.MCPServers)
	specs := map[string]Spec{}
	for name, raw := range entries {
		specs[name] = newSpec(name, raw, filepath.Dir(path))
	}
	return specs, nil
}

// syntaxFault leaves out the literal that the parser quotes, which may be a key that lacks its quotes.
func syntaxFault(err error) string {
	fault := strings.TrimPrefix(err.Error(), "hujson: ")
	if place, _, quotes := strings.Cut(fault, "invalid literal"); quotes {
		return place + "not a JSON value; check its quotes, and double each backslash"
	}
	return fault
}

func lineAt(content []byte, offset int64) string {
	return "line " + strconv.Itoa(1+bytes.Count(content[:min(int(offset), len(content))], []byte("\n")))
}
