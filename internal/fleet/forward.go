package fleet

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/config"
	"github.com/tabwire/tabwire/internal/base/metrics"
	"github.com/tabwire/tabwire/internal/base/sites"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/policy/access"
)

// message is what one node asks of another: a call, or the news of a feed.
type message struct {
	Call *api.Request `json:"call,omitempty"`
	Feed *feedRequest `json:"feed,omitempty"`
	// Scopes, Sites, Unattended and OwnTabs are the rights of the caller on the asking node. They can only narrow the key's.
	Scopes     []api.Scope   `json:"scopes"`
	Sites      []sites.Lists `json:"sites,omitempty"`
	Unattended bool          `json:"unattended,omitempty"`
	OwnTabs    bool          `json:"ownTabs,omitempty"`
	// Caller names it, as the start of its sessions' names, and Read the untrusted sites that may have misled it.
	Caller string   `json:"caller"`
	Read   []string `json:"read,omitempty"`
}

// outcome answers a message.
type outcome struct {
	api.Response
	// Site is what the call concerned, and Visited the origins that its reply draws on.
	Site    string   `json:"site,omitempty"`
	Visited []string `json:"visited,omitempty"`
	// Secrets and HasActed are as in gate.CallTree.
	Secrets  []string `json:"secrets,omitempty"`
	HasActed bool     `json:"hasActed,omitempty"`
}

// send returns the other node's failure as its own error.
func (f *Fleet) send(ctx context.Context, node string, caller access.Principal, m message) (got outcome, err error) {
	key := f.keys()[node]
	if key == "" {
		return got, api.Errorf(api.CodeForbidden, "This node has no key for a node named %s.", words.Quote(node)).
			WithHint("browser.list names the browsers in reach. For more, that node's owner runs tabwire keygen, and the key goes under [fleet.keys] in this node's config.toml.")
	}
	safety := f.Gate.Config.Settings().Safety
	if m.Unattended = caller.Unattended || safety.Confirm == config.Allow; !safety.Evaluate {
		caller = caller.Without(api.ScopeEvaluate)
	}
	m.OwnTabs, m.Scopes, m.Sites, m.Caller = caller.KeepsToOwnTabs, caller.Bounds().Scopes, caller.Sites.Lists, f.sessionsOf(caller)
	if caller.Has(api.ScopeNative) {
		m.Read = f.Gate.Exposure.Of(caller)
	}
	body, err := json.Marshal(m)
	if err == nil {
		body, err = f.node.Load().Exchange(ctx, node, key, body)
	}
	// The caller's own key is good, which that code would deny.
	if refusal := api.AsError(err); refusal != nil && refusal.Code == api.CodeUnauthorized {
		return got, api.Errorf(api.CodeForbidden, "The node %q has refused this node's key. %s", node, refusal.Message).
			WithHint("Its owner can make another with tabwire keygen, for [fleet.keys] in this node's config.toml.")
	}
	if err == nil {
		err = json.Unmarshal(body, &got)
	}
	if err == nil && got.Error != nil {
		err = got.Error
	}
	return got, err
}

// sessionsOf begins the names that a key's sessions have on other nodes, where all keys of this node share one.
func (f *Fleet) sessionsOf(caller access.Principal) string {
	return f.name() + "/" + url.PathEscape(caller.Name) + "/"
}

// request is the call as another node gets it. An answer to an approval is left out, since that node cannot tell whose it is.
func (f *Fleet) request(call *gate.Call, to destination) *api.Request {
	request := &api.Request{Command: call.Command, Params: call.Params, Browser: to.browser}
	if call.Session != "" {
		request.Session = f.sessionsOf(call.Principal) + call.Session
	}
	if len(request.Session) > gate.MaxSessionName {
		hash := sha256.Sum256([]byte(request.Session))
		request.Session = fmt.Sprintf("%s…%x", strings.ToValidUTF8(request.Session[:gate.MaxSessionName-30], ""), hash[:12])
	}
	return request
}

func (f *Fleet) forward(ctx context.Context, call *gate.Call, to destination) (json.RawMessage, error) {
	request := f.request(call, to)
	// A path means a file where the caller is.
	err := gate.Rewrite(request, api.FileSet, func(p *api.FileSetParams) error {
		files, err := call.Principal.Files(f.Home, call.WorkingDir).ReadUpload(p.Paths)
		p.Files, p.Paths = append(files, p.Files...), nil
		return err
	})
	if err != nil {
		return nil, err
	}
	// The other node parks a call that waits for the person, and the same call joins it.
	for {
		metrics.FleetCallsSent.Inc()
		got, err := f.send(ctx, to.node, call.Principal, message{Call: request})
		call.URL, call.Note = got.Site, "on "+to.String()
		call.Tree.Secrets, call.Tree.HasActed = append(call.Tree.Secrets, got.Secrets...), call.Tree.HasActed || got.HasActed
		for _, origin := range got.Visited {
			f.Gate.Exposure.Note(call.Principal, origin)
		}
		if got.Meanwhile != nil {
			call.Tree.Meanwhile.Add(*got.Meanwhile)
		}
		for _, warning := range got.Warnings {
			call.Tree.Warn(warning)
		}
		if got.Error == nil || got.Error.Approval == nil {
			return got.Result, err
		}
		if err := call.Suspend(ctx, gate.Suspension{Pending: got.Error}); err != nil {
			return nil, err
		}
	}
}
