package browsers

import (
	"encoding/json"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

// addRelay runs serve while a daemon runs, which adds a listener and returns.
func addRelay(t *testing.T, m *harness.Machine) *harness.Daemon {
	t.Helper()
	out, err := m.Command(t.Context(), "serve", "--listen", "127.0.0.1:0", "--json").Output()
	expect.OK(t, err)
	relay := &harness.Daemon{Machine: m}
	expect.OK(t, json.Unmarshal(out, relay))
	return relay
}

func TestAPortThatAStrangerHoldsIsLeftAlone(t *testing.T) {
	t.Parallel()
	m := harness.NewMachine(t, "")
	earlier := m.Start(t, harness.ServeOnLoopback...)
	earlier.Stop()
	var requests atomic.Int32
	stranger := &http.Server{Handler: http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) })}
	listener, err := net.Listen("tcp", earlier.Address)
	expect.OK(t, err)
	go func() { _ = stranger.Serve(listener) }()
	defer stranger.Close()

	for _, command := range []string{"up", "serve"} {
		expect.Contains(t, m.CLIFailure(t, command, "--listen", earlier.Address), earlier.Address, "another program", "--listen")
	}
	// A daemon that starts on demand would have used the port again.
	expect.Contains(t, m.CLI(t, "tab", "list"), "about:blank")
	expect.Lacks(t, m.CLI(t, "status"), earlier.Address)
	expect.Equal(t, requests.Load(), 0)
	response, err := http.Get(earlier.URL)
	expect.OK(t, err)
	expect.OK(t, response.Body.Close())
	expect.Equal(t, requests.Load(), 1)
}

func TestServeAddsItsListenerToARunningDaemon(t *testing.T) {
	t.Parallel()
	m := harness.NewMachine(t, "")
	d := m.Start(t, "up", "--headless", "--listen", "localhost:0")
	url := harness.NewSite(t).Page("")
	m.CLI(t, "navigate", url)
	relay := addRelay(t, m)
	expect.Equal(t, relay.URL != d.URL, true)
	expect.Contains(t, harness.JSONText(t, harness.Do(t, relay.Owner(""), api.TabList, api.None{})), url)
	guide := m.CLI(t, harness.ServeOnLoopback...)
	expect.Contains(t, guide, relay.Extension, relay.Address, relay.Token, "keygen")
	expect.Lacks(t, guide, "Warning", d.Key)
}

func TestServeSpeaksTLSAndKeepsAPlainPortForTheExtension(t *testing.T) {
	t.Parallel()
	m := harness.NewMachine(t, "")
	certPath, keyPath, trusting := harness.LentCertificate(t)
	expect.Contains(t, m.CLIFailure(t, "serve", "--listen", "127.0.0.1:0", "--tls-cert", certPath), "--tls-key")

	d := m.Start(t, "serve", "--listen", "127.0.0.1:0", "--tls-cert", certPath, "--tls-key", keyPath)
	expect.Equal(t, strings.HasPrefix(d.URL, "https://"), true)
	harness.StartOwnBrowser(t, d).Pair(d)
	expect.OK(t, harness.TryListingTabs(t, &client.Client{URL: d.URL, Key: d.Key, HTTP: trusting}))

	distrustful := m.WithVariables("TABWIRE_URL="+d.URL, "TABWIRE_KEY="+d.Key).CLIFailure(t, "tab", "list")
	expect.Contains(t, distrustful, "Nothing was sent", "certificate", "SSL_CERT_FILE")
	expect.Lacks(t, distrustful, "browser_lost")
}
