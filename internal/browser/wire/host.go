package wire

// HostName is the native host's name in a browser's manifests.
const HostName = "io.github.tabwire"

// HostMessage passes between the extension and the native host.
//
// The extension sends "find", or "start" if the daemon is to be started, and gets "found" or "error".
// To have the host carry the link it sends "open". Then each side sends the link's messages in
// "part"s, until either sends "close".
type HostMessage struct {
	Type    string `json:"type" enum:"find,start,found,error,open,part,close"`
	Address string `json:"address,omitempty"`
	Token   string `json:"token,omitempty"`
	// MustCarry says that the daemon takes no WebSocket from a browser.
	MustCarry bool `json:"mustCarry,omitempty"`
	// Text is a part of a message, or what went wrong.
	Text string `json:"text,omitempty"`
	// More says that the message goes on in the next part.
	More bool `json:"more,omitempty"`
}
