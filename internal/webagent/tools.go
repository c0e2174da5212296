package webagent

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/mcphost"
)

// toolset is what a page and its agents may call: its own tools, its servers', and those that the person has ticked.
type toolset struct{ *document }

// own lists the tools of the page and of its servers.
func (t toolset) own(ctx context.Context) []api.Tool {
	answer, _ := t.ask(ctx, "listTools", nil, callLimit) // a page that does not answer has none
	tools := mcphost.PageTools(answer.Value)
	t.door.locked(func() {
		for _, server := range t.servers {
			tools = append(tools, server.Tools...)
		}
	})
	return tools
}

func (t toolset) List(ctx context.Context, servers ...string) (api.ToolListResult, error) {
	held, err := t.grants(ctx)
	tools := t.own(ctx)
	if err == nil && held.has(callTools) {
		var hosted api.ToolListResult
		hosted, err = t.door.Servers.List(ctx)
		tools = append(tools, slices.DeleteFunc(hosted.Tools, func(tool api.Tool) bool { return !held.allowsTool(tool.Name) })...)
	}
	return api.ToolListResult{Tools: slices.DeleteFunc(tools, func(tool api.Tool) bool { return servers != nil && !slices.Contains(servers, tool.ServerID) })}, err
}

func (t toolset) Call(ctx context.Context, p api.ToolCallParams) (api.ToolCallResult, error) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	serverID, _, _ := strings.Cut(p.Tool, "/")
	if serverID == mcphost.PageServer {
		answer, err := t.ask(ctx, "callTool", p, callLimit)
		if err != nil {
			return api.ToolCallResult{}, err
		}
		return mcphost.PageResult(answer.Value, answer.Error, answer.IsAbsent)
	}
	if server := t.serverWith(p.Tool); server != nil {
		return server.Call(ctx, p)
	}
	if held, err := t.grants(ctx); err != nil || !held.allowsTool(p.Tool) {
		return api.ToolCallResult{}, cmp.Or[error](err, api.Errorf(api.CodeForbidden, "The person has not allowed this site the tool %s.", words.Quote(p.Tool)))
	}
	p.Timeout = int(callLimit.Milliseconds())
	return t.door.Servers.Call(ctx, p)
}

func (doc *document) serverWith(tool string) (found *siteServer) {
	doc.door.locked(func() {
		for _, server := range doc.servers {
			if slices.ContainsFunc(server.Tools, func(known api.Tool) bool { return known.Name == tool }) {
				found = server
			}
		}
	})
	return found
}

// listAllTools also names those that the page may not call, so that it can ask for them.
func listAllTools(r *request, _ struct{}) (any, error) {
	hosted, err := r.door.Servers.List(r.ctx)
	return append(toolset{r.document}.own(r.ctx), hosted.Tools...), err
}

func callTool(r *request, p struct {
	Tool string
	Args json.RawMessage
},
) (any, error) {
	if r.serverWith(p.Tool) == nil && !r.held.allowsTool(p.Tool) {
		return nil, refusal(toolNotAllowed, "The person has not allowed this site the tool %s.", words.Quote(p.Tool))
	}
	if err := r.toolCalls.acquire("calls of tools"); err != nil {
		return nil, err
	}
	defer r.toolCalls.release()
	result, err := do(r, api.ToolCall, api.ToolCallParams{Tool: p.Tool, Args: p.Args})
	if failure := api.AsError(err); failure != nil && failure.Code == api.CodeNotFound {
		return nil, refusal(toolNotFound, "There is no tool %s.", words.Quote(p.Tool))
	}
	return resultForPage(result), recoded(err, api.CodeTimeout, toolTimeout)
}

// resultForPage has MCP's form, which is what pages know.
func resultForPage(result api.ToolCallResult) object {
	content := []object{{"type": "text", "text": result.Text}}
	for _, image := range result.Images {
		content = append(content, object{"type": "image", "data": image.Data, "mimeType": image.MimeType})
	}
	if result.Structured == nil {
		return object{"content": content}
	}
	return object{"content": content, "structuredContent": result.Structured}
}
