// Package nats carries a request of any size to another daemon over NATS, and its reply back. It knows nothing of their content.
//
// An exchange is a series of NATS requests to one run of one node: "put" for each part of the request, "get" until the reply
// is whole, and "end". Each names the exchange and its place in it, so it can be sent again after a server's loss, and the work is
// still done once. All that a node receives is under its own subject, so one permission keeps others from reading it.
package nats

import (
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	serviceName = "tabwire"
	// protocol is raised when an older node could misread a message.
	protocol = 1

	// MaxRequest is a little more than the largest over HTTP.
	MaxRequest = 33 << 20
	maxReply   = 512 << 20
	// Parts start small, for a slow uplink, and double for as long as each passes within quickPart.
	firstPart    = 32 << 10
	maxPart      = 512 << 10
	quickPart    = 250 * time.Millisecond
	headersSpace = 1 << 10

	// workWait is how long a node holds a question before it says that it is still working.
	workWait = 500 * time.Millisecond
	tryLimit = 1500 * time.Millisecond
	// silenceLimit is for a node that does not answer, and absenceLimit for one that NATS says is not there.
	silenceLimit = 4 * tryLimit
	absenceLimit = 2 * time.Second
	// abandonment is when an exchange whose caller has stopped asking is cancelled.
	abandonment = 2 * silenceLimit
)

// The headers.
const (
	exchangeID = "Tabwire-Exchange"
	offset     = "Tabwire-Offset"
	partSize   = "Tabwire-Part"
	wholeSize  = "Tabwire-Size"
	callersKey = "Tabwire-Key"
	state      = "Tabwire-State"
	// clock is the receiving node's time. It starts no work after notAfter, such as when it wakes from sleep.
	clock    = "Tabwire-Clock"
	notAfter = "Tabwire-Not-After"
)

// The states.
const (
	working = "working"
	done    = "done"
	late    = "late"
	unknown = "unknown"
	refused = "refused"
)

// greeting is a node's answer to "hello".
type greeting struct {
	Protocol int    `json:"protocol"`
	Run      string `json:"run"`
	Clock    int64  `json:"clock"`
}

func subject(node string, parts ...string) string {
	return serviceName + "." + node + "." + strings.Join(parts, ".")
}

// number is 0 for a header that is missing, malformed or negative.
func number(m *nats.Msg, header string) int64 {
	value, _ := strconv.ParseInt(m.Header.Get(header), 10, 64)
	return max(value, 0)
}

func setNumber[N int | int64](m *nats.Msg, header string, value N) {
	m.Header.Set(header, strconv.FormatInt(int64(value), 10))
}

func partOf(conn *nats.Conn, whole []byte, at, size int64) []byte {
	rest := whole[min(at, int64(len(whole))):]
	return rest[:min(int64(len(rest)), max(size, firstPart), maxPart, max(conn.MaxPayload()-headersSpace, 1))]
}
