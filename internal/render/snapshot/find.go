package snapshot

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/browser/wire"
)

// Where a word may match, and how much it counts there.
const (
	inName = iota
	inHints
	inContext
	inSection
	places
)

var placeWeights = [places]float64{3, 2, 1.6, 0.8}

// candidate is a line with what surrounds it.
type candidate struct {
	line    wire.Line
	section string
	// quality says how well each term matches in each place.
	quality   [][places]float64
	nameWords []string
	score     float64
}

// Find ranks lines for a description in plain words, and returns the best with their context.
func Find(lines []wire.Line, description string, limit int) []wire.Line {
	query := parseQuery(description)
	candidates := query.candidates(lines)
	rarity := make([]float64, len(query.terms))
	for t := range query.terms {
		count := 0
		for _, c := range candidates {
			if c.quality[t] != [places]float64{} {
				count++
			}
		}
		rarity[t] = 1 + math.Log(float64(len(lines)+1)/float64(count+1))/4
	}
	for i := range candidates {
		candidates[i].score = query.score(&candidates[i], rarity)
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	query.promoteOrdinal(candidates)

	var found []wire.Line
	seen := map[int]bool{}
	for _, c := range candidates {
		// However good the best is, it hides nothing that has all the words too.
		isGood := c.score >= candidates[0].score*0.45 || c.isNamedByAll()
		if len(found) < limit && c.score > 0 && isGood && !seen[c.line.Ref] {
			seen[c.line.Ref] = true
			found = append(found, c.result(query))
		}
	}
	return found
}

func (c candidate) isNamedByAll() bool {
	return len(c.quality) > 0 && !slices.ContainsFunc(c.quality, func(quality [places]float64) bool { return quality[inName] < 1 })
}

func (c candidate) result(q query) wire.Line {
	line := c.line
	line.Depth, line.Role = 0, cmp.Or(line.Role, "text")
	if line.Context = words.Clip(cmp.Or(line.Context, c.section), 80); line.Context == line.Name {
		line.Context = ""
	}
	// Of a long text, the part that matched is shown.
	if lower := strings.ToLower(line.Name); len(line.Name) > 200 && len(lower) == len(line.Name) && len(q.terms) > 0 {
		if start := strings.LastIndexByte(lower[:max(strings.Index(lower, q.terms[0].word)-60, 0)], ' '); start > 0 {
			line.Name = "…" + line.Name[start+1:]
		}
	}
	line.Name = words.Clip(line.Name, 200)
	return line
}

// candidates returns the lines that match a term or, for a query without terms, the role.
func (q query) candidates(lines []wire.Line) (found []candidate) {
	var parents []wire.Line
	heading := ""
	for _, line := range lines {
		for len(parents) > 0 && parents[len(parents)-1].Depth >= line.Depth {
			parents = parents[:len(parents)-1]
		}
		c := candidate{line: line, section: heading, nameWords: split(line.Name)}
		surroundings := heading
		for _, parent := range parents {
			surroundings += " " + parent.Role + " " + words.Clip(parent.Name, 200)
			if parent.Role == "row" || parent.Role == "listitem" || line.Context == "" && parent.Name != "" {
				c.line.Context = parent.Name
			}
		}
		parents = append(parents, line)
		if line.Role == "heading" {
			heading = line.Name
		}
		texts := [places][]string{c.nameWords, split(line.Hints + " " + line.Value + " " + line.Placeholder + " " + strings.Join(line.Options, " ") + " " + strings.Join(line.States, " ")), split(c.line.Context), split(surroundings)}
		matches := (len(q.terms) == 0 || len(q.words) == 1) && slices.Contains(q.roles, line.Role)
		c.quality = make([][places]float64, len(q.terms))
		for t, term := range q.terms {
			for place, text := range texts {
				c.quality[t][place] = term.match(text)
				matches = matches || c.quality[t][place] > 0 && (place != inSection || slices.Contains(q.roles, line.Role))
			}
		}
		if matches && line.Ref != 0 {
			found = append(found, c)
		}
	}
	return found
}

func (q query) score(c *candidate, rarity []float64) float64 {
	score, matched, named := 0.0, 0, 0
	for t, term := range q.terms {
		best := 0.0
		for place, quality := range c.quality[t] {
			weight := placeWeights[place]
			// In "delete in Ada's row", Ada says where the thing is, not what it is called.
			if term.isWhere && place == inName {
				weight = placeWeights[inContext]
			} else if term.isWhere && place == inContext {
				weight = placeWeights[inName]
			}
			best = max(best, quality*weight)
		}
		score += best * rarity[t]
		if best > 0 {
			matched++
		}
		if c.quality[t][inName] > 0 {
			named++
		}
	}
	// A lone word may be a name or a role.
	if len(q.words) == 1 && slices.Contains(q.roles, c.line.Role) {
		score, matched = max(score, placeWeights[inName]), len(q.terms)
	}
	score = (score + 0.1) * float64(matched+1) / float64(len(q.terms)+1)
	if len(q.terms) > 0 {
		score *= 1 + 0.5*min(float64(named)/float64(max(len(c.nameWords), 1)), 1)
	}
	if len(c.nameWords) > 0 && slices.Equal(c.nameWords, q.words) {
		score *= 2.5
	}
	switch {
	case slices.Contains(q.roles, c.line.Role):
		score *= 2
	case isOperable(c.line.Role):
		score *= 1.3
	}
	return score
}

func isOperable(role string) bool {
	return strings.HasSuffix(role, "box") || strings.HasSuffix(role, "button") || strings.HasPrefix(role, "menuitem") ||
		slices.Contains([]string{"link", "clickable", "radio", "switch", "tab", "option", "slider", "treeitem"}, role)
}

// promoteOrdinal moves "the second" or "the last" of the equally good matches to the front.
func (q query) promoteOrdinal(ranked []candidate) {
	equals := 0
	for equals < len(ranked) && ranked[equals].score >= ranked[0].score*0.999 {
		equals++
	}
	at := q.ordinal - 1
	if q.ordinal == last {
		at = equals - 1
	}
	if at > 0 && at < equals {
		chosen := ranked[at]
		copy(ranked[1:], ranked[:at])
		ranked[0] = chosen
	}
}
