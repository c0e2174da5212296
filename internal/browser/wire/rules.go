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
}

// Question suspends an operation at something that its request does not permit, until the daemon's Decision.
type Question struct {
	// Op is the ID of the operation's Request. It has one question at a time.
	Op int64 `json:"op"`
	// Either an action needs the person's approval, or a file: URL was not in the request's Files, or a secret is to be typed.
	Ask    *Ask       `json:"ask,omitempty"`
	File   string     `json:"file,omitempty"`
	Secret *SecretUse `json:"secret,omitempty"`
	// AfterInput says that the page has got some of the operation's input.
	AfterInput bool `json:"afterInput,omitempty"`
}

// Decision lets an operation go on, has it fail, or has it look at the page again and ask about what is there now.
type Decision struct {
	Op      int64  `json:"op"`
	Verdict string `json:"verdict" enum:"allow,deny,recheck"`
	// Value is the secret's.
	Value string `json:"value,omitempty"`
}

// SecretUse asks for a secret's value, for a frame of that origin.
type SecretUse struct {
	Name   string `json:"name"`
	Origin string `json:"origin"`
}

// The verdicts.
const (
	Allow   = "allow"
	Deny    = "deny"
	Recheck = "recheck"
)

// Ask is an action that needs the person's approval.
type Ask struct {
	Kind    string   `json:"kind" enum:"submit,pay,download,evaluate,cookies,clipboard"`
	Origin  string   `json:"origin"`
	Action  string   `json:"action"`
	Details []string `json:"details,omitempty"`
	// Digest changes with any of these, and with what a form would send.
	Digest string `json:"digest"`
}
