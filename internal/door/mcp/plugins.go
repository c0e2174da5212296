package mcp

import (
	"context"
	"encoding/json"
	"iter"
	"reflect"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabwire/tabwire/api"
)

// followEvery is how soon a client that asks for nothing hears of a changed plugin.
const followEvery = time.Second

// Plugins lists the daemon's plugins. isAsked says that a client waits for the answer, which is worth starting a daemon for.
type Plugins func(ctx context.Context, isAsked bool) (api.PluginList, error)

// mirror keeps a server's tools in line with the plugins' commands.
type mirror struct {
	door
	server     *sdk.Server
	hasBundled bool

	mu     sync.Mutex
	listed map[string]api.PluginCommand
}

func follow(ctx context.Context, mirrors iter.Seq[*mirror]) {
	for tick := time.Tick(followEvery); ; {
		select {
		case <-tick:
			for m := range mirrors {
				m.update(ctx, false)
			}
		case <-ctx.Done():
			return
		}
	}
}

// beforeRequests has a plugin that was saved just now count already.
func (m *mirror) beforeRequests(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		concernsPlugins := method == "tools/list"
		if call, isCall := request.(*sdk.CallToolRequest); isCall && call.Params != nil {
			_, isBuiltIn := api.Lookup(call.Params.Name)
			concernsPlugins = !isBuiltIn
		}
		if concernsPlugins {
			m.update(ctx, true)
		}
		return next(ctx, method, request)
	}
}

func (m *mirror) update(ctx context.Context, isAsked bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	list, err := m.plugins(ctx, isAsked)
	// The tools stay as they are while the daemon is away.
	if err != nil {
		return
	}
	current := map[string]api.PluginCommand{}
	for _, plugin := range list.Plugins {
		for _, c := range plugin.Commands {
			if m.hasBundled || !plugin.Bundled {
				current[c.Tool] = c
			}
		}
	}
	for tool := range m.listed {
		if _, remains := current[tool]; !remains {
			m.server.RemoveTools(tool)
		}
	}
	for tool, c := range current {
		var input map[string]any
		if !reflect.DeepEqual(c, m.listed[tool]) && json.Unmarshal(c.Params, &input) == nil {
			m.addTool(m.server, api.Command{Name: c.Name, Tool: tool, Summary: c.Description}, input)
		}
	}
	m.listed = current
}
