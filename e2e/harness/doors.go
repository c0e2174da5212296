package harness

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const CommandRoute = "/api/v1/command"

var ServeOnLoopback = []string{"serve", "--listen", "127.0.0.1:0"}

func JSONText(t *testing.T, value any) string {
	t.Helper()
	encoded, err := json.Marshal(value)
	expect.OK(t, err)
	return string(encoded)
}

// RestSession is an owner's client with a session of its own, whose tab closes with the test.
func (d *Daemon) RestSession(t *testing.T) *client.Client {
	c := d.Owner(rand.Text())
	t.Cleanup(func() { CloseSessionTab(c) })
	return c
}

// CloseSessionTab names the tab, since a session without one would close the active tab.
func CloseSessionTab(c *client.Client) {
	ctx, cancel := context.WithTimeout(context.Background(), expect.Patience)
	defer cancel()
	list, _ := client.Do(ctx, c, api.TabList, api.None{})
	for _, tab := range list.Tabs {
		if tab.Current && tab.Session == c.Session {
			_, _ = client.Do(ctx, c, api.TabClose, TabNumbered(tab.ID))
		}
	}
}

func TabNumbered(id int) api.TabParams { return api.TabParams{Page: api.Page{TabID: id}} }

func ClickOnRef(ref string) api.ClickParams { return api.ClickParams{Target: api.Target{Ref: ref}} }

// WantFailure fails the test unless the error has the code, and says what to do next.
// Only the caller knows what to do about its own script's error.
func WantFailure(t *testing.T, err error, code api.Code) string {
	t.Helper()
	failure := api.AsError(err)
	if failure == nil || failure.Code != code || failure.Message == "" || failure.Hint == "" && code != api.CodeScriptError {
		t.Fatalf("want %s with a message and a hint, got: %v", code, err)
	}
	return failure.Error()
}

// WantRefusal is wantFailure for a raw reply, whose HTTP status counts too.
func WantRefusal(t *testing.T, response HTTPHead, reply api.Response, status int, code api.Code) string {
	t.Helper()
	if reply.OK || reply.Error == nil || response.StatusCode != status {
		t.Fatalf("want %d %s, got %d: %s", status, code, response.StatusCode, JSONText(t, reply))
	}
	return WantFailure(t, reply.Error, code)
}

// CLIFailure returns what a command that must fail printed.
func (m *Machine) CLIFailure(t *testing.T, args ...string) string {
	t.Helper()
	out, err := m.Try(t, args...)
	if err == nil {
		t.Fatalf("tabwire %s should fail, but printed:\n%s", strings.Join(args, " "), out)
	}
	return out
}

// WithVariables is the same machine with more in its environment.
func (m *Machine) WithVariables(variables ...string) *Machine {
	return &Machine{root: m.root, Home: m.Home, Env: slices.Concat(m.Env, variables)}
}

// IssueKey returns a client with a new key, and the key's name.
func (d *Daemon) IssueKey(t *testing.T, flags ...string) (*client.Client, string) {
	t.Helper()
	name := "key-" + rand.Text()
	// Warnings go to standard error.
	key, err := d.Command(t.Context(), append([]string{"keygen", "--name", name}, flags...)...).Output()
	expect.OK(t, err)
	return &client.Client{URL: d.URL, Key: strings.TrimSpace(string(key))}, name
}

// RunProgram returns the output of a program that must succeed.
func RunProgram(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return strings.TrimSpace(string(out))
}

// InBackground starts a command, and delivers its error when it ends.
func InBackground[P, R any](ctx context.Context, c *client.Client, command api.Def[P, R], params P) <-chan error {
	done := make(chan error, 1)
	go func() {
		_, err := client.Do(ctx, c, command, params)
		done <- err
	}()
	return done
}

// HeldScript reports "holding", and returns when the site releases it.
var HeldScript = api.EvaluateParams{
	Expression: `did("holding"); held().then(() => { window.released = true })`,
	Page:       api.Page{Timeout: int(expect.Patience.Milliseconds())},
}

func ScriptValue(t *testing.T, c *client.Client, expression string) string {
	t.Helper()
	return string(Do(t, c, api.Evaluate, api.EvaluateParams{Expression: expression}).Value)
}

func TryListingTabs(t *testing.T, c *client.Client) error {
	_, err := client.Do(t.Context(), c, api.TabList, api.None{})
	return err
}

// OwnRecords is all that the daemon keeps in files, apart from the browser's profile.
func (d *Daemon) OwnRecords(t *testing.T) string {
	t.Helper()
	var text strings.Builder
	entries, err := os.ReadDir(d.Home)
	expect.OK(t, err)
	for _, entry := range slices.DeleteFunc(entries, fs.DirEntry.IsDir) {
		content, _ := os.ReadFile(filepath.Join(d.Home, entry.Name()))
		text.Write(content)
	}
	return text.String() + d.Log()
}
