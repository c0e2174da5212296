package api

import "encoding/json"

// FileRead is for plugins, which have no other way to a file.
var FileRead = declare[FileReadParams, FileReadResult](Command{
	Name: "file.read", Group: "page", Scope: ScopeFiles, ReadOnly: true, Args: []string{"path"}, Traits: NotPageText,
	Summary: "Read a file that the key could upload, or list a folder.",
})

// FileReadParams are the parameters of FileRead.
type FileReadParams struct {
	Path   string `json:"path" doc:"On the daemon's machine."`
	Base64 bool   `json:"base64,omitempty" doc:"Give its bytes, in place of its text."`
}

// FileReadResult is the result of FileRead.
type FileReadResult struct {
	Path     string   `json:"path" doc:"Absolute, with links resolved."`
	MimeType string   `json:"type" doc:"Found from its content; inode/directory for a folder."`
	Text     string   `json:"text,omitempty"`
	Data     []byte   `json:"data,omitempty" doc:"Base64."`
	Names    []string `json:"names,omitempty" doc:"A folder's files, in the order of their names, without hidden ones."`
}

// PluginList is the reply to GET /api/v1/plugins.
type PluginList struct {
	Plugins []Plugin `json:"plugins"`
}

// Plugin is a file in the plugins folder, or one that comes with Tabwire.
type Plugin struct {
	Name     string          `json:"name"`
	Version  string          `json:"version,omitempty"`
	File     string          `json:"file"`
	Bundled  bool            `json:"bundled,omitempty"`
	Loading  bool            `json:"loading,omitempty"`
	Error    string          `json:"error,omitempty" doc:"Why it has no commands, with file and line."`
	Commands []PluginCommand `json:"commands,omitempty"`
}

// PluginCommand is one of a plugin's commands.
type PluginCommand struct {
	Name        string          `json:"name" doc:"With the plugin's name and a dot before it."`
	Tool        string          `json:"tool" doc:"Its name on MCP."`
	Description string          `json:"description"`
	Params      json.RawMessage `json:"params" type:"object" doc:"A JSON Schema."`
}
