package llm

import (
	"net/http"
	"strings"
	"sync"
)

// workarounds are changes to a request that some models demand and others refuse.
// They are learnt from the refusal, since a list of models would soon be out of date.
type workarounds uint8

const (
	// OpenAI's reasoning models refuse max_tokens, and Ollama knows nothing else.
	useMaxCompletionTokens workarounds = 1 << iota
	// OpenAI's later models take tools in this format only with reasoning off.
	turnReasoningOff
	omitStreamOptions
	// Anthropic binds thinking to all that came before it, so a shortened history voids it.
	dropStaleThinking
	// omitReasoning is for one conversation, whose reasoning came from elsewhere.
	omitReasoning
)

func (c workarounds) has(one workarounds) bool { return c&one != 0 }

// yieldTo makes the concession that the refusal asks for, and reports whether it is a new one.
func (c *workarounds) yieldTo(refusal *failure) bool {
	if refusal.status != http.StatusBadRequest && refusal.status != http.StatusUnprocessableEntity {
		return false
	}
	says := func(phrase string) bool { return strings.Contains(refusal.said, phrase) }
	before := *c
	switch {
	case says("max_tokens") && says("max_completion_tokens") && refusal.fault != Overflow:
		*c |= useMaxCompletionTokens
	case says("reasoning_effort to 'none'"):
		*c |= turnReasoningOff
	case says("stream_options"):
		*c |= omitStreamOptions
	case says("prefix_mismatch_behavior") && !c.has(dropStaleThinking):
		*c |= dropStaleThinking
	case says("thinking") && says("signature"), says("reasoning_content"), says("'reasoning'"):
		*c |= omitReasoning
	case says("reasoning_effort") && c.has(turnReasoningOff):
		refusal.fault, refusal.what = NoTools, "says that the model takes no tools in Chat Completions"
	}
	return *c != before
}

func (c workarounds) header() http.Header {
	if c.has(dropStaleThinking) {
		return http.Header{"Anthropic-Beta": {"thinking-binding-controls-2026-08-01"}}
	}
	return nil
}

// learnt has workarounds by modelAt. It spares every later step a refused request.
var learnt sync.Map

type modelAt struct {
	format         Format
	baseURL, model string
}

func (e Endpoint) workaroundsFor(model string) workarounds {
	found, _ := learnt.Load(modelAt{e.Format, e.BaseURL, model})
	conceded, _ := found.(workarounds)
	return conceded
}

func (e Endpoint) rememberConcessions(model string, conceded workarounds) {
	if lasting := conceded &^ omitReasoning; lasting != 0 {
		learnt.Store(modelAt{e.Format, e.BaseURL, model}, lasting)
	}
}
