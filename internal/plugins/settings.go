package plugins

import (
	"bytes"
	"encoding/json"
	"errors"
	"path/filepath"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/home"
	"github.com/tabwire/tabwire/internal/base/schema"
)

// readSettings reads NAME.json anew for each call.
func readSettings(dir, name string) (json.RawMessage, error) {
	place := name + ".json"
	content, err := home.ReadWritten(filepath.Join(dir, place))
	if err == nil {
		content, err = schema.Written(content)
	}
	if err == nil && content == nil {
		return json.RawMessage("{}"), nil
	} else if err == nil && bytes.TrimSpace(content)[0] != '{' {
		err = errors.New("line 1: it is not an object")
	}
	if err != nil {
		return nil, api.Errorf(api.CodeScriptError, "%s, %v.", place, err).WithHint("A plugin's settings are one JSON object.")
	}
	return content, nil
}
