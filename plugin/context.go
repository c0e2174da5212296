package plugin

import (
	"encoding/json"
	"os"
	"sync"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/pipe"
)

// Context is one call of a command. It is safe for concurrent use, and its sends run one at a time.
type Context struct {
	// Settings is the content of NAME.json in the plugins folder, or else {}.
	Settings json.RawMessage

	mu  sync.Mutex
	in  *json.Decoder
	out *json.Encoder
}

// Send runs a command by name, with the rights and the session of the plugin's caller. If that is
// refused or fails, the error is an *api.Error.
func (c *Context) Send(command string, params any) (json.RawMessage, error) {
	encoded, err := json.Marshal(params)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	var response api.Response
	if c.out.Encode(pipe.Message{Send: &api.Step{Command: command, Params: encoded}}) != nil || c.in.Decode(&response) != nil {
		// The daemon has gone, and nobody is left to end this process.
		os.Exit(1) //nolint:gocritic // the lock ends with it
	}
	if response.Error != nil {
		return nil, response.Error
	}
	return response.Result, nil
}

// Do is Send for a built-in command, with its types.
func Do[P, R any](c *Context, command api.Def[P, R], params P) (result R, err error) {
	encoded, err := c.Send(command.Name, params)
	if err == nil {
		err = json.Unmarshal(encoded, &result)
	}
	return result, err
}

// Log writes a line to the daemon's log.
func (c *Context) Log(message string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	_ = c.out.Encode(pipe.Message{Log: message}) // it fails only if the daemon has gone
}
