package extension

import (
	"context"
	"slices"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/access"
	"github.com/tabwire/tabwire/internal/command"
	"github.com/tabwire/tabwire/internal/words"
)

// personCommands are what the extension's own pages need. The pairing token opens no more than these.
var personCommands = []string{
	api.ApprovalList.Name, api.ApprovalResolve.Name, api.GrantList.Name, api.GrantRevoke.Name, api.ActivityList.Name,
	api.TrafficWatch.Name, api.TrafficUnwatch.Name, api.TrafficList.Name, api.TrafficOpen.Name, api.TrafficEndpoints.Name, api.TrafficEvents.Name,
}

// Person runs the commands that come up a link, as the person at that browser.
func Person(gate command.Dispatcher) func(context.Context, api.Request) api.Response {
	return func(ctx context.Context, request api.Request) api.Response {
		if !slices.Contains(personCommands, request.Command) {
			return api.Response{Error: api.Errorf(api.CodeForbidden, "An extension may not call %s.", words.Quote(request.Command))}
		}
		request.Session = request.Browser
		return gate.Dispatch(ctx, &command.Call{Request: request, Principal: access.Person()})
	}
}
