// Package wire defines what the daemon and the extension say to each other.
// extension/base/wire.gen.ts is generated from it.
package wire

import (
	"encoding/json"

	"github.com/tabwire/tabwire/api"
)

// Protocol changes whenever an older peer could misread a message.
const Protocol = 3

// HeartbeatSeconds is how often the extension sends a Message. Either side drops a link that has
// been silent for three beats. Chromium ends an extension's worker after 30 s without messages.
const HeartbeatSeconds = 10

// Challenge opens a link.
type Challenge struct {
	Protocol int    `json:"protocol"`
	Nonce    string `json:"nonce"`
}

// Hello is the extension's answer to a Challenge.
type Hello struct {
	Protocol int    `json:"protocol"`
	Nonce    string `json:"nonce"`
	Proof    string `json:"proof"`
	// Profile is stable for a browser profile. Run changes when the browser restarts, and tab ids with it.
	Profile  string   `json:"profile"`
	Run      string   `json:"run"`
	Product  string   `json:"product"`
	Managed  bool     `json:"managed"`
	Tabs     []int    `json:"tabs"`
	Controls Controls `json:"controls"`
	// Name is the one that the person has chosen for the browser, if any.
	Name string `json:"name,omitempty"`
	// ByCode says that the proof is of a pairing code, in place of the token.
	ByCode bool `json:"byCode,omitempty"`
}

// Controls are what the person has decided in the popup.
type Controls struct {
	Paused     bool `json:"paused"`
	SharedOnly bool `json:"sharedOnly"`
}

// Welcome ends the handshake, with the daemon's own proof or a refusal.
type Welcome struct {
	Proof   string `json:"proof,omitempty"`
	Name    string `json:"name,omitempty"`
	Refusal string `json:"refusal,omitempty"`
	// Token is given in exchange for a pairing code.
	Token string `json:"token,omitempty"`
	// Controls are those of the Hello, or stricter ones that the extension has lost.
	Controls Controls `json:"controls"`
}

// Request asks the extension to run an operation, or to cancel the one with this ID.
// One that is empty answers a heartbeat.
type Request struct {
	// TakesEffects says that the tab is no other session's, so a read may use up what has happened there.
	TakesEffects bool   `json:"takesEffects,omitempty"`
	ID           int64  `json:"id,omitempty"`
	Cancel       bool   `json:"cancel,omitempty"`
	Op           string `json:"op,omitempty"`
	TabID        int    `json:"tabId,omitempty"`
	Timeout      int    `json:"timeout,omitempty"`
	// Strict lets a target match only by whole names, in the places that it says.
	Strict *api.Places `json:"strict,omitempty"`
	// Who names the caller, for the popup.
	Who string `json:"who,omitempty"`
	// Session is set if the operation leases its tab. What the session sets up there ends when the tab changes hands.
	Session string `json:"session,omitempty"`
	// Files lists the file: URLs that the operation may touch.
	Files  []string `json:"files,omitempty"`
	Params any      `json:"params,omitempty"`
	Rules  *Rules   `json:"rules,omitempty"`
	// Decision answers a Question.
	Decision *Decision `json:"decision,omitempty"`
	// Answer ends one of the extension's own calls.
	Answer *CallAnswer `json:"answer,omitempty"`
	// Changed names something that the extension should ask for again.
	Changed string     `json:"changed,omitempty" enum:"approvals,pages"`
	Page    *PageReply `json:"page,omitempty"`
	// Remote is a WebDriver BiDi message from a Firefox that the daemon started.
	Remote string `json:"remote,omitempty"`
}

// Message is a reply, a question, an event or, when empty, a heartbeat.
type Message struct {
	ID     int64           `json:"id,omitempty"`
	Result json.RawMessage `json:"result,omitempty"`
	Error  *Failure        `json:"error,omitempty"`
	// URL is where the tab was when the operation began.
	URL string `json:"url,omitempty"`
	// Secrets are those texts of the operation's own parameters that are for secret fields.
	Secrets []string `json:"secrets,omitempty"`
	// Found has the elements that the operation's targets have led to.
	Found []Found `json:"found,omitempty"`
	// Meanwhile is what has happened in the tab, for a read that was to take it.
	Meanwhile *api.Effects `json:"meanwhile,omitempty"`
	Question  *Question    `json:"question,omitempty"`
	// Controls are sent when they change.
	Controls *Controls `json:"controls,omitempty"`
	// Held is a tab whose page waits to send a request, and in which no operation is there to ask about it.
	Held      int    `json:"held,omitempty"`
	ClosedTab int    `json:"closedTab,omitempty"`
	Popup     *Popup `json:"popup,omitempty"`
	// Moved says where a tab that an agent drives has gone.
	Moved *Moved    `json:"moved,omitempty"`
	Call  *Call     `json:"call,omitempty"`
	Page  *PageCall `json:"page,omitempty"`
	// Remote is a WebDriver BiDi command for a Firefox that the daemon started.
	Remote string `json:"remote,omitempty"`
}

// Failure is a failed operation.
type Failure struct {
	Code    api.Code `json:"code"`
	Message string   `json:"message"`
	Hint    string   `json:"hint,omitempty"`
	// Candidates are elements that the caller may have meant.
	Candidates []Line `json:"candidates,omitempty"`
	// Missing is a name or a text that is not on the page, so that the daemon can look for what is near it.
	Missing string      `json:"missing,omitempty"`
	Outcome api.Outcome `json:"outcome,omitempty" enum:"not_done,unconfirmed"`
	// Report is what happened although the action failed.
	Report *Report `json:"report,omitempty"`
}

// Popup says that a page opened a tab.
type Popup struct {
	TabID    int `json:"tabId"`
	OpenerID int `json:"openerId"`
}

// Moved is a tab's new address.
type Moved struct {
	TabID int    `json:"tabId"`
	URL   string `json:"url"`
}

// Call is a command that the person gives in one of the extension's own pages.
type Call struct {
	ID      int64           `json:"id"`
	Command string          `json:"command"`
	Params  json.RawMessage `json:"params,omitempty"`
}

// CallAnswer is the reply to a Call.
type CallAnswer struct {
	ID     int64           `json:"id"`
	Result json.RawMessage `json:"result,omitempty"`
	Error  string          `json:"error,omitempty"`
	// CallID is what "undo" takes.
	CallID string `json:"callId,omitempty"`
}
