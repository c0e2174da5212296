package webagent

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

var (
	errClosedAddress = errors.New("a closed address")
	errOtherHost     = errors.New("another host")
)

// unrouted are the ranges besides the private ones that are not the public Internet, or can stand for any address.
var unrouted = []string{"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4", "::/96", "64:ff9b::/96", "64:ff9b:1::/48", "2002::/16", "fec0::/10"}

func isPublic(address netip.Addr) bool {
	return address.IsGlobalUnicast() && !address.IsPrivate() && !slices.ContainsFunc(unrouted, func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(address) })
}

func isOwnAddress(address netip.Addr) bool {
	own, _ := net.InterfaceAddrs() // without them, loopback is still known
	return address.IsLoopback() || address.IsUnspecified() || slices.ContainsFunc(own, func(one net.Addr) bool { return strings.HasPrefix(one.String(), address.String()+"/") })
}

// transport checks the address that is really dialled, so that a name cannot lead into the person's network.
// allowsPrivate is given the name that was asked for, and that address with its port.
func (d *Door) transport(allowsPrivate func(host, dialled string) bool) *http.Transport {
	return &http.Transport{DisableKeepAlives: true, ForceAttemptHTTP2: true, DialContext: func(ctx context.Context, network, target string) (net.Conn, error) {
		host, port, _ := net.SplitHostPort(target)
		dialer := net.Dialer{Control: func(_, dialled string, _ syscall.RawConn) error {
			to, err := netip.ParseAddrPort(dialled)
			address := to.Addr().Unmap().WithZone("")
			if err != nil || d.IsOwnPort(strconv.Itoa(int(to.Port()))) && isOwnAddress(address) || !isPublic(address) && !allowsPrivate(host, dialled) {
				return errClosedAddress
			}
			return nil
		}}
		// Browsers take these for this machine, and not every resolver does.
		if strings.HasSuffix(host, ".localhost") {
			target = net.JoinHostPort("localhost", port)
		}
		return dialer.DialContext(ctx, network, target)
	}}
}

// guarded says whose request it is, and keeps to one host.
type guarded struct {
	http.RoundTripper
	origin, host string
}

func (g *guarded) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Host != g.host {
		return nil, errOtherHost
	}
	request = request.Clone(request.Context())
	request.Header.Set("Origin", g.origin)
	response, err := g.RoundTripper.RoundTrip(request)
	// The SDK limits each event of a stream, but no other body.
	if err == nil && response.StatusCode != http.StatusSwitchingProtocols && !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		response.Body = http.MaxBytesReader(nil, response.Body, maxFetched)
	}
	return response, err
}
