package soak

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

var natsProgram = sync.OnceValues(func() ([]byte, error) { return exec.Command("go", "-C", "nats", "tool", "-n", "nats-server").Output() })

// natsServer is a real one, on loopback.
type natsServer struct {
	Nats, Cluster []string
	process       *os.Process
}

func startNATS(t *testing.T, config string) *natsServer {
	t.Helper()
	program, err := natsProgram()
	expect.OK(t, err)
	dir := t.TempDir()
	if !strings.Contains(config, "port:") {
		config += "\nport: -1"
	}
	expect.OK(t, os.WriteFile(dir+"/nats.conf", []byte("host: 127.0.0.1\n"+config), 0o600))
	cmd := exec.Command(strings.TrimSpace(string(program)), "-c", dir+"/nats.conf", "--ports_file_dir", dir)
	cmd.Dir = dir
	expect.OK(t, cmd.Start())
	server := &natsServer{process: cmd.Process}
	t.Cleanup(server.kill)
	expect.Eventually(t, "NATS listens", func() bool {
		files, _ := filepath.Glob(dir + "/*.ports")
		content, _ := os.ReadFile(strings.Join(files, ""))
		return json.Unmarshal(content, server) == nil
	})
	return server
}

func (s *natsServer) kill() {
	_ = s.process.Kill()
	_, _ = s.process.Wait()
}

// as is the server's URL with a user and password.
func (s *natsServer) as(user string) string {
	return strings.Replace(s.Nats[0], "://", "://"+user+"@", 1)
}

func startCluster(t *testing.T, size int) (servers []*natsServer) {
	t.Helper()
	var routes []string
	for range size {
		server := startNATS(t, fmt.Sprintf("cluster { name: test, listen: \"127.0.0.1:-1\", routes: %s }", harness.JSONText(t, append([]string{}, routes...))))
		servers, routes = append(servers, server), append(routes, server.Cluster[0])
	}
	return servers
}

type node struct {
	*harness.Daemon
	name  string
	flags []string
}

// startNode runs "up" or "serve" on a machine of its own.
func startNode(t *testing.T, how []string, name, url string, more ...string) *node {
	t.Helper()
	flags := slices.Concat(how, []string{"--nats", url, "--node", name}, more)
	return &node{harness.NewMachine(t, "[fleet.keys]\n").Start(t, flags...), name, flags}
}

// takeKey has the other node issue a key, which this one finds without a restart.
func (n *node) takeKey(t *testing.T, from *node, flags ...string) {
	t.Helper()
	key := from.CLI(t, append([]string{"keygen", "--name", n.name, "--rate", "0"}, flags...)...)
	file, err := os.OpenFile(filepath.Join(n.Home, "config.toml"), os.O_APPEND|os.O_WRONLY, 0)
	expect.OK(t, err)
	defer file.Close()
	fmt.Fprintf(file, "%s = %q\n", from.name, key)
}

func (n *node) restart(t *testing.T) {
	t.Helper()
	n.Stop()
	n.Daemon = n.Start(t, n.flags...)
}

func on(browser string, c *client.Client) *client.Client {
	return &client.Client{URL: c.URL, Key: c.Key, Session: c.Session, Browser: browser}
}

func browsersOf(t *testing.T, c *client.Client) (names string) {
	t.Helper()
	for _, b := range harness.Do(t, c, api.BrowserList, api.None{}).Browsers {
		names += " " + b.Name
	}
	return strings.TrimSpace(names)
}

// followEvents returns a wait for an event that has all the parts, which gives all that has come so far.
func followEvents(t *testing.T, c *client.Client) func(parts ...string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, c.URL+"/api/v1/events", nil)
	expect.OK(t, err)
	request.Header.Set("Authorization", "Bearer "+c.Key)
	response, err := http.DefaultClient.Do(request) //nolint:bodyclose // the test's end closes it
	expect.OK(t, err)
	var mu sync.Mutex
	var lines []string
	go func() {
		for scanner := bufio.NewScanner(response.Body); scanner.Scan(); mu.Unlock() {
			mu.Lock()
			lines = append(lines, scanner.Text())
		}
	}()
	return func(parts ...string) (all string) {
		t.Helper()
		expect.Eventually(t, fmt.Sprint("an event has ", parts), func() bool {
			mu.Lock()
			defer mu.Unlock()
			all = strings.Join(lines, "\n")
			return slices.ContainsFunc(lines, func(line string) bool {
				return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(line, part) })
			})
		})
		return all
	}
}
