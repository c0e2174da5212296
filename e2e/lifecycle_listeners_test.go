package e2e

import (
	"encoding/json"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

// addRelay runs serve while a daemon runs, which adds a listener and returns.
func (m *machine) addRelay(t *testing.T) *daemon {
	t.Helper()
	out, err := m.command(t.Context(), "serve", "--listen", "127.0.0.1:0", "--json").Output()
	expect.OK(t, err)
	relay := &daemon{machine: m}
	expect.OK(t, json.Unmarshal(out, relay))
	return relay
}

func TestAPortThatAStrangerHoldsIsLeftAlone(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "")
	earlier := m.start(t, serveOnLoopback...)
	earlier.stop()
	var requests atomic.Int32
	stranger := &http.Server{Handler: http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) })}
	listener, err := net.Listen("tcp", earlier.Address)
	expect.OK(t, err)
	go func() { _ = stranger.Serve(listener) }()
	defer stranger.Close()

	for _, command := range []string{"up", "serve"} {
		expect.Contains(t, m.cliFailure(t, command, "--listen", earlier.Address), earlier.Address, "another program", "--listen")
	}
	// A daemon that starts on demand would have used the port again.
	expect.Contains(t, m.cli(t, "tab", "list"), "about:blank")
	expect.Lacks(t, m.cli(t, "status"), earlier.Address)
	expect.Equal(t, requests.Load(), 0)
	response, err := http.Get(earlier.URL)
	expect.OK(t, err)
	expect.OK(t, response.Body.Close())
	expect.Equal(t, requests.Load(), 1)
}

func TestServeAddsItsListenerToARunningDaemon(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "")
	d := m.start(t, "up", "--headless", "--listen", "localhost:0")
	url := newSite(t).page("")
	m.cli(t, "navigate", url)
	relay := m.addRelay(t)
	expect.Equal(t, relay.URL != d.URL, true)
	expect.Contains(t, jsonText(t, do(t, relay.owner(""), api.TabList, api.None{})), url)
	guide := m.cli(t, serveOnLoopback...)
	expect.Contains(t, guide, relay.Extension, relay.Address, relay.Token, "keygen")
	expect.Lacks(t, guide, "Warning", d.Key)
}

func TestServeSpeaksTLSAndKeepsAPlainPortForTheExtension(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "")
	certPath, keyPath, trusting := lentCertificate(t)
	expect.Contains(t, m.cliFailure(t, "serve", "--listen", "127.0.0.1:0", "--tls-cert", certPath), "--tls-key")

	d := m.start(t, "serve", "--listen", "127.0.0.1:0", "--tls-cert", certPath, "--tls-key", keyPath)
	expect.Equal(t, strings.HasPrefix(d.URL, "https://"), true)
	startOwnBrowser(t, d).pair(d)
	expect.OK(t, tryListingTabs(t, &client.Client{URL: d.URL, Key: d.Key, HTTP: trusting}))

	distrustful := m.withVariables("TABWIRE_URL="+d.URL, "TABWIRE_KEY="+d.Key).cliFailure(t, "tab", "list")
	expect.Contains(t, distrustful, "Nothing was sent", "certificate", "SSL_CERT_FILE")
	expect.Lacks(t, distrustful, "browser_lost")
}
