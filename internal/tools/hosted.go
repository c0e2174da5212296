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
	if t.Exposure.Of(call.Principal) == nil {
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
	return t.desk.NeedAfter(ctx, call, t.Exposure.Of(call.Principal), approval.Question{
		Approval: api.Approval{Kind: "tool", Action: action + ", after reading this site.", Details: approval.Shown([]string{details})},
		Subject:  approval.Subject(call.SessionID(), action, details),
	})
}
