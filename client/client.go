// Package client calls a Tabwire daemon from Go.
//
//	c, err := client.Local()
//	page, err := client.Do(ctx, c, api.Navigate, api.NavigateParams{URL: "example.com"})
package client

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/home"
)

// Client calls one daemon with one key. It is safe for concurrent use.
type Client struct {
	URL string
	Key string
	// Session, Browser and WorkingDir are used for requests that set none of their own.
	Session    string
	Browser    string
	WorkingDir string
	// HTTP is nil for http.DefaultClient.
	HTTP *http.Client
}

// ErrNoDaemon is what Local returns when no daemon is running.
var ErrNoDaemon = errors.New("no Tabwire daemon is running; start one with: tabwire up")

// Local returns a client of this machine's daemon, with the local agent's key.
func Local() (*Client, error) {
	dir, err := home.Find()
	if err != nil {
		return nil, err
	}
	daemon, isRunning := dir.Running()
	if !isRunning {
		return nil, ErrNoDaemon
	}
	key, err := dir.LocalKey()
	if err != nil {
		return nil, err
	}
	workingDir, _ := os.Getwd() // without one, only absolute paths work
	return &Client{URL: daemon.URL, Key: key, WorkingDir: workingDir}, nil
}

// Do runs a command. If the daemon refuses or fails it, the error is an *api.Error.
func Do[P, R any](ctx context.Context, c *Client, command api.Def[P, R], params P) (result R, err error) {
	encoded, err := json.Marshal(params)
	if err != nil {
		return result, err
	}
	response, err := c.Send(ctx, api.Request{Command: command.Name, Params: encoded})
	if err != nil {
		return result, err
	}
	if response.Error != nil {
		return result, response.Error
	}
	err = json.Unmarshal(response.Result, &result)
	return result, err
}

// Send runs a command by name. The error is for a daemon that could not be reached or understood;
// a command's own failure is in the response.
func (c *Client) Send(ctx context.Context, request api.Request) (response api.Response, err error) {
	request.Session = cmp.Or(request.Session, c.Session)
	request.Browser = cmp.Or(request.Browser, c.Browser)
	request.WorkingDir = cmp.Or(request.WorkingDir, c.WorkingDir)
	_, err = c.exchange(ctx, "/api/v1/command", request, &response)
	if err == nil && !response.OK && response.Error == nil {
		err = fmt.Errorf("the server at %s is not Tabwire", c.URL)
	}
	return response, err
}

// Status asks the daemon which browsers answer.
func (c *Client) Status(ctx context.Context) (status api.Status, err error) {
	err = c.call(ctx, "/api/v1/status", nil, &status)
	return status, err
}

// Plugins lists the daemon's plugins, whose commands Send runs.
func (c *Client) Plugins(ctx context.Context) (list api.PluginList, err error) {
	err = c.call(ctx, "/api/v1/plugins", nil, &list)
	return list, err
}

// Keys generates, lists or revokes keys. It needs the admin scope, on the daemon's own machine.
func (c *Client) Keys(ctx context.Context, request api.KeyRequest) (response api.KeyResponse, err error) {
	err = c.call(ctx, "/api/v1/keys", request, &response)
	return response, err
}

// call is for the routes that answer a failure in another form than a success.
func (c *Client) call(ctx context.Context, path string, body, result any) error {
	var raw json.RawMessage
	status, err := c.exchange(ctx, path, body, &raw)
	if err != nil {
		return err
	}
	if status == http.StatusOK {
		return json.Unmarshal(raw, result)
	}
	var response api.Response
	if json.Unmarshal(raw, &response) != nil || response.Error == nil {
		return fmt.Errorf("the server at %s answered %d, and is not Tabwire", c.URL, status)
	}
	return response.Error
}

func (c *Client) exchange(ctx context.Context, path string, body, result any) (status int, err error) {
	method, content := http.MethodGet, io.Reader(nil)
	if body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			return 0, err
		}
		method, content = http.MethodPost, bytes.NewReader(encoded)
	}
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(c.URL, "/")+path, content)
	if err != nil {
		return 0, err
	}
	request.Header.Set("Authorization", "Bearer "+c.Key)
	request.Header.Set("Content-Type", "application/json")
	response, err := cmp.Or(c.HTTP, http.DefaultClient).Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode == http.StatusBadRequest && bytes.HasPrefix(reply, []byte("Client sent an HTTP request to an HTTPS server")) {
		err = api.Errorf(api.CodeBadRequest, "The server at %s speaks only TLS, and did nothing.", c.URL).WithHint("Use an https:// address.")
	}
	if err == nil && json.Unmarshal(reply, result) != nil {
		err = fmt.Errorf("the server at %s answered %d with something other than Tabwire's JSON", c.URL, response.StatusCode)
	}
	return response.StatusCode, err
}
