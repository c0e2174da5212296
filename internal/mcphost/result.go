package mcphost

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
)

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
