// Package access says who a caller is and what they may do.
package access

import (
	"slices"

	"golang.org/x/time/rate"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/sites"
)

// The names of the two keys that are kept in files.
const (
	OwnerName = "owner"
	LocalName = "local"
)

// PersonName is who calls when the person uses the extension's own pages. No key can have this name.
const PersonName = "(browser)"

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
	scopes     []api.Scope
	folders    []string
	// limiter is nil for a key without a rate limit.
	limiter *rate.Limiter
}

// LocalAgent is an agent on this machine.
func LocalAgent() Principal { return Principal{Name: LocalName, scopes: localScopes} }

// Owner may do everything.
func Owner() Principal { return Principal{Name: OwnerName, scopes: allScopes} }

// Person is the person at the browser.
func Person() Principal {
	return Principal{Name: PersonName, scopes: []api.Scope{api.ScopeAdmin, api.ScopeTraffic}}
}

// Has reports whether the principal has the scope.
func (p Principal) Has(scope api.Scope) bool { return slices.Contains(p.scopes, scope) }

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
