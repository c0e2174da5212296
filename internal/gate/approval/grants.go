package approval

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/config"
	"github.com/tabwire/tabwire/internal/base/sites"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/policy/access"
)

// kinds are the actions that need approval.
var kinds = []string{"submit", "pay", "download", "evaluate", "cookies", "clipboard", "native", "tool", "share"}

// answerScope lets a key pass on its own user's answers. Whoever holds the key can forge those.
const answerScope = "answer"

// Unasked is where the principal needs no approval for anything.
func (d *Approvals) Unasked(p access.Principal) sites.Set {
	if p.Unattended || d.Config.Settings().Safety.Confirm == config.Allow {
		return sites.Covering(sites.Everywhere)
	}
	return p.Sites.Trusted
}

// Granted gives, for each kind of action, the sites where the call's key or session has it granted.
func (d *Approvals) Granted(ctx context.Context, call *gate.Call) (map[string]sites.Set, error) {
	grants, err := d.Store.Grants(ctx, call.Principal.Name)
	rules := map[string][]string{}
	for _, grant := range d.grantsOfSession(call) {
		rules[grant.kind] = append(rules[grant.kind], grant.origin)
	}
	for _, grant := range grants {
		for _, scope := range grant.Scopes {
			rules[scope] = append(rules[scope], grant.Origin)
		}
	}
	granted := map[string]sites.Set{}
	for scope, origins := range rules {
		granted[scope] = sites.Covering(origins...)
	}
	return granted, err
}

func (d *Approvals) isGranted(ctx context.Context, key, scope, origin string) (bool, error) {
	grants, err := d.Store.Grants(ctx, key)
	return slices.ContainsFunc(grants, func(grant api.Grant) bool { return covers(grant, key, scope, origin) }), err
}

func covers(grant api.Grant, key, scope, origin string) bool {
	return (grant.Key == store.EveryKey || grant.Key == key) && slices.Contains(grant.Scopes, scope) && sites.Covering(grant.Origin).Has(origin)
}

// Need is Ask for an action that the daemon carries out itself, unless that needs no answer.
func (d *Approvals) Need(ctx context.Context, call *gate.Call, q Question) error {
	granted, err := d.Granted(ctx, call)
	if err != nil || granted[q.Kind].Has(q.Origin) || d.Unasked(call.Principal).Has(q.Origin) {
		return err
	}
	return d.Ask(ctx, call, q)
}

// NeedAfter is Need for what any of those sites may have led an agent to. It asks about the first that has no grant.
func (d *Approvals) NeedAfter(ctx context.Context, call *gate.Call, origins []string, q Question) error {
	granted, err := d.Granted(ctx, call)
	unasked := d.Unasked(call.Principal)
	at := slices.IndexFunc(origins, func(origin string) bool { return !granted[q.Kind].Has(origin) && !unasked.Has(origin) })
	if err != nil || at < 0 {
		return err
	}
	call.URL, q.Origin, q.Digest = origins[at], origins[at], origins[at]
	return d.Ask(ctx, call, q)
}

// grant stores a grant, which answers the requests that it covers.
func (d *Approvals) grant(ctx context.Context, grant api.Grant) error {
	grant.Created = time.Now()
	if err := d.Store.AddGrant(ctx, grant); err != nil {
		return err
	}
	for _, r := range slices.Clone(d.requests) {
		if r.decision == "" && covers(grant, r.Key, r.Kind, r.Origin) {
			d.decide(r, always)
		}
	}
	return nil
}

func (d *Approvals) setGrant(ctx context.Context, call *gate.Call, p api.GrantSetParams) (result api.GrantsResult, err error) {
	grant, err := grantOf(p.Origin, p.Scopes)
	if grant.Key == access.PageName {
		grant.Scopes = withTools(grant.Scopes)
		defer d.OnPageGrants()
	} else if err == nil {
		grant.Key, err = d.keyNamed(ctx, cmp.Or(strings.TrimSpace(p.Key), store.EveryKey))
	}
	switch {
	case err != nil:
		return result, err
	case len(grant.Scopes) == 0:
		return result, api.Errorf(api.CodeBadRequest, "The list of scopes is blank.").WithHint("%s", scopesHint())
	case grant.Key == store.EveryKey && slices.Contains(grant.Scopes, answerScope):
		return result, api.Errorf(api.CodeBadRequest, "answer is granted to one key at a time.").WithHint("Give key, such as local.")
	}
	call.URL, call.Note = grant.Origin, describe(grant)
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := d.grant(ctx, grant); err != nil {
		return result, err
	}
	all, err := d.Store.Grants(ctx, grant.Key)
	result.Grants = slices.DeleteFunc(all, func(other api.Grant) bool { return other.Key != grant.Key || other.Origin != grant.Origin })
	return result, err
}

func describe(grant api.Grant) string {
	return fmt.Sprintf("%s on %s for %s", cmp.Or(strings.Join(grant.Scopes, ","), "all"), grant.Origin, cmp.Or(grant.Key, store.EveryKey))
}

func (d *Approvals) keyNamed(ctx context.Context, name string) (string, error) {
	keys, err := d.Store.Keys(ctx)
	names := []string{access.LocalName, access.OwnerName, access.PanelName, store.EveryKey}
	for _, key := range keys {
		names = append(names, key.Name)
	}
	if at := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) }); at >= 0 || err != nil {
		return names[max(at, 0)], err
	}
	if strings.HasPrefix(name, "bby_") {
		return "", api.Errorf(api.CodeBadRequest, "key takes a key's name, not the key itself.").WithHint("See the names with: tabwire keys list")
	}
	return "", api.Errorf(api.CodeNotFound, "There is no key named %s. Did you mean %q?", words.Quote(name), words.Nearest(name, names)).
		WithHint("See them with: tabwire keys list")
}

func grantOf(origin string, scopes []string) (grant api.Grant, err error) {
	rules, err := sites.Normalize(origin)
	if err != nil {
		return grant, err
	}
	if len(rules) != 1 {
		return grant, api.Errorf(api.CodeBadRequest, "A grant is for one site.").WithHint("Write it as example.com, or * for all.")
	}
	grant.Origin = rules[0]
	given := strings.Fields(strings.ReplaceAll(strings.Join(scopes, " "), ",", " "))
	if slices.ContainsFunc(given, isOfPages) {
		grant.Key = access.PageName
		grant.Scopes, err = pageScopesOf(given)
		return grant, err
	}
	for _, scope := range given {
		switch scope = strings.ToLower(scope); {
		case scope == "all":
			grant.Scopes = append(grant.Scopes, kinds...)
		case scope == answerScope || slices.Contains(kinds, scope):
			grant.Scopes = append(grant.Scopes, scope)
		default:
			return grant, api.Errorf(api.CodeBadRequest, "%s cannot be granted. Did you mean %q?", words.Quote(scope), words.Nearest(scope, kinds)).WithHint("%s", scopesHint())
		}
	}
	return grant, nil
}

func scopesHint() string { return "The scopes are " + strings.Join(kinds, ", ") + ", all and answer." }

func (d *Approvals) listGrants(ctx context.Context, _ *gate.Call, _ api.None) (api.GrantsResult, error) {
	grants, err := d.Store.Grants(ctx, "")
	return api.GrantsResult{Grants: grants}, err
}

func (d *Approvals) revokeGrants(ctx context.Context, call *gate.Call, p api.GrantRevokeParams) (result api.GrantsResult, err error) {
	wanted, err := grantOf(p.Origin, p.Scopes)
	if err != nil {
		return result, err
	}
	wanted.Key = strings.TrimSpace(p.Key)
	result.Grants, _, err = d.revoke(ctx, wanted)
	// A host also names its own origins, which is how "always" stores them. It does not name those of its subdomains.
	grants, listErr := d.Store.Grants(ctx, "")
	for _, grant := range grants {
		if address, _ := url.Parse(grant.Origin); address != nil && (address.Host == wanted.Origin || address.Hostname() == wanted.Origin) {
			more, _, moreErr := d.revoke(ctx, api.Grant{Key: wanted.Key, Origin: grant.Origin, Scopes: wanted.Scopes})
			result.Grants, err = append(result.Grants, more...), cmp.Or(err, moreErr)
		}
	}
	err = cmp.Or(err, listErr)
	if err == nil && result.Grants == nil {
		return result, api.Errorf(api.CodeNotFound, "No such grant is on %s.", wanted.Origin).WithHint("See them with: tabwire grant list --owner")
	}
	call.URL, call.Note = wanted.Origin, describe(wanted)
	return result, err
}
