package cli

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/door/mcp"
	"github.com/tabwire/tabwire/internal/home"
)

func mcpCommand() *cobra.Command {
	var to connection
	var groups string
	cmd := &cobra.Command{
		Use: "mcp", Short: "Serve MCP on standard input and output.", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			tools, err := mcp.Tools(groups)
			if err != nil {
				return err
			}
			ctx, session := untilSignal(cmd), "mcp-"+home.RandomHex()[:6]
			var wasUsed atomic.Bool
			err = mcp.ServeStdio(ctx, tools, session, func(ctx context.Context, request api.Request) api.Response {
				wasUsed.Store(true)
				return to.send(ctx, request)
			})
			if wasUsed.Load() {
				endSession(context.WithoutCancel(ctx), to, session)
			}
			// A signal is an ordinary way to end.
			if ctx.Err() == nil {
				return err
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&to.url, "url", "", "A remote daemon, with its key in $TABWIRE_KEY. Also $TABWIRE_URL.")
	cmd.Flags().StringVar(&groups, "tools", "", "More tool groups, or all: page, tabs, cookies, history, bookmarks, downloads, clipboard, native, admin.")
	return cmd
}

// endSession starts no daemon. A session that cannot be ended now is ended when it has gone idle.
func endSession(ctx context.Context, to connection, session string) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if daemon, err := to.client(); err == nil {
		_, _ = daemon.Send(ctx, api.Request{Command: api.SessionEnd.Name, Session: session})
	}
}
