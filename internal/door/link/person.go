package link

import (
	"context"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/sites"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/policy/access"
)

// Person runs the commands that come up a link, as the person at that browser.
func Person(dispatcher gate.Dispatcher, limits func() sites.Limits) func(context.Context, api.Request) api.Response {
	return func(ctx context.Context, request api.Request) api.Response {
		principal := access.Person()
		if c, _ := api.Lookup(request.Command); c.Is(api.ForPanel) {
			principal = access.Panel(limits())
		} else if !c.Is(api.ForPerson) {
			return api.Response{Error: api.Errorf(api.CodeForbidden, "An extension may not call %s.", words.Quote(request.Command))}
		}
		request.Session = request.Browser
		return dispatcher.Dispatch(ctx, &gate.Call{Request: request, Principal: principal})
	}
}
