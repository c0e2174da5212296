package main

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
)

// mcpClient speaks MCP on stdio. It is minimal so that it adds little, and the same, to every server's time.
type mcpClient struct {
	server *process
	lastID int
}

func (a *arena) startMCP(ctx context.Context, env []string, program string, args ...string) (*mcpClient, error) {
	server, err := a.spawn(env, program, args...)
	if err != nil {
		return nil, err
	}
	a.mcp = &mcpClient{server: server}
	hello := object{
		"protocolVersion": "2025-06-18",
		"capabilities":    object{},
		"clientInfo":      object{"name": "bench", "version": "1"},
	}
	if err := a.mcp.request(ctx, "initialize", hello, &struct{}{}); err != nil {
		return nil, err
	}
	return a.mcp, a.mcp.write(object{"method": "notifications/initialized"})
}

func (c *mcpClient) write(message object) error {
	message["jsonrpc"] = "2.0"
	return json.NewEncoder(c.server.stdin).Encode(message)
}

func (c *mcpClient) request(ctx context.Context, method string, params object, result any) error {
	c.lastID++
	if err := c.write(object{"id": c.lastID, "method": method, "params": params}); err != nil {
		return err
	}
	for {
		line, err := c.server.readLine(ctx)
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
			return errors.New(excerpt(message.Error.Message))
		}
		return json.Unmarshal(message.Result, result)
	}
}

func (c *mcpClient) call(ctx context.Context, tool string, arguments object) (reply, error) {
	var result struct {
		IsError bool
		Content []struct {
			Type, Text string
			Data       []byte
		}
	}
	r := reply{calls: 1}
	if err := c.request(ctx, "tools/call", object{"name": tool, "arguments": arguments}, &result); err != nil {
		return r, err
	}
	var texts []string
	for _, part := range result.Content {
		if part.Type == "image" {
			r.image = part.Data
		} else {
			texts = append(texts, part.Text)
		}
	}
	r.text = strings.Join(texts, "\n")
	if result.IsError {
		return r, errors.New(excerpt(r.text))
	}
	return r, nil
}
