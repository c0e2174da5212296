package traffic

import (
	_ "embed"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"sync"
)

//go:embed presets.json
var presetsJSON []byte

// preset is what is known of a site beforehand.
type preset struct {
	Origin string
	// Start is the path at which its tab opens.
	Start string
	// Headers and Fields name credentials whose names do not give them away.
	Headers, Fields []string
	// Conversation finds a conversation's id in a URL, a request or an event.
	Conversation *regexp.Regexp
}

var presets = sync.OnceValue(func() (all map[string]preset) {
	if err := json.Unmarshal(presetsJSON, &all); err != nil {
		panic(err)
	}
	return all
})

func presetNames() []string { return slices.Sorted(maps.Keys(presets())) }

// Sites copy each other's APIs, so every preset's pattern is tried on every site.
var conversationPatterns = sync.OnceValue(func() (patterns []*regexp.Regexp) {
	for _, name := range presetNames() {
		if pattern := presets()[name].Conversation; pattern != nil {
			patterns = append(patterns, pattern)
		}
	}
	return append(patterns,
		regexp.MustCompile(`(?i)conversation_?(?:id|uuid)(?:\\?"\s*:\s*\\?"|=)([\w-]+)`),
		regexp.MustCompile(`^\w+://\S*?/(?:conversation|chat|thread)s?/([\w-]*\d[\w-]*)`),
	)
})

const (
	maxConversationID = 200
	// conversationReach is how much of a text is searched.
	conversationReach = 16 << 10
)

func conversationIn(text string) string {
	for _, pattern := range conversationPatterns() {
		if found := pattern.FindStringSubmatch(text[:min(len(text), conversationReach)]); found != nil && len(found[1]) <= maxConversationID {
			return found[1]
		}
	}
	return ""
}
