// Package access says who a caller is and what they may do.
package access

import (
	"slices"

	"golang.org/x/time/rate"

	"github.com/tabwire/tabwire/api"
)

// The names of the two keys that are kept in files.
const (
	OwnerName = "owner"
	LocalName = "local"
)

var (
	defaultScopes = []api.Scope{api.ScopeRead, api.ScopeAct, api.ScopeEvaluate, api.ScopeCookies, api.ScopeClipboard, api.ScopeDownloads}
	localScopes   = slices.Concat(defaultScopes, []api.Scope{api.ScopeFiles, api.ScopeAgents})
	allScopes     = slices.Concat(localScopes, []api.Scope{api.ScopeHistory, api.ScopeBookmarks, api.ScopeNative, api.ScopeAdmin})
)

// Principal is an authenticated caller.
type Principal struct {
	Name    string
	scopes  []api.Scope
	folders []string
	// limiter is nil for a key without a rate limit.
	limiter *rate.Limiter
}

// LocalAgent is an agent on this machine.
func LocalAgent() Principal { return Principal{Name: LocalName, scopes: localScopes} }

// Owner may do everything.
func Owner() Principal { return Principal{Name: OwnerName, scopes: allScopes} }

// Need fails unless the principal has the scope.
func (p Principal) Need(scope api.Scope) error {
	if slices.Contains(p.scopes, scope) {
		return nil
	}
	refusal := api.Errorf(api.CodeForbidden, "The key %q lacks the scope %q.", p.Name, scope)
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
