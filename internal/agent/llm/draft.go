package llm

import (
	"encoding/json"
	"strings"
)

const (
	bytesPerToken  = 4
	tokensPerImage = 1500
)

// draft is a reply in the making.
type draft struct {
	onText    func(piece string)
	text      strings.Builder
	calls     []*draftCall
	reasoning json.RawMessage
	stop      Stop
	usage     Usage
}

type draftCall struct {
	id, tool  string
	arguments []byte
}

func (d *draft) write(piece string) {
	d.text.WriteString(piece)
	if piece != "" && d.onText != nil {
		d.onText(piece)
	}
}

func (d *draft) addCall(id, tool string) *draftCall {
	call := &draftCall{id: id, tool: tool}
	d.calls = append(d.calls, call)
	return call
}

// reply gives the calls ids that no other in the conversation has.
func (d *draft) reply(history []Message) Reply {
	taken := callIDs{}
	for _, message := range history {
		for _, call := range message.Calls {
			taken[call.ID] = true
		}
	}
	message := Message{IsModel: true, Text: d.text.String(), Reasoning: d.reasoning}
	for i, call := range d.calls {
		arguments := string(call.arguments)
		// A call that was cut off before its arguments must not pass for one that has none.
		if wasCut := d.stop == CutOff && i == len(d.calls)-1; isBlank(arguments) && !wasCut {
			arguments = "{}"
		}
		message.Calls = append(message.Calls, Call{taken.claim(call.id), call.tool, arguments})
	}
	return Reply{Message: message, Stop: d.stop}
}

func (d *draft) estimateUsage(r Request, answer Message) {
	if d.usage.Input <= 0 {
		size := len(r.System)
		for _, tool := range r.Tools {
			size += len(tool.Name) + len(tool.Description) + len(tool.Schema)
		}
		for _, message := range r.Messages {
			size += weight(message)
		}
		d.usage.Input = tokensIn(size)
	}
	if d.usage.Output <= 0 {
		d.usage.Output = tokensIn(weight(answer))
	}
}

func tokensIn(size int) int { return (size + bytesPerToken - 1) / bytesPerToken }

// weight is in bytes of text, or their equal.
func weight(message Message) int {
	size := len(message.Text) + len(message.Reasoning)
	for _, call := range message.Calls {
		size += len(call.Tool) + len(call.Arguments)
	}
	for _, result := range message.Results {
		size += len(result.Text) + len(result.Images)*tokensPerImage*bytesPerToken
	}
	return size
}
