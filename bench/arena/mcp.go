package arena

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
)

// MCPClient speaks MCP on stdio. It is minimal so that it adds little, and the same, to every server's time.
type MCPClient struct {
	Server *Process
	lastID int
}

// StartMCP spawns a server, initializes it and makes it the arena's MCP.
func (a *Arena) StartMCP(ctx context.Context, env []string, program string, args ...string) (*MCPClient, error) {
	server, err := a.Spawn(env, program, args...)
	if err != nil {
		return nil, err
	}
	a.MCP = &MCPClient{Server: server}
	hello := Object{
		"protocolVersion": "2025-06-18",
		"capabilities":    Object{},
		"clientInfo":      Object{"name": "bench", "version": "1"},
	}
	if err := a.MCP.Request(ctx, "initialize", hello, &struct{}{}); err != nil {
		return nil, err
	}
	return a.MCP, a.MCP.write(Object{"method": "notifications/initialized"})
}

func (c *MCPClient) write(message Object) error {
	message["jsonrpc"] = "2.0"
	return json.NewEncoder(c.Server.stdin).Encode(message)
}

// Request decodes the answer into result. It drops the server's own requests and notifications.
func (c *MCPClient) Request(ctx context.Context, method string, params Object, result any) error {
	c.lastID++
	if err := c.write(Object{"id": c.lastID, "method": method, "params": params}); err != nil {
		return err
	}
	for {
		line, err := c.Server.ReadLine(ctx)
		if err != nil {
			return err
		}
		var message struct {
			ID     any
			Method string
			Result json.RawMessage
			Error  *struct{ Message string }
		}
		if err := json.Unmarshal(line, &message); err != nil {
			return err
		}
		if message.Method != "" || message.ID != float64(c.lastID) {
			continue
		}
		if message.Error != nil {
			return errors.New(Excerpt(message.Error.Message))
		}
		return json.Unmarshal(message.Result, result)
	}
}

// Call runs a tool. A result that is marked isError becomes an error.
func (c *MCPClient) Call(ctx context.Context, tool string, arguments Object) (Reply, error) {
	var result struct {
		IsError bool
		Content []struct {
			Type, Text string
			Data       []byte
		}
	}
	r := Reply{Calls: 1}
	if err := c.Request(ctx, "tools/call", Object{"name": tool, "arguments": arguments}, &result); err != nil {
		return r, err
	}
	var texts []string
	for _, part := range result.Content {
		if part.Type == "image" {
			r.Image = part.Data
		} else {
			texts = append(texts, part.Text)
		}
	}
	r.Text = strings.Join(texts, "\n")
	if result.IsError {
		return r, errors.New(Excerpt(r.Text))
	}
	return r, nil
}
