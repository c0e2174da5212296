package traffic

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/home"
	"github.com/tabwire/tabwire/internal/base/sites"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/browser"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/gate/approval"
	"github.com/tabwire/tabwire/internal/policy/mask"
)

// In milliseconds.
const (
	requestTimeout = 30_000
	streamTimeout  = 600_000
)

func (o *Observer) request(ctx context.Context, call *gate.Call, p api.TrafficRequestParams) (result api.TrafficRequestResult, err error) {
	r, err := draft(p)
	if err != nil {
		return result, err
	}
	call.URL = r.URL
	if err := call.Principal.NeedSite(r.URL); err != nil {
		return result, err
	}
	link, err := o.hub.Link(ctx, call.SessionID(), call.Browser)
	if err != nil {
		return result, err
	}
	// A pause is found out here, before the person is asked.
	if err := o.flush(ctx, link); err != nil {
		return result, err
	}
	a, err := o.accountToCall(call, store.SiteKey{Profile: link.Profile, Site: sites.Origin(r.URL)}, p.Account, &r)
	if err == nil && !isRead(r) {
		err = o.approvals.Need(ctx, call, questionAbout(link, r))
	}
	if err != nil {
		return result, err
	}
	call.Visited, r.ID = append(call.Visited, r.URL), "req_"+home.RandomHex()[:12]
	return o.send(ctx, link, a, r, p)
}

// accountToCall finds the watched site whose tab may call the origin, and names it in the request.
func (o *Observer) accountToCall(call *gate.Call, key store.SiteKey, name string, r *wire.SiteRequest) (*account, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, s := range append([]*site{o.sites[key]}, o.sitesOf(key.Profile)...) {
		if s != nil && s.IsOn && slices.Contains(s.origins(), key.Site) && call.Principal.Sites.Permit(s.Site) {
			a, err := s.choose(name)
			if err == nil {
				r.Site, r.Account = s.Site, a.name
			}
			return a, err
		}
	}
	return nil, o.unwatched(api.CodeForbidden, key)
}

func questionAbout(link *browser.Link, r wire.SiteRequest) approval.Question {
	details := []string{r.Method + " " + r.URL}
	if r.Account != defaultAccount {
		details = append(details, "Account: "+r.Account)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Headers)) {
		details = append(details, name+": "+r.Headers[name])
	}
	if r.Body != "" {
		details = append(details, r.Body)
	}
	return approval.Question{
		Approval: api.Approval{Kind: "submit", Browser: link.Name, Origin: sites.Origin(r.URL), Action: "Send this request with your login.", Details: approval.Shown(details)},
	}
}

// send waits for the reply's end or, for a stream, for its head.
func (o *Observer) send(ctx context.Context, link *browser.Link, a *account, r wire.SiteRequest, p api.TrafficRequestParams) (api.TrafficRequestResult, error) {
	timeout := cmp.Or(p.Timeout, requestTimeout)
	if p.Stream {
		timeout = cmp.Or(p.Timeout, streamTimeout)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	x := a.expect(r.ID)
	x.isAwaited, x.mustList = !p.Stream, p.Stream
	// A stream outlives its call, unless the caller gives up before it begins.
	running, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, abort)()
	var failure error
	isOver := false
	go func() {
		defer abort()
		_, err := ask(running, link, wire.SendRequest, r, timeout)
		_ = o.flush(context.WithoutCancel(running), link) // what does not come is lost
		o.mu.Lock()
		defer o.mu.Unlock()
		failure, isOver = err, true
		if x.Reason == "" {
			o.end(x, lost, "")
		}
		o.announceChange()
	}()
	o.await(context.WithoutCancel(ctx), func() bool { return isOver || p.Stream && x.Status != 0 })
	if failure == nil && x.Status == 0 {
		failure = api.Errorf(api.CodeNavigationFailed, "No reply came (%s). The server may have had the request.", cmp.Or(x.head.Error, x.Reason)).
			WithHint("The site may be down, or have sent it on to another site, such as to log in.")
	}
	if failure != nil {
		return api.TrafficRequestResult{}, failure
	}
	return x.result(), nil
}

func (x *exchange) result() api.TrafficRequestResult {
	result := api.TrafficRequestResult{ID: x.ID, Status: x.Status, Headers: map[string]string{}, IsStream: x.isStream, Reason: x.Reason, Cut: x.Cut}
	maps.Copy(result.Headers, x.head.ResponseHeaders)
	if body := x.body.String(); x.isAwaited {
		if len(body) > maxBody {
			body, result.Cut = strings.ToValidUTF8(body[:maxBody], ""), tooLarge
		}
		result.Body = mask.Data(body)
		x.body.Reset()
	}
	return result
}
