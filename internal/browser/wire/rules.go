package wire

import "github.com/tabwire/tabwire/internal/base/sites"

// Rules are what the gate permits an operation. The extension stops before anything that exceeds them.
type Rules struct {
	// A site must be in each set of Allow, and in none of Deny.
	Allow []sites.Set `json:"allow,omitempty"`
	Deny  []sites.Set `json:"deny,omitempty"`
	// OwnsTab says that the session opened the tab, and so may take it away from any site.
	OwnsTab bool `json:"ownsTab,omitempty"`
	// IsForPage says that the caller is a web page, which can move another site's frame under the pointer or the camera.
	IsForPage bool      `json:"isForPage,omitempty"`
	Trusted   sites.Set `json:"trusted,omitempty"`
	// Unasked is where nothing needs approval, and Granted where one kind of action needs none.
	Unasked sites.Set            `json:"unasked,omitempty"`
	Granted map[string]sites.Set `json:"granted,omitempty"`
	// Approved lists the digests of the Asks that the person has approved for this operation.
	Approved []string `json:"approved,omitempty"`
}

// Ask is an action that needs the person's approval.
type Ask struct {
	Kind    string   `json:"kind" enum:"submit,pay,download,evaluate,cookies,clipboard"`
	Origin  string   `json:"origin"`
	Action  string   `json:"action"`
	Details []string `json:"details,omitempty"`
	// Digest changes with any of these, and with what a form would send.
	Digest string `json:"digest"`
}
