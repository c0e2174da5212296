package commands

import (
	"context"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/gate/approval"
	"github.com/tabwire/tabwire/internal/mcphost"
)

// RegisterHosted adds the commands for the person's own MCP servers.
func (t *Tools) RegisterHosted(catalog gate.Catalog, servers *mcphost.Host) {
	gate.Handle(catalog, api.ToolList, func(ctx context.Context, call *gate.Call, _ api.None) (api.ToolListResult, error) {
		if call.Principal.IsPage() {
			return call.Principal.Tools.List(ctx)
		}
		return servers.List(ctx)
	})
	gate.Handle(catalog, api.ToolCall, func(ctx context.Context, call *gate.Call, p api.ToolCallParams) (api.ToolCallResult, error) {
		// The person has ticked a page's tools one by one.
		call.Note = p.Tool
		if call.Principal.IsPage() {
			return call.Principal.Tools.Call(ctx, p)
		}
		if err := t.approveTool(ctx, call, servers, p); err != nil {
			return api.ToolCallResult{}, err
		}
		return servers.Call(ctx, p)
	})
}

// approveTool asks before a tool that may change something is called by a key that has read a site outside the trusted ones.
func (t *Tools) approveTool(ctx context.Context, call *gate.Call, servers *mcphost.Host, p api.ToolCallParams) error {
	if t.gate.Exposure.Of(call.Principal) == nil {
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
func (t *Tools) AfterReading(ctx context.Context, call *gate.Call, action, details string) error {
	return t.approvals.NeedAfter(ctx, call, t.gate.Exposure.Of(call.Principal), approval.Question{
		Approval: api.Approval{Kind: "tool", Action: action + ", after reading this site.", Details: approval.Shown([]string{details})},
	})
}
