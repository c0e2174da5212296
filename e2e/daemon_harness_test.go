package e2e

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

// debuggable lets a test play the person, through the browser's own debugging port.
const debuggable = "[browser]\nargs = [\"--remote-debugging-port=0\", \"--disable-gpu\"]\n"

var (
	raceLog      string
	sharedRoot   string
	sharedDaemon *daemon
	sharedErr    error
	sharedOnce   sync.Once
)

// machine is a scratch user account: a home folder, with Tabwire's folder in it.
type machine struct {
	root, home string
	env        []string
}

func machineAt(root, config string) (*machine, error) {
	m := &machine{root: root, home: filepath.Join(root, "tabwire")}
	m.env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "TABWIRE_") || strings.HasPrefix(entry, "XDG_") || strings.Contains(entry, "DISPLAY=") ||
			strings.Contains(entry, "_API_KEY=") || strings.HasPrefix(entry, "OLLAMA_")
	})
	m.env = append(m.env, "HOME="+root, "TABWIRE_HOME="+m.home, "GORACE=atexit_sleep_ms=0 log_path="+raceLog)
	// No test may find the models or the key store of whoever runs it.
	m.env = append(m.env, "OLLAMA_HOST="+noOllama(), "TABWIRE_KEY_STORE=file")
	if err := os.MkdirAll(m.home, 0o700); err != nil {
		return nil, err
	}
	return m, os.WriteFile(filepath.Join(m.home, "config.toml"), []byte(config), 0o600)
}

// newMachine makes a machine whose daemon, however it gets started, ends with the test.
func newMachine(t *testing.T, config string) *machine {
	t.Helper()
	runsOnce(t)
	m, err := machineAt(t.TempDir(), config)
	expect.OK(t, err)
	t.Cleanup(func() { _ = m.command(context.Background(), "stop").Run() })
	return m
}

func (m *machine) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Env = slices.Clone(m.env)
	return cmd
}

// try runs the CLI and returns all that it printed.
func (m *machine) try(t *testing.T, args ...string) (string, error) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), expect.Patience)
	defer cancel()
	out, err := m.command(ctx, args...).CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

// cli is try for a command that must succeed.
func (m *machine) cli(t *testing.T, args ...string) string {
	t.Helper()
	out, err := m.try(t, args...)
	if err != nil {
		t.Fatalf("tabwire %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return out
}

// daemon is a running `tabwire up --json` or `tabwire serve --json`.
type daemon struct {
	*machine
	URL, Key                  string
	Extension, Address, Token string
	cmd                       *exec.Cmd
	logPath                   string
	// quitBrowser ends a browser that the test started beside it.
	quitBrowser func()
}

var upHeadless = []string{"up", "--headless", "--listen", "127.0.0.1:0"}

func (m *machine) launch(args ...string) (*daemon, error) {
	log, err := os.CreateTemp(m.root, "daemon-*.log")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	d := &daemon{machine: m, cmd: m.command(context.Background(), append(slices.Clone(args), "--json")...), logPath: log.Name()}
	d.cmd.Stderr = log
	stdout, err := d.cmd.StdoutPipe()
	if err == nil {
		err = d.cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	line, _ := bufio.NewReader(stdout).ReadBytes('\n')
	if json.Unmarshal(line, d) != nil {
		d.stop()
		return nil, fmt.Errorf("tabwire %v did not get ready:\n%s", args, d.log())
	}
	return d, nil
}

// start runs a daemon until the test ends.
func (m *machine) start(t *testing.T, args ...string) *daemon {
	t.Helper()
	d, err := m.launch(args...)
	expect.OK(t, err)
	t.Cleanup(d.stop)
	return d
}

// shared is the daemon and headless browser of all the tests that leave them unharmed.
func shared(t *testing.T) *daemon {
	t.Helper()
	sharedOnce.Do(func() { sharedDaemon, sharedErr = startSetup(sharedRoot) })
	expect.OK(t, sharedErr)
	return sharedDaemon
}

func (d *daemon) stop() {
	if d.quitBrowser != nil {
		d.quitBrowser()
	}
	_ = d.cmd.Process.Signal(syscall.SIGTERM)
	_ = d.cmd.Wait()
}

func (d *daemon) log() string {
	text, _ := os.ReadFile(d.logPath)
	return string(text)
}

// owner is a Go client with the owner's key.
func (d *daemon) owner(session string) *client.Client {
	return &client.Client{URL: d.URL, Key: d.Key, Session: session}
}

// httpHead is what is left of a response once its body has been read.
type httpHead struct {
	StatusCode int
	Header     http.Header
}

// post sends raw bytes. headers alternate names and values.
func (d *daemon) post(t *testing.T, path, key string, body []byte, headers ...string) (httpHead, api.Response) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, d.URL+path, bytes.NewReader(body))
	expect.OK(t, err)
	if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	expect.OK(t, err)
	defer response.Body.Close()
	raw, err := io.ReadAll(response.Body)
	expect.OK(t, err)
	var envelope api.Response
	if err := json.Unmarshal(raw, &envelope); err != nil {
		t.Fatalf("%s answered %d: %s", path, response.StatusCode, raw)
	}
	return httpHead{response.StatusCode, response.Header}, envelope
}

// do runs a command that must succeed.
func do[P, R any](t *testing.T, c *client.Client, command api.Def[P, R], params P) R {
	t.Helper()
	result, err := client.Do(t.Context(), c, command, params)
	if err != nil {
		t.Fatalf("%s: %v", command.Name, err)
	}
	return result
}

// get returns the status and body of a reply.
func (d *daemon) get(t *testing.T, path, key string) (int, string) {
	t.Helper()
	response, err := (&http.Client{Transport: bearerTransport(key), Timeout: expect.Patience}).Get(d.URL + path)
	expect.OK(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	expect.OK(t, err)
	return response.StatusCode, string(body)
}

// processesUsing counts the processes whose command line holds the path.
func processesUsing(t *testing.T, path string) (count int) {
	t.Helper()
	for line := range strings.Lines(runProgram(t, exec.CommandContext(context.Background(), "ps", "-A", "-ww", "-o", "args="))) {
		if strings.Contains(line, path) {
			count++
		}
	}
	return count
}
