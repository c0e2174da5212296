// Package pipe is what the daemon and a plugin that is a program say to each other, one JSON object a line.
// The daemon starts the program for each call, and once to learn its commands.
package pipe

import (
	"encoding/json"

	"github.com/tabwire/tabwire/api"
)

// Start is the daemon's first line. Its later ones are an api.Response for each Send.
type Start struct {
	// Command is empty to ask for the Manifest as the result.
	Command  string          `json:"command,omitempty"`
	Params   json.RawMessage `json:"params,omitempty"`
	Settings json.RawMessage `json:"settings,omitempty"`
}

// Message is a line of the program's. The last has a Result or an Error.
type Message struct {
	Send   *api.Step       `json:"send,omitempty"`
	Log    string          `json:"log,omitempty"`
	Result json.RawMessage `json:"result,omitempty"`
	Error  *api.Error      `json:"error,omitempty"`
}

// Manifest is what a plugin of either kind declares.
type Manifest struct {
	Name     string              `json:"name"`
	Version  string              `json:"version"`
	Commands map[string]Declared `json:"commands"`
}

// Declared is one command.
type Declared struct {
	Description string          `json:"description"`
	Params      json.RawMessage `json:"params,omitempty"`
}
