package api

import "encoding/json"

// Commands for the tools of the person's own MCP servers.
var (
	ToolList = declare[None, ToolListResult](Command{
		Name: "tool.list", Group: "agents", Scope: ScopeAgents, ReadOnly: true,
		Summary: "List the MCP servers of mcp.json, and their tools.",
	})
	ToolCall = declare[ToolCallParams, ToolCallResult](Command{
		Name: "tool.call", Group: "agents", Scope: ScopeAgents, Args: []string{"tool", "args"},
		Step:    "Use the tool {tool}",
		Summary: "Call a tool of one of those servers.",
	})
)

// ToolListResult is the result of ToolList.
type ToolListResult struct {
	Servers []ToolServer `json:"servers"`
	Tools   []Tool       `json:"tools"`
}

// ToolServer is one of the person's MCP servers.
type ToolServer struct {
	ID        string `json:"id"`
	Transport string `json:"transport" doc:"stdio, http, sse or wasi."`
	Error     string `json:"error,omitempty" doc:"Why it has no tools."`
	Restarts  int    `json:"restarts,omitempty"`
}

// Tool is a tool of a ToolServer.
type Tool struct {
	Name        string          `json:"name" doc:"server/tool."`
	ServerID    string          `json:"serverId"`
	Description string          `json:"description,omitempty"`
	InputSchema json.RawMessage `json:"inputSchema" type:"object"`
	ReadOnly    bool            `json:"readOnly,omitempty" doc:"Its server says that it changes nothing."`
}

// ToolCallParams are the parameters of ToolCall.
type ToolCallParams struct {
	Tool    string          `json:"tool" doc:"server/tool."`
	Args    json.RawMessage `json:"args,omitempty" type:"object"`
	Timeout int             `json:"timeout,omitempty" min:"1" max:"600000" doc:"Milliseconds. Default: 60000."`
}

// ToolCallResult is the result of ToolCall. A tool that reports an error fails with tool_failed.
type ToolCallResult struct {
	Text       string          `json:"text"`
	Images     []Media         `json:"images,omitempty"`
	Structured json.RawMessage `json:"structured,omitempty"`
}
