package mcphost

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/mcphost/mcpjson"
)

type toolList struct {
	all    []api.Tool
	listed time.Time
}

func (l *toolList) has(name string) bool {
	return slices.ContainsFunc(l.all, func(tool api.Tool) bool { return tool.Name == name })
}

func (s *session) listTools(ctx context.Context, server string, filter mcpjson.Filter) error {
	// Cleared first, so that a change during the listing is not lost.
	s.stale.Store(false)
	list := &toolList{listed: time.Now()}
	var names []string
	for cursor, pages := "", 1; ; pages++ {
		page, err := s.client.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
		if replyCode(err) == jsonrpc.CodeMethodNotFound {
			break // It has only prompts or resources.
		} else if err != nil {
			return err
		}
		if len(list.all)+len(page.Tools) > maxTools || pages > maxTools {
			return errTooManyTools
		}
		for _, tool := range page.Tools {
			if tool != nil && tool.Name != "" && !list.has(server+"/"+tool.Name) {
				list.all, names = append(list.all, describe(server, tool)), append(names, tool.Name)
			}
		}
		if cursor = page.NextCursor; cursor == "" {
			break
		}
	}
	offered, err := filter.Apply(server, names)
	list.all = slices.DeleteFunc(list.all, func(tool api.Tool) bool { return !slices.Contains(offered, strings.TrimPrefix(tool.Name, server+"/")) })
	s.tools.Store(list)
	return err
}

func describe(server string, tool *mcp.Tool) api.Tool {
	schema, err := json.Marshal(tool.InputSchema)
	if err != nil || schema[0] != '{' {
		schema = []byte(`{"type":"object"}`)
	}
	return api.Tool{
		Name:        server + "/" + tool.Name,
		ServerID:    server,
		Description: words.Clip(tool.Description, maxDescription),
		InputSchema: schema,
		ReadOnly:    tool.Annotations != nil && tool.Annotations.ReadOnlyHint,
	}
}

func noSuchTool(name string, tools []api.Tool) error {
	err := api.Errorf(api.CodeNotFound, "there is no tool %s", words.Quote(name))
	if len(tools) == 0 {
		return err.WithHint("`tabwire tool list` shows the tools, and why a server has none.")
	}
	// Without the name of a server, which they share or the caller left out, the tools differ more.
	var bareNames []string
	bare := name
	for _, tool := range tools {
		bareNames = append(bareNames, strings.TrimPrefix(tool.Name, tool.ServerID+"/"))
		bare = strings.TrimPrefix(name, tool.ServerID+"/")
	}
	nearest := tools[slices.Index(bareNames, words.Nearest(bare, bareNames))]
	return err.WithHint("Did you mean %s? `tabwire tool list` shows all.", words.Quote(nearest.Name))
}

// resultOf says in the text what it leaves out.
func resultOf(reply *mcp.CallToolResult) api.ToolCallResult {
	var result api.ToolCallResult
	var parts []string
	addBinary := func(name, mimeType string, data []byte) {
		if strings.HasPrefix(mimeType, "image/") && len(data) > 0 && len(result.Images) < maxImages {
			result.Images = append(result.Images, api.Media{Data: data, MimeType: mimeType})
		} else {
			parts = append(parts, fmt.Sprintf("[left out: %s, %s, %s]", name, cmp.Or(mimeType, "of no type"), words.Count(len(data), "byte")))
		}
	}
	for _, content := range reply.Content {
		switch content := content.(type) {
		case *mcp.TextContent:
			parts = append(parts, content.Text)
		case *mcp.ImageContent:
			addBinary("image", content.MIMEType, content.Data)
		case *mcp.AudioContent:
			addBinary("audio", content.MIMEType, content.Data)
		case *mcp.ResourceLink:
			parts = append(parts, fmt.Sprintf("[%s](%s)", content.Name, content.URI))
		case *mcp.EmbeddedResource:
			if resource := content.Resource; resource != nil && len(resource.Blob) > 0 {
				addBinary(resource.URI, resource.MIMEType, resource.Blob)
			} else if resource != nil {
				parts = append(parts, "["+resource.URI+"]\n"+resource.Text)
			}
		}
	}
	structured, _ := json.Marshal(reply.StructuredContent) // It was decoded from JSON.
	if reply.StructuredContent != nil && len(reply.Content) == 0 {
		parts = append(parts, string(structured))
	}
	text := strings.Join(parts, "\n")
	if result.Text = words.Clip(text, maxTextLength); result.Text != text {
		result.Text += fmt.Sprintf("\n[cut at %d characters]", maxTextLength)
	}
	if len(structured) > maxStructuredBytes {
		result.Text += fmt.Sprintf("\n[left out: structured content, %d bytes]", len(structured))
	} else if reply.StructuredContent != nil {
		result.Structured = structured
	}
	return result
}
