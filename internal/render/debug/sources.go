// Package debug turns what a browser has recorded into what a developer reads: mapped stacks, HAR, a trace's summary, and
// the difference of two pictures.
package debug

import (
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-sourcemap/sourcemap"
)

const maxMaps = 10

// Sources maps places in scripts to their sources, fetching each map once.
type Sources struct {
	// Fetch gives a script's source map and that one's address, or no data.
	Fetch func(script string) (address, data string)
	maps  map[string]*sourcemap.Consumer
}

// Map replaces each url:line:column in the text that a source map covers.
func (s *Sources) Map(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	place := regexp.MustCompile(`(https?://[^\s()]+):(\d+):(\d+)`)
	return place.ReplaceAllStringFunc(text, func(found string) string {
		parts := place.FindStringSubmatch(found)
		line, _ := strconv.Atoi(parts[2]) // one that is too large is in no map
		column, _ := strconv.Atoi(parts[3])
		consumer := s.mapOf(parts[1])
		if consumer == nil {
			return found
		}
		source, _, line, column, isMapped := lookUp(consumer, line, max(column-1, 0))
		if !isMapped {
			return found
		}
		if address, err := url.Parse(source); err == nil && address.Scheme != "" {
			source = strings.TrimPrefix(address.Path, "/")
		}
		return fmt.Sprintf("%s:%d:%d", source, line, column+1)
	})
}

// lookUp also takes a column past a line's last mapping, which the library finds only if a later line follows.
func lookUp(consumer *sourcemap.Consumer, line, column int) (source, name string, sourceLine, sourceColumn int, isMapped bool) {
	// A page writes the map, and the library trusts its indexes.
	defer func() { isMapped = recover() == nil && isMapped }()
	for ; column >= 0 && !isMapped; column-- {
		source, name, sourceLine, sourceColumn, isMapped = consumer.Source(line, min(column, 1<<20))
		column = min(column, 1<<20)
	}
	return source, name, sourceLine, sourceColumn, isMapped && source != ""
}

func (s *Sources) mapOf(script string) *sourcemap.Consumer {
	consumer, isKnown := s.maps[script]
	if isKnown || len(s.maps) == maxMaps {
		return consumer
	}
	if address, data := s.Fetch(script); data != "" {
		consumer, _ = sourcemap.Parse(address, []byte(data)) // a broken map maps nothing
	}
	if s.maps == nil {
		s.maps = map[string]*sourcemap.Consumer{}
	}
	s.maps[script] = consumer
	return consumer
}
