package access

import (
	"context"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/sites"
)

// PageName stands in a grant for the site's own pages. No key can have this name.
const PageName = "(page)"

// Toolset is some tools of MCP servers.
type Toolset interface {
	// List keeps to the named servers, if there are any.
	List(ctx context.Context, servers ...string) (api.ToolListResult, error)
	Call(ctx context.Context, p api.ToolCallParams) (api.ToolCallResult, error)
}

// Page is a web page in one call. Its name is its origin.
func Page(origin string, limits sites.Limits, tools Toolset, check func(context.Context) error, scopes ...api.Scope) Principal {
	return Principal{Name: origin, Sites: limits, Tools: tools, check: check, scopes: scopes}
}

// IsPage reports whether the principal is a web page. Its input is scripted, and its runs leave no transcript.
func (p Principal) IsPage() bool { return p.Tools != nil }
