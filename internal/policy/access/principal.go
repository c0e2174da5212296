// Package access says who a caller is and what they may do.
package access

import (
	"context"
	"slices"

	"golang.org/x/time/rate"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/events"
	"github.com/tabwire/tabwire/internal/base/sites"
)

// The names of the two keys that are kept in files.
const (
	OwnerName = "owner"
	LocalName = "local"
)

// PersonName is who calls when the person uses the extension's own pages. No key can have this name.
const PersonName = "(browser)"

// PanelName is who calls when the side panel gives an agent a task. No key can have this name.
const PanelName = "(side panel)"

var (
	defaultScopes = []api.Scope{api.ScopeRead, api.ScopeAct, api.ScopeEvaluate, api.ScopeCookies, api.ScopeClipboard, api.ScopeDownloads}
	localScopes   = slices.Concat(defaultScopes, []api.Scope{api.ScopeFiles, api.ScopeAgents})
	allScopes     = slices.Concat(localScopes, []api.Scope{api.ScopeHistory, api.ScopeBookmarks, api.ScopeNative, api.ScopeTraffic, api.ScopeCredentials, api.ScopeAdmin})
)

// Principal is an authenticated caller.
type Principal struct {
	Name  string
	Sites sites.Limits
	// Unattended says that the owner has approved its actions in advance.
	Unattended bool
	// KeepsToOwnTabs says that it may use only the tabs that its session has opened.
	KeepsToOwnTabs bool
	// ForwardedFor is the caller on another node, as that node names it.
	ForwardedFor string
	// Tools is set for a web page, which has only these in place of the person's MCP servers.
	Tools   Toolset
	scopes  []api.Scope
	folders []string
	// sites and denySites are the key's own rules.
	sites, denySites []string
	// limiter is nil for a key without a rate limit.
	limiter *rate.Limiter
	// check is nil for a key that cannot be revoked.
	check func(context.Context) error
}

// Identity also tells apart the callers of another node, who share a key.
func (p Principal) Identity() string {
	if p.ForwardedFor == "" {
		return p.Name
	}
	return p.Name + "\n" + p.ForwardedFor
}

// LocalAgent is an agent on this machine.
func LocalAgent() Principal { return Principal{Name: LocalName, scopes: localScopes} }

// Owner may do everything.
func Owner() Principal { return Principal{Name: OwnerName, scopes: allScopes} }

// Person is the person at the browser.
func Person() Principal {
	return Principal{Name: PersonName, scopes: []api.Scope{api.ScopeAdmin, api.ScopeTraffic}}
}

// Panel is the side panel's agent.
func Panel(limits sites.Limits) Principal {
	return Principal{Name: PanelName, scopes: append(slices.Clone(defaultScopes), api.ScopeAgents), Sites: limits}
}

// Bounds are the most that a principal may do when it acts for another. They can be stored.
type Bounds struct {
	Scopes     []api.Scope `json:"scopes"`
	Sites      []string    `json:"sites,omitempty"`
	DenySites  []string    `json:"denySites,omitempty"`
	Unattended bool        `json:"unattended,omitempty"`
}

// Bounds are those of the principal's key.
func (p Principal) Bounds() Bounds { return Bounds{p.scopes, p.sites, p.denySites, p.Unattended} }

// Within narrows the principal's rights.
func (p Principal) Within(b Bounds) Principal {
	p.scopes = slices.DeleteFunc(slices.Clone(p.scopes), func(scope api.Scope) bool { return !slices.Contains(b.Scopes, scope) })
	p.Sites = p.Sites.Narrowed(b.Sites, b.DenySites)
	p.denySites = slices.Concat(p.denySites, b.DenySites)
	if len(p.sites) == 0 {
		p.sites = b.Sites
	}
	return p
}

// Following is Within for instructions that another key has written. The principal's folders, and its approval in advance,
// are only for its own and the owner's.
func (p Principal) Following(author string, b Bounds) Principal {
	if p = p.Within(b); author != p.Name && author != OwnerName {
		p = p.Without(api.ScopeFiles)
		p.Unattended = p.Unattended && b.Unattended
	}
	return p
}

// Without takes a scope away.
func (p Principal) Without(scope api.Scope) Principal {
	p.scopes = slices.DeleteFunc(slices.Clone(p.scopes), func(held api.Scope) bool { return held == scope })
	return p
}

// Recheck fails once the key has been revoked or has expired. It is for work that outlasts a request.
func (p Principal) Recheck(ctx context.Context) error {
	if p.check == nil {
		return nil
	}
	return p.check(ctx)
}

// IsScope reports whether there is such a scope.
func IsScope(scope api.Scope) bool { return slices.Contains(allScopes, scope) }

// Has reports whether the principal has the scope.
func (p Principal) Has(scope api.Scope) bool { return slices.Contains(p.scopes, scope) }

// NeedPrograms fails unless the principal may start a plugin that is a program, which no scope can confine.
func (p Principal) NeedPrograms() error {
	// The agents on this machine are the owner's own, unless they have been narrowed to reading.
	if p.Has(api.ScopeNative) || (p.Name == LocalName || p.Name == PanelName) && p.Has(api.ScopeAct) {
		return nil
	}
	return api.Errorf(api.CodeForbidden, "This plugin is a program, with the owner's rights on the machine, and the key %q lacks the scope %q.", p.Name, api.ScopeNative).
		WithHint("Ask the owner for a key that has it (tabwire keygen --scopes).")
}

// MaySee reports whether an event is for the principal.
func (p Principal) MaySee(notice events.Notice) bool {
	return (notice.Scope == "" || p.Has(notice.Scope)) && (notice.Key == "" || notice.Key == p.Name || p.Has(api.ScopeAdmin)) &&
		p.Sites.Permit(notice.URL) && p.Sites.Permit(notice.AlsoURL)
}

// NeedSite fails unless the principal may use the address.
func (p Principal) NeedSite(address string) error {
	if p.Sites.Permit(address) {
		return nil
	}
	return api.Errorf(api.CodeForbidden, "The owner's site rules keep this key from %s.", sites.Origin(address)).
		WithHint("Do without that site, or ask the owner.")
}

// Need fails unless the principal has the scope.
func (p Principal) Need(scope api.Scope) error {
	if p.Has(scope) {
		return nil
	}
	refusal := api.Errorf(api.CodeForbidden, "The key %q lacks the scope %q.", p.Name, scope)
	if scope == api.ScopeAdmin {
		return refusal.WithHint("This is for the owner to do, with --owner.")
	}
	if p.Name == LocalName {
		return refusal.WithHint("The owner can run this with --owner, or set TABWIRE_KEY to a key from: tabwire keygen --name NAME --scopes read,act,%s", scope)
	}
	return refusal.WithHint("Ask the owner for a key that has it (tabwire keygen --scopes).")
}

// Spend counts one call against the key's rate limit.
func (p Principal) Spend() error {
	if p.limiter == nil || p.limiter.Allow() {
		return nil
	}
	seconds := int((1-p.limiter.Tokens())/float64(p.limiter.Limit())) + 1
	refusal := api.Errorf(api.CodeRateLimited, "The key %q is limited to %d calls a minute.", p.Name, p.limiter.Burst())
	refusal.RetryAfter = seconds
	return refusal.WithHint("Wait %d s. A batch counts as one call.", seconds)
}
