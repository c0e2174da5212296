package tools

import (
	"context"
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
	command.Handle(catalog, api.ToolList, func(ctx context.Context, _ *command.Call, _ api.None) (api.ToolListResult, error) {
		return servers.List(ctx)
	})
	command.Handle(catalog, api.ToolCall, func(ctx context.Context, call *command.Call, p api.ToolCallParams) (api.ToolCallResult, error) {
		call.Note = p.Tool
		if err := t.approveTool(ctx, call, servers, p); err != nil {
			return api.ToolCallResult{}, err
		}
		return servers.Call(ctx, p)
	})
}

// approveTool asks before a tool that may change something is called by a key that has read a site outside the trusted ones.
func (t *Tools) approveTool(ctx context.Context, call *command.Call, servers *mcphost.Host, p api.ToolCallParams) error {
	if _, hasRead := t.lastDistrusted.Load(call.Principal.Name); !hasRead {
		return nil
	}
	server, _, _ := strings.Cut(p.Tool, "/")
	list, err := servers.List(ctx, server)
	if err != nil || slices.ContainsFunc(list.Tools, func(tool api.Tool) bool { return tool.Name == p.Tool && tool.ReadOnly }) {
		return err
	}
	return t.AfterReading(ctx, call, "Call the tool "+words.Quote(p.Tool), string(p.Args))
}

// AfterReading asks about an action outside the browser, if the key has read a site that may have misled it.
func (t *Tools) AfterReading(ctx context.Context, call *command.Call, action, details string) error {
	origin, hasRead := t.lastDistrusted.Load(call.Principal.Name)
	if !hasRead {
		return nil
	}
	call.URL = origin.(string)
	return t.desk.Need(ctx, call, approval.Question{
		Approval: api.Approval{Kind: "tool", Origin: call.URL, Action: action + ", after reading this site.", Details: approval.Shown([]string{details})},
		Subject:  approval.Subject(call.Session, action, details), Digest: call.URL,
	})
}
