package mcp

import (
	"context"
	"encoding/json"
	"reflect"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/schema"
	"github.com/tabwire/tabwire/internal/base/version"
)

// newAgentServer offers one agent, as the tool run_task.
func (d door) newAgentServer(id string) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "tabwire-" + id, Version: version.Number}, nil)
	send := d.send
	d.send = func(ctx context.Context, call *sdk.CallToolRequest, request api.Request) api.Response {
		var task api.Task
		if err := schema.Decode(request.Params, &task); err != nil {
			return api.Response{Error: api.AsError(err)}
		}
		request.Params, _ = json.Marshal(api.AgentRunParams{Task: task, Agent: id}) // it came from JSON
		return send(ctx, call, request)
	}
	c := api.AgentRun.Command
	c.Summary = "Have the agent " + id + " do a task, and return its answer."
	d.addTool(server, c, schema.Of(reflect.TypeFor[api.Task]()).Brief())
	return server
}
