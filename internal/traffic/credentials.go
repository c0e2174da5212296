package traffic

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/sites"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/gate/approval"
	"github.com/tabwire/tabwire/internal/policy/mask"
)

// vault seals credentials with AES-256-GCM.
type vault struct{ cipher.AEAD }

func newVault(secret string) vault {
	key := sha256.Sum256([]byte(secret))
	block, _ := aes.NewCipher(key[:])                // the key has a valid length
	sealer, _ := cipher.NewGCMWithRandomNonce(block) // and the cipher is AES
	return vault{sealer}
}

// placeOf ties a record's content to its row, so that one site's login cannot be passed off as another's.
func placeOf(r store.TrafficRecord) []byte {
	return fmt.Appendf(nil, "%q %q %q %q", r.Profile, r.Site, r.Account, r.Name)
}

func (v vault) seal(r store.TrafficRecord, headers map[string]string) store.TrafficRecord {
	plain, _ := json.Marshal(headers) // it holds only strings
	r.Content = v.Seal(nil, nil, plain, placeOf(r))
	return r
}

func (v vault) unseal(r store.TrafficRecord) (headers map[string]string, err error) {
	plain, err := v.Open(nil, nil, r.Content, placeOf(r))
	if err == nil {
		err = json.Unmarshal(plain, &headers)
	}
	return headers, err
}

func withoutValues(headers map[string]string) map[string]string {
	hidden := map[string]string{}
	for name := range headers {
		hidden[name] = mask.Masked
	}
	return hidden
}

func (o *Observer) takeLogin(a *account, login wire.Login, time int64) {
	known, _ := o.vault.unseal(a.logins[login.Origin]) // one that does not open is replaced
	if !a.site.KeepsCredentials || !slices.Contains(a.site.origins(), login.Origin) || maps.Equal(known, login.Headers) {
		return
	}
	record := o.vault.seal(a.record(store.KindCredentials, login.Origin, time, nil), login.Headers)
	if err := o.store.SaveTrafficRecord(record); err != nil {
		o.log.Error("credentials were not stored", "site", a.site.Site, "error", err)
	}
	a.logins[login.Origin] = record
	o.note(a, api.TrafficEvent{Type: credentialSnapshot, URL: login.Origin, Headers: withoutValues(login.Headers)})
	o.note(a, o.status(a))
}

func (o *Observer) credentials(ctx context.Context, call *gate.Call, p api.TrafficCredentialsParams) (result api.Credentials, err error) {
	var origin string
	read := func(a *account) (err error) {
		origin = a.site.Site
		if p.Origin != "" {
			if origin, err = originOf(p.Origin); err != nil {
				return err
			}
		}
		if err = call.Principal.NeedSite(origin); err == nil {
			result, err = o.loginAt(a, origin)
		}
		return err
	}
	if err = o.reading(ctx, call, p.Account, read); err != nil || !p.Reveal {
		return api.Credentials{Headers: withoutValues(result.Headers), Time: result.Time}, err
	}
	err = o.approvals.Need(ctx, call, approval.Question{
		Approval: api.Approval{Kind: "cookies", Origin: sites.Origin(origin), Action: "Read the cookies and headers with which you are logged in."},
	})
	// The person may have turned watching off in the meantime.
	if err == nil {
		err = o.reading(ctx, call, p.Account, read)
	}
	return result, err
}

func (o *Observer) loginAt(a *account, origin string) (api.Credentials, error) {
	record, isSeen := a.logins[origin]
	headers, err := o.vault.unseal(record)
	missing := api.Errorf(api.CodeNotFound, "No credentials of %s have been seen.", origin).WithHint("The person logs in there, in the tab from traffic.open.")
	switch {
	case !a.site.KeepsCredentials:
		missing.Message = fmt.Sprintf("The credentials of %s are not kept.", a.site.Site)
		return api.Credentials{}, missing.WithHint("traffic.request works without them. The person can opt in with: tabwire traffic watch %s --credentials --owner", a.site.Site)
	case isSeen && err != nil:
		missing.Message = fmt.Sprintf("The stored credentials of %s do not open with this credentials.key.", origin)
		return api.Credentials{}, missing.WithHint("Reload the site's tab, and they are stored anew.")
	case len(headers) == 0:
		return api.Credentials{}, missing
	}
	return api.Credentials{Headers: headers, Time: record.Time}, nil
}
