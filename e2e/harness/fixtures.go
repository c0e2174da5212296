package harness

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func NumberedMarkup(count int, format string) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}

// ByLabels makes the arguments of form_input from alternating labels and values.
func ByLabels(pairs ...string) Args {
	var fields []Args
	for i := 0; i < len(pairs); i += 2 {
		fields = append(fields, Args{"label": pairs[i], "value": pairs[i+1]})
	}
	return Args{"fields": fields}
}

// FileToUpload returns a new file's path, and what reportUploads says of it.
func FileToUpload(t *testing.T, name string, size int) (path, report string) {
	t.Helper()
	data := make([]byte, size)
	_, _ = rand.Read(data)
	path = filepath.Join(t.TempDir(), name)
	expect.OK(t, os.MkdirAll(filepath.Dir(path), 0o700))
	expect.OK(t, os.WriteFile(path, data, 0o600))
	return path, fmt.Sprintf("%s %x", name, sha256.Sum256(data))
}

const ReportUploads = `<script>async function got(files) { for (const f of files)
	did(f.name + " " + new Uint8Array(await crypto.subtle.digest("SHA-256", await f.arrayBuffer())).reduce((s, b) => s + b.toString(16).padStart(2, 0), "")) }</script>`

const ClickCounterPage = `<script>var clicks = 0</script><button onclick="did('click ' + ++clicks)">Count</button>`

const Greeter = `export default {name: "greeter", version: "2", commands: {greet: {
	description: "Say hello.", params: {properties: {name: {type: "string"}, times: {type: "integer", default: 1}}, required: ["name"]},
	execute: ({name, times}: {name: string, times: number}) => ({text: ("Hello " + name).repeat(times)}),
}}}`

func (m *Machine) PutPlugin(t *testing.T, file, source string) {
	t.Helper()
	path := filepath.Join(m.Home, "plugins", file)
	expect.OK(t, os.MkdirAll(filepath.Dir(path), 0o700))
	expect.OK(t, os.WriteFile(path, []byte(source), 0o600))
}

// SendText gives a call's result, or else its error.
func SendText(t *testing.T, c *client.Client, command string, params Args) string {
	t.Helper()
	response, err := c.Send(t.Context(), api.Request{Command: command, Params: json.RawMessage(JSONText(t, params))})
	expect.OK(t, err)
	if response.Error != nil {
		return response.Error.Error()
	}
	return string(response.Result)
}

// LentCertificate is for 127.0.0.1.
func LentCertificate(t *testing.T) (certPath, keyPath string, trusting *http.Client) {
	t.Helper()
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	expect.OK(t, err)
	certPath, keyPath = filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	expect.OK(t, os.WriteFile(certPath, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}), 0o600))
	expect.OK(t, os.WriteFile(keyPath, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	return certPath, keyPath, lender.Client()
}
