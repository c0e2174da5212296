package mcp

import (
	"cmp"
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabwire/tabwire/api"
)

// ServeStdio serves one client, as one session, until it closes its end or the context ends.
func ServeStdio(ctx context.Context, groups Groups, plugins Plugins, session string, send func(context.Context, api.Request) api.Response) error {
	stdio := door{savesFiles: true, plugins: plugins, send: func(ctx context.Context, _ *sdk.CallToolRequest, request api.Request) api.Response {
		request.Session = cmp.Or(request.Session, session)
		return send(ctx, request)
	}}
	return stdio.newServer(ctx, groups).Run(ctx, &sdk.StdioTransport{})
}
