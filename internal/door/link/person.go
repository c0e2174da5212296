package link

import (
	"context"
	"slices"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/sites"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/policy/access"
)

// personCommands are what the extension's own pages need. The pairing token opens no more than these.
var personCommands = []string{
	api.ApprovalList.Name, api.ApprovalResolve.Name, api.GrantList.Name, api.GrantRevoke.Name, api.ActivityList.Name,
	api.TrafficWatch.Name, api.TrafficUnwatch.Name, api.TrafficList.Name, api.TrafficOpen.Name, api.TrafficEndpoints.Name, api.TrafficEvents.Name,
	api.ProviderSet.Name, api.ProviderRemove.Name, api.WebSettings.Name, api.GrantSet.Name,
}

// panelCommands are made as the side panel's agent, which can answer no request of its own.
var panelCommands = []string{
	api.ProviderList.Name, api.AgentList.Name, api.AgentRun.Name, api.AgentEvents.Name, api.AgentRuns.Name, api.AgentStop.Name, api.AgentForget.Name,
}

// Person runs the commands that come up a link, as the person at that browser.
func Person(dispatcher gate.Dispatcher, limits sites.Limits) func(context.Context, api.Request) api.Response {
	return func(ctx context.Context, request api.Request) api.Response {
		principal := access.Person()
		if slices.Contains(panelCommands, request.Command) {
			principal = access.Panel(limits)
		} else if !slices.Contains(personCommands, request.Command) {
			return api.Response{Error: api.Errorf(api.CodeForbidden, "An extension may not call %s.", words.Quote(request.Command))}
		}
		request.Session = request.Browser
		return dispatcher.Dispatch(ctx, &gate.Call{Request: request, Principal: principal})
	}
}
