package mcp

import (
	"cmp"
	"context"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabwire/tabwire/api"
)

// Stdio serves one client, as one session.
type Stdio struct {
	Groups Groups
	// Agent is the id of the one that is served in place of the tools, if any.
	Agent   string
	Session string
	Plugins Plugins
	Send    func(context.Context, api.Request) api.Response
}

// Serve returns once the client has closed its end, or the context has ended.
func (s Stdio) Serve(ctx context.Context) error {
	d := door{savesFiles: true, plugins: s.Plugins, send: func(ctx context.Context, _ *sdk.CallToolRequest, request api.Request) api.Response {
		request.Session = cmp.Or(request.Session, s.Session)
		return s.Send(ctx, request)
	}}
	if s.Agent != "" {
		return d.newAgentServer(s.Agent).Run(ctx, &sdk.StdioTransport{})
	}
	only := d.newServer(s.Groups)
	go follow(ctx, slices.Values([]*mirror{only}))
	return only.server.Run(ctx, &sdk.StdioTransport{})
}
