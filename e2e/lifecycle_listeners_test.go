package e2e

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
)

// addRelay runs serve while a daemon runs, which adds a listener and returns.
func (m *machine) addRelay(t *testing.T) *daemon {
	t.Helper()
	out, err := m.command(t.Context(), "serve", "--listen", "127.0.0.1:0", "--json").Output()
	must(t, err)
	relay := &daemon{machine: m}
	must(t, json.Unmarshal(out, relay))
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
	must(t, err)
	go func() { _ = stranger.Serve(listener) }()
	defer stranger.Close()

	for _, command := range []string{"up", "serve"} {
		has(t, m.cliFailure(t, command, "--listen", earlier.Address), earlier.Address, "another program", "--listen")
	}
	// A daemon that starts on demand would have used the port again.
	has(t, m.cli(t, "tab", "list"), "about:blank")
	lacks(t, m.cli(t, "status"), earlier.Address)
	equal(t, requests.Load(), 0)
	response, err := http.Get(earlier.URL)
	must(t, err)
	must(t, response.Body.Close())
	equal(t, requests.Load(), 1)
}

func TestServeAddsItsListenerToARunningDaemon(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "")
	d := m.start(t, "up", "--headless", "--listen", "localhost:0")
	url := newSite(t).page("")
	m.cli(t, "navigate", url)
	relay := m.addRelay(t)
	equal(t, relay.URL != d.URL, true)
	has(t, jsonText(t, do(t, relay.owner(""), api.TabList, api.None{})), url)
	guide := m.cli(t, serveOnLoopback...)
	has(t, guide, relay.Extension, relay.Address, relay.Token, "keygen")
	lacks(t, guide, "Warning", d.Key)
}

// lentCertificate is for 127.0.0.1.
func lentCertificate(t *testing.T) (certPath, keyPath string, trusting *http.Client) {
	t.Helper()
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	must(t, err)
	certPath, keyPath = filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	must(t, os.WriteFile(certPath, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}), 0o600))
	must(t, os.WriteFile(keyPath, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	return certPath, keyPath, lender.Client()
}

func TestServeSpeaksTLSAndKeepsAPlainPortForTheExtension(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "")
	certPath, keyPath, trusting := lentCertificate(t)
	has(t, m.cliFailure(t, "serve", "--listen", "127.0.0.1:0", "--tls-cert", certPath), "--tls-key")

	d := m.start(t, "serve", "--listen", "127.0.0.1:0", "--tls-cert", certPath, "--tls-key", keyPath)
	equal(t, strings.HasPrefix(d.URL, "https://"), true)
	startOwnBrowser(t, d).pair(d)
	must(t, tryListingTabs(t, &client.Client{URL: d.URL, Key: d.Key, HTTP: trusting}))

	distrustful := m.withVariables("TABWIRE_URL="+d.URL, "TABWIRE_KEY="+d.Key).cliFailure(t, "tab", "list")
	has(t, distrustful, "Nothing was sent", "certificate", "SSL_CERT_FILE")
	lacks(t, distrustful, "browser_lost")
}
