package daemon

import (
	"context"

	"github.com/tabwire/tabwire/internal/agent"
	"github.com/tabwire/tabwire/internal/agent/providers"
	"github.com/tabwire/tabwire/internal/base/keystore"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/mcphost"
	"github.com/tabwire/tabwire/internal/plugins"
	"github.com/tabwire/tabwire/internal/webagent"
)

func (d *daemon) wireAgents(ctx context.Context, theGate *gate.Gate, host *plugins.Host) error {
	keys := &keystore.Store{Home: d.Home}
	models := &providers.Set{Configured: d.settings.Providers, Store: d.db, Keys: keys}
	models.Register(theGate.Catalog)
	d.servers = mcphost.New(ctx, d.Home.Path("mcp.json"), d.Log)
	d.tools.RegisterHosted(theGate.Catalog, d.servers)
	d.agents = &agent.Service{
		Gate: theGate, Store: d.db, Home: d.Home, Keys: keys, Providers: models, Plugins: host.List, Tools: d.servers.List,
		AfterReading: d.tools.AfterReading, Withdraw: d.approvals.Withdraw, Events: d.hub.Events, Log: d.Log,
	}
	pages := &webagent.Door{
		Gate: theGate, Approvals: d.approvals, Servers: d.servers, HasModel: models.HasAny, Log: d.Log,
		IsOwnPort: func(port string) bool { return d.listeners.hasPort(port) }, IsServersPort: d.servers.HasPort,
	}
	pages.Register(theGate.Catalog)
	d.hub.OnPage = pages.Hear
	return d.agents.Start(ctx, theGate.Catalog)
}
