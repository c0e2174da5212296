package plugins

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
)

// readSettings reads NAME.json anew for each call.
func readSettings(dir, name string) (json.RawMessage, error) {
	place := name + ".json"
	content, err := os.ReadFile(filepath.Join(dir, place))
	content = words.AsUTF8(content)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(bytes.TrimSpace(content)) == 0 {
		return json.RawMessage("{}"), nil
	}
	var object map[string]any
	if err == nil {
		err = json.Unmarshal(content, &object)
	}
	if syntax, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax {
		place += fmt.Sprint(":", 1+bytes.Count(content[:max(syntax.Offset-1, 0)], []byte("\n")))
	} else if object == nil && content != nil {
		err = errors.New("it is not an object")
	}
	if err != nil {
		return nil, api.Errorf(api.CodeScriptError, "%s: %v.", place, err).WithHint("A plugin's settings are one JSON object, without comments.")
	}
	return content, nil
}
