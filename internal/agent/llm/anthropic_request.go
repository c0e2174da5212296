package llm

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// anthropicMaxTokens is the default of a field that the format requires. Thinking counts towards it.
const anthropicMaxTokens = 16384

type anthropicBody struct {
	Model       string             `json:"model"`
	MaxTokens   int                `json:"max_tokens"`
	Stream      bool               `json:"stream"`
	Temperature *float64           `json:"temperature,omitempty"`
	TopP        *float64           `json:"top_p,omitempty"`
	Thinking    json.RawMessage    `json:"thinking,omitempty"`
	Tools       []anthropicTool    `json:"tools,omitempty"`
	System      []anthropicBlock   `json:"system,omitempty"`
	Messages    []anthropicMessage `json:"messages"`
}

type anthropicTool struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Schema      json.RawMessage `json:"input_schema"`
	Cache       json.RawMessage `json:"cache_control,omitempty"`
}

type anthropicMessage struct {
	Role    string           `json:"role"`
	Content []anthropicBlock `json:"content"`
}

type anthropicBlock struct {
	Type string `json:"type"`
	Text string `json:"text,omitempty"`

	// These two are sent back even when they are empty.
	Thinking  *string `json:"thinking,omitempty"`
	Signature *string `json:"signature,omitempty"`
	Data      string  `json:"data,omitempty"`

	ID    string          `json:"id,omitempty"`
	Name  string          `json:"name,omitempty"`
	Input json.RawMessage `json:"input,omitempty"`

	CallID  string           `json:"tool_use_id,omitempty"`
	Content []anthropicBlock `json:"content,omitempty"`
	IsError bool             `json:"is_error,omitempty"`
	Source  *anthropicImage  `json:"source,omitempty"`

	Cache json.RawMessage `json:"cache_control,omitempty"`
}

func (b anthropicBlock) isThinking() bool {
	return b.Type == "thinking" || b.Type == "redacted_thinking"
}

type anthropicImage struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

func anthropicRequest(r Request, turns []turn, conceded workarounds) any {
	body := anthropicBody{Model: r.Model, MaxTokens: cmp.Or(r.MaxTokens, anthropicMaxTokens), Stream: true, Temperature: r.Temperature, TopP: r.TopP}
	if conceded.has(dropStaleThinking) {
		body.Thinking = json.RawMessage(`{"type":"adaptive","block_binding":{"prefix_mismatch_behavior":"drop_block"}}`)
	}
	for _, tool := range r.Tools {
		body.Tools = append(body.Tools, anthropicTool{Name: tool.Name, Description: tool.Description, Schema: sendableSchema(tool.Schema)})
	}
	if !isBlank(r.System) {
		body.System = textBlocks(r.System)
	}
	for _, t := range turns {
		if conceded.has(omitReasoning) {
			t.reasoning = nil
		}
		if t.isModel {
			body.Messages = append(body.Messages, anthropicMessage{"assistant", modelBlocks(t)})
		} else {
			body.Messages = append(body.Messages, anthropicMessage{"user", userBlocks(t)})
		}
	}
	body.markForCache()
	return body
}

// markForCache uses the four marks allowed. The user's turn before the last is where the previous step's
// entry ends, which the provider would not find by itself from more than 20 blocks away.
func (b *anthropicBody) markForCache() {
	mark := json.RawMessage(`{"type":"ephemeral"}`)
	if len(b.Tools) > 0 {
		b.Tools[len(b.Tools)-1].Cache = mark
	}
	if len(b.System) > 0 {
		b.System[0].Cache = mark
	}
	for _, at := range []int{len(b.Messages) - 1, len(b.Messages) - 3} {
		if at >= 0 {
			content := b.Messages[at].Content
			content[len(content)-1].Cache = mark
		}
	}
}

func textBlocks(texts ...string) (blocks []anthropicBlock) {
	for _, text := range texts {
		blocks = append(blocks, anthropicBlock{Type: "text", Text: text})
	}
	return blocks
}

func userBlocks(t turn) (blocks []anthropicBlock) {
	for _, result := range t.results {
		content := textBlocks(result.Text)
		for _, image := range result.Images {
			content = append(content, anthropicBlock{Type: "image", Source: &anthropicImage{"base64", image.MimeType, image.Data}})
		}
		// A result that is marked as an error may hold only text.
		blocks = append(blocks, anthropicBlock{Type: "tool_result", CallID: result.CallID, Content: content, IsError: result.IsError && len(result.Images) == 0})
	}
	return append(blocks, textBlocks(t.texts...)...)
}

// modelBlocks puts thinking back where it stood among the text and the calls, unless those have been changed.
func modelBlocks(t turn) []anthropicBlock {
	var calls, layout []anthropicBlock
	for _, call := range t.calls {
		calls = append(calls, anthropicBlock{Type: "tool_use", ID: call.ID, Name: call.Tool, Input: json.RawMessage(call.Arguments)})
	}
	if t.reasoning == nil || json.Unmarshal(t.reasoning, &layout) != nil {
		return append(textBlocks(t.texts...), calls...)
	}
	var text strings.Builder
	placed := 0
	for i, block := range layout {
		text.WriteString(block.Text)
		if block.Type == "tool_use" {
			if placed < len(calls) {
				layout[i] = calls[placed]
			}
			placed++
		}
	}
	if placed == len(calls) && text.String() == strings.Join(t.texts, "") {
		return slices.DeleteFunc(layout, func(b anthropicBlock) bool { return b.Type == "text" && isBlank(b.Text) })
	}
	thinking := slices.DeleteFunc(layout, func(b anthropicBlock) bool { return !b.isThinking() })
	return slices.Concat(thinking, textBlocks(t.texts...), calls)
}
