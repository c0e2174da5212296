package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/approval"
	"github.com/tabwire/tabwire/internal/command"
	"github.com/tabwire/tabwire/internal/mcphost"
	"github.com/tabwire/tabwire/internal/words"
)

// RegisterHosted adds the commands for the person's own MCP servers.
func (t *Tools) RegisterHosted(catalog command.Catalog, servers *mcphost.Host) {
	command.Handle(catalog, api.ToolList, func(ctx context.Context, call *command.Call, _ api.None) (api.ToolListResult, error) {
		if call.Principal.IsPage() {
			return call.Principal.Tools.List(ctx)
		}
		return servers.List(ctx)
	})
	command.Handle(catalog, api.ToolCall, func(ctx context.Context, call *command.Call, p api.ToolCallParams) (api.ToolCallResult, error) {
		// The person has ticked a page's tools one by one.
		if call.Note = p.Tool; call.Principal.IsPage() {
			return call.Principal.Tools.Call(ctx, p)
		}
		if err := t.approveTool(ctx, call, servers, p); err != nil {
			return api.ToolCallResult{}, err
		}
		return servers.Call(ctx, p)
	})
}

// approveTool asks before a tool that may change something is called by a key that has read a site outside the trusted ones.
func (t *Tools) approveTool(ctx context.Context, call *command.Call, servers *mcphost.Host, p api.ToolCallParams) error {
	origin, hasRead := t.lastDistrusted.Load(call.Principal.Name)
	if !hasRead {
		return nil
	}
	server, _, _ := strings.Cut(p.Tool, "/")
	list, err := servers.List(ctx, server)
	if err != nil || slices.ContainsFunc(list.Tools, func(tool api.Tool) bool { return tool.Name == p.Tool && tool.ReadOnly }) {
		return err
	}
	call.URL = origin.(string)
	action := fmt.Sprintf("Call the tool %s, after reading this site.", words.Quote(p.Tool))
	return t.desk.Need(ctx, call, approval.Question{
		Approval: api.Approval{Kind: "tool", Origin: call.URL, Action: action, Details: approval.Shown([]string{string(p.Args)})},
		Subject:  approval.Subject(call.Session, api.ToolCall.Name, p), Digest: call.URL,
	})
}
