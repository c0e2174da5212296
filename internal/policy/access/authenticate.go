package access

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"net/netip"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/sites"
	"github.com/tabwire/tabwire/internal/base/store"
)

// Authenticator turns keys into principals. It reads the store on every call, so a revocation
// holds at once, whichever process made it.
type Authenticator struct {
	Store              *store.Store
	OwnerKey, LocalKey string
	// Sites gives the limits of every key.
	Sites    func() sites.Limits
	limiters sync.Map
}

// A key is 128 random bits, so a fast hash protects it as well as a slow one would.
func hashOf(key string) []byte {
	sum := sha256.Sum256([]byte(key))
	return sum[:]
}

// Authenticate checks a key that came from an address. On failure, the principal has no rights, and
// has the key's name if that is known.
func (a *Authenticator) Authenticate(ctx context.Context, secret string, from netip.Addr) (Principal, error) {
	switch {
	case secret == "":
		return Principal{}, unauthorized("The request has no key.", "Send the header Authorization: Bearer KEY. The owner makes a key with: tabwire keygen --name NAME")
	case subtle.ConstantTimeCompare([]byte(secret), []byte(a.OwnerKey)) == 1:
		return a.limited(Owner()), nil
	case subtle.ConstantTimeCompare([]byte(secret), []byte(a.LocalKey)) == 1:
		if !from.IsLoopback() {
			return Principal{Name: LocalName}, api.Errorf(api.CodeForbidden, "The local agent's key works only on its own machine.").
				WithHint("Make a key for this one with: tabwire keygen --name NAME")
		}
		return a.limited(LocalAgent()), nil
	}
	hash, now := hashOf(secret), time.Now()
	key, found, err := a.Store.KeyByHash(ctx, hash)
	if err == nil {
		err = usable(key, found, from, now)
	}
	if err == nil && now.Sub(key.LastUsed) > time.Second {
		err = a.Store.TouchKey(ctx, hash, now)
	}
	if err != nil {
		return Principal{Name: key.Name}, err
	}
	principal := Principal{Name: key.Name, scopes: key.Scopes, folders: key.Files, Sites: a.Sites().Narrowed(key.Sites, key.DenySites), Unattended: key.Unattended}
	principal.sites, principal.denySites = key.Sites, key.DenySites
	principal.check = func(ctx context.Context) error {
		_, err := a.Authenticate(ctx, secret, from)
		return err
	}
	if key.Rate > 0 {
		limiter, _ := a.limiters.LoadOrStore(string(hash), rate.NewLimiter(rate.Limit(key.Rate)/60, key.Rate))
		principal.limiter = limiter.(*rate.Limiter)
	}
	return principal, nil
}

func (a *Authenticator) limited(p Principal) Principal {
	p.Sites = a.Sites()
	return p
}

func usable(key api.Key, found bool, from netip.Addr, now time.Time) error {
	const askAgain = "Ask the owner for a new key (tabwire keygen)."
	allows := func(text string) bool {
		prefix, err := netip.ParsePrefix(text)
		return err == nil && prefix.Contains(from.WithZone(""))
	}
	_, err := sites.Normalize(key.DenySites...)
	switch unreadable := api.AsError(err); {
	case !found:
		return unauthorized("This key is not known here.", "Check that it was copied whole, and that this daemon issued it.")
	case !key.Revoked.IsZero():
		return unauthorized("This key was revoked on "+key.Revoked.Format(time.RFC3339)+".", askAgain)
	case !key.Expires.IsZero() && !now.Before(key.Expires):
		return unauthorized("This key expired on "+key.Expires.Format(time.RFC3339)+".", askAgain)
	case unreadable != nil:
		return unauthorized("One of this key's denied sites would deny nothing. "+unreadable.Message, askAgain)
	case len(key.AllowIP) > 0 && !slices.ContainsFunc(key.AllowIP, allows):
		return api.Errorf(api.CodeForbidden, "This key may not be used from %s.", from).
			WithHint("Ask the owner for a key whose --allow-ip includes this address.")
	}
	return nil
}

func unauthorized(message, hint string) error {
	return &api.Error{Code: api.CodeUnauthorized, Message: message, Hint: hint}
}
